import logging

from celery import shared_task
from django.db import close_old_connections
from kombu.exceptions import OperationalError

from generator.jobs import children, claiming, running

logger = logging.getLogger(__name__)


@shared_task  # type: ignore[untyped-decorator]
def work() -> None:
    """Run waiting jobs until none is left for this worker. A spare message finds none."""
    close_old_connections()  # The database may have restarted since this thread last used it.
    while job := claiming.claim_next(claiming.this_worker()):
        running.run(job)
        if job.n_children or job.parent_id:
            children.update_parents()


def wake_workers(count: int = 1) -> None:
    try:
        for _ in range(count):
            work.delay()
    except OperationalError as error:
        logger.warning("The broker does not answer, so jobs stay queued until it does: %s", error)
