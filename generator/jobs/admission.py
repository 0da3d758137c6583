"""Whether the site has room for one more job."""

from django.conf import settings

from generator.jobs import storage
from generator.messages import site_error
from generator.models import ACTIVE, Job

# Estimates are rough, so only a job that is well past the time limit is refused beforehand.
_ESTIMATE_MARGIN = 1.5
_PROCESS_MB = 200  # What a job process takes before it does any work.


def job_memory() -> int:
    """The bytes that a job's own arrays may take."""
    return int(max(settings.MEMORY_MB - _PROCESS_MB, settings.MEMORY_MB // 4)) * 10**6


def admit(job: Job) -> None:
    seconds = job.estimated_seconds / (settings.CORES // settings.LANES)
    if seconds > _ESTIMATE_MARGIN * settings.MAX_JOB_SECONDS:
        raise site_error("too_slow", value=round(seconds), limit=settings.MAX_JOB_SECONDS)
    active = Job.objects.filter(state__in=ACTIVE, parent=None)
    for code, jobs, limit in (
        ("browser_busy", active.filter(requester=job.requester), settings.JOBS_PER_BROWSER),
        ("address_busy", active.filter(client=job.client), settings.JOBS_PER_ADDRESS),
        ("queue_full", active, settings.MAX_QUEUE),
    ):
        if jobs.count() >= limit:
            raise site_error(code, limit=limit)
    if not job.permanent:
        storage.check_room(job)
    elif job._state.adding:
        storage.check_upload_room(job, job.input_size + job.row_size)
