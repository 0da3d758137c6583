"""Whether the site has room for one more job. Old files are removed to make room."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Now

from generator.jobs import files
from generator.jobs.kinds import kind_names
from generator.messages import site_error
from generator.models import ACTIVE, Job

MEGABYTE = 10**6


def admit(job: Job) -> None:
    active = Job.objects.filter(state__in=ACTIVE, parent=None)
    for code, jobs, limit in (
        ("browser_busy", active.filter(owner=job.owner), settings.JOBS_PER_BROWSER),
        ("address_busy", active.filter(client=job.client), settings.JOBS_PER_ADDRESS),
        ("queue_full", active, settings.MAX_QUEUE),
    ):
        if jobs.count() >= limit:
            raise site_error(code, limit=limit)
    if job.disk_needed:
        _make_room(job.disk_needed, booked=_total(active, "disk_needed"))


def _total(jobs: QuerySet[Job], column: str) -> int:
    return int(jobs.aggregate(total=Sum(column, default=0))["total"])


def _make_room(needed: int, booked: int) -> None:
    expand_files = Job.objects.filter(file_size__gt=0)
    stored = _total(expand_files, "file_size")
    free = shutil.disk_usage(settings.JOB_FILES_DIR).free
    budget = min(settings.DISK_MB * MEGABYTE, stored + free)
    if needed > budget:
        raise site_error("past_disk_budget", value=-(-needed // MEGABYTE), limit=budget // MEGABYTE)
    excess = stored + booked + needed - budget
    if excess <= 0:
        return
    old = expand_files.filter(parent=None).filter(
        finished_at__lte=Now() - timedelta(minutes=settings.KEEP_MINUTES)
    )
    if _total(old, "file_size") < excess:
        raise site_error("disk_booked", limit=budget // MEGABYTE)
    irreplaceable = Q(kind__in=kind_names(lambda kind: not kind.reproducible))
    in_order = old.alias(irreplaceable=irreplaceable).order_by("irreplaceable", "finished_at")
    for job in in_order.only("file_name", "file_size"):
        files.discard(job)
        if (excess := excess - job.file_size) <= 0:
            return
