"""Whether the site has room for one more job. Old files make way; all else is a refusal."""

import shutil
from datetime import timedelta

from django.conf import settings
from django.db.models import Q, QuerySet, Sum
from django.db.models.functions import Now

from generator.jobs import files
from generator.models import ACTIVE, Job
from mldatagen.problems import refusal

MEGABYTE = 10**6


def admit(job: Job) -> None:
    active = Job.objects.filter(state__in=ACTIVE, whole=None)
    for code, jobs, limit in (
        ("browser_busy", active.filter(owner=job.owner), settings.JOBS_PER_BROWSER),
        ("address_busy", active.filter(client=job.client), settings.JOBS_PER_ADDRESS),
        ("queue_full", active, settings.MAX_QUEUE),
    ):
        if jobs.count() >= limit:
            raise refusal(code, limit=limit)
    if job.disk_needed:
        _make_room(job.disk_needed, booked=_total(active, "disk_needed"))


def _total(jobs: QuerySet[Job], column: str) -> int:
    return int(jobs.aggregate(total=Sum(column, default=0))["total"])


def _make_room(needed: int, booked: int) -> None:
    with_files = Job.objects.filter(file_size__gt=0)
    stored = _total(with_files, "file_size")
    free = shutil.disk_usage(settings.JOB_FILES_DIR).free
    budget = min(settings.DISK_MB * MEGABYTE, stored + free)
    if needed > budget:
        raise refusal("past_disk_budget", value=-(-needed // MEGABYTE), limit=budget // MEGABYTE)
    excess = stored + booked + needed - budget
    if excess <= 0:
        return
    old = with_files.filter(whole=None).filter(
        finished_at__lte=Now() - timedelta(minutes=settings.KEEP_MINUTES)
    )
    if _total(old, "file_size") < excess:
        raise refusal("disk_booked", limit=budget // MEGABYTE)
    uploads_last = old.alias(upload=Q(kind="upload")).order_by("upload", "finished_at")
    for job in uploads_last.only("file_name", "file_size"):
        files.discard(job)
        if (excess := excess - job.file_size) <= 0:
            return
