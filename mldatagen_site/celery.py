"""The Celery application. Each worker also keeps house, so no scheduler is needed."""

import os
import signal
import threading
from typing import Any

from celery import Celery, signals

_SECONDS_TO_WIND_DOWN = 3
_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)

app = Celery("mldatagen")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["generator"])
app.set_default()


def _keep_house(sender: Any, **_: object) -> None:
    from generator.jobs.housekeeper import Housekeeper

    housekeeper = Housekeeper(slots=sender.concurrency)

    def leave(**_: object) -> None:
        # `make` and terminals can each send a signal, and a second one would interrupt this.
        for name in _STOP_SIGNALS:
            signal.signal(name, signal.SIG_IGN)
        housekeeper.stop()
        # Its jobs are back in the queue, so nothing is lost if Celery is stuck on a dead broker.
        timer = threading.Timer(_SECONDS_TO_WIND_DOWN, os._exit, [0])
        timer.daemon = True
        timer.start()

    signals.worker_ready.connect(lambda **_: housekeeper.start(), weak=False)
    signals.worker_shutting_down.connect(leave, weak=False)


signals.worker_init.connect(_keep_house)
