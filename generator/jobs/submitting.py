"""What a user does to a job: submit it, cancel it."""

from datetime import timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone, translation

from generator.jobs.contract import Order
from generator.jobs.transitions import end
from generator.models import ACTIVE, Job, State
from generator.tasks import wake_workers
from generator.visitors import Visitor

DOUBLE_CLICK = timedelta(seconds=5)


def submit(order: Order, visitor: Visitor, click: str | None = None) -> Job:
    """Queue the order. Submissions that share a `click` within a moment are one job."""
    job = Job(**vars(order), **vars(visitor), click=click, language=translation.get_language())
    try:
        with transaction.atomic():
            if click:
                same_click = Job.objects.filter(click=click)
                if twin := same_click.filter(created_at__gt=timezone.now() - DOUBLE_CLICK).first():
                    return twin
                same_click.update(click=None)
            job.save(force_insert=True)
    except IntegrityError:
        return Job.objects.get(click=click)
    wake_workers()
    return job


def cancel(job: Job) -> None:
    end(Job.objects.filter(pk=job.pk, state__in=ACTIVE), State.CANCELLED)
