"""The Celery application. Each worker also keeps house, so no scheduler is needed."""

from typing import Any

from celery import Celery, signals

app = Celery("mldatagen")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks(["generator"])
app.set_default()


def _keep_house(sender: Any, **_: object) -> None:
    from generator.jobs.housekeeper import Housekeeper

    housekeeper = Housekeeper(slots=sender.concurrency)
    signals.worker_ready.connect(lambda **_: housekeeper.start(), weak=False)
    signals.worker_shutting_down.connect(lambda **_: housekeeper.stop(), weak=False)


signals.worker_init.connect(_keep_house)
