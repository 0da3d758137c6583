"""Finding the jobs that a request may see."""

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from generator.models import Job
from generator.visitors import visitor_of


def find_job(request: HttpRequest, job_id: str, **conditions: object) -> Job:
    """The job's result, which can be large, is read only if it is used."""
    return get_object_or_404(Job.objects.defer("result"), pk=job_id, **conditions)


def own_jobs(request: HttpRequest) -> QuerySet[Job]:
    return (
        Job.objects.filter(owner=visitor_of(request).owner).defer("result").order_by("-created_at")
    )
