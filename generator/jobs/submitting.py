"""What a user does to a job: submit, cancel, run again, delete."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import IntegrityError, OperationalError, transaction
from django.db.models import Q
from django.utils import timezone, translation

from generator.jobs import files, parts
from generator.jobs.admission import admit
from generator.jobs.contract import Order
from generator.jobs.transitions import end, finish
from generator.models import ACTIVE, Job, State
from generator.tasks import wake_workers
from generator.visitors import Visitor
from mldatagen.problems import refusal

logger = logging.getLogger(__name__)

DOUBLE_CLICK = timedelta(seconds=5)


@contextmanager
def _queueing(job: Job) -> Iterator[None]:
    try:
        with transaction.atomic():
            yield
    except (OperationalError, OSError) as error:
        logger.exception("A job could not be stored")
        raise refusal("not_stored") from error
    # No page waits for the broker. If the message is lost, a housekeeper sends another.
    threading.Thread(target=wake_workers, args=[job.n_parts or 1], daemon=True).start()


def submit(order: Order, visitor: Visitor, click: str | None = None) -> Job:
    """Queue the order. Submissions that share a `click` within a moment are one job."""
    job = Job(
        kind=order.kind,
        title=order.title,
        parameters=order.parameters,
        cost=order.cost,
        disk_needed=order.disk_needed,
        n_parts=order.n_parts,
        private=order.private,
        owner=visitor.owner,
        client=visitor.client,
        click=click,
        language=translation.get_language(),
    )
    try:
        with _queueing(job):
            if click:
                same_click = Job.objects.filter(click=click)
                long_ago = timezone.now() - DOUBLE_CLICK
                same_click.filter(created_at__lte=long_ago).update(click=None)
                if twin := same_click.first():
                    return twin
            admit(job)
            job.save(force_insert=True)
            parts.create(job)
            if order.finished:
                result, content = order.finished
                files.write(job, content)
                finish(Job.objects.filter(pk=job.pk), result, files.file_of(job))
    except IntegrityError:
        return Job.objects.get(click=click)
    return job


def run_again(job: Job, visitor: Visitor) -> None:
    """Queue a job that has nothing to show. It keeps its address, and gives the same data."""
    if job.can_run_again:
        job.client = visitor.client
        with _queueing(job):
            admit(job)
            files.discard(job)
            unchanged = Job.objects.filter(pk=job.pk, state=job.state, attempt=job.attempt)
            if unchanged.update(
                state=State.QUEUED, client=job.client, deaths=0, progress=0, problems=[]
            ):
                parts.remove(Job.objects.filter(whole=job))
                parts.create(job)


def cancel(job: Job) -> None:
    end(Job.objects.filter(Q(pk=job.pk) | Q(whole=job), state__in=ACTIVE), State.CANCELLED)


def delete(job: Job) -> None:
    parts.remove(Job.objects.filter(Q(pk=job.pk) | Q(whole=job)))
