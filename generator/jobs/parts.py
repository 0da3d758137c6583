"""Jobs in parts. The whole waits in the queue until all its parts are done, and then runs."""

from django.conf import settings
from django.db.models import Avg, QuerySet, Sum

from generator.jobs import files
from generator.jobs.transitions import end, fail
from generator.models import ACTIVE, Job, State
from mldatagen.problems import refusal


def create(whole: Job) -> None:
    shared = {name: getattr(whole, name) for name in ("kind", "title", "language", "created_at")}
    Job.objects.bulk_create(
        Job(whole=whole, parameters={"part": part}, cost=whole.cost / whole.n_parts, **shared)
        for part in range(whole.n_parts)
    )


def remove(jobs: QuerySet[Job]) -> None:
    end(jobs.filter(state__in=ACTIVE), State.CANCELLED)  # Now no attempt can record a file.
    for job in jobs.only("file_name"):
        files.discard(job)
    jobs.delete()


def tend() -> None:
    """Pass the parts' progress and failures up, and clear away those of a whole that has ended."""
    parts = Job.objects.filter(whole__isnull=False)
    waiting = Job.objects.filter(state=State.QUEUED)
    for whole, problems in parts.filter(state=State.FAILED).values_list("whole", "problems"):
        end(waiting.filter(pk=whole), State.FAILED, problems=problems)
    for totals in parts.values("whole").annotate(done=Avg("progress"), spent=Sum("seconds")):
        whole_job = waiting.filter(pk=totals["whole"])
        if totals["spent"] > settings.MAX_JOB_SECONDS:
            fail(whole_job, refusal("out_of_time", limit=settings.MAX_JOB_SECONDS))
        whole_job.exclude(progress=totals["done"]).update(progress=totals["done"])
    if (leftovers := parts.exclude(whole__state__in=ACTIVE)).exists():
        remove(leftovers)
