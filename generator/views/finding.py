"""Finding the jobs that a request may see. A result can be large, so it is read only if used."""

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from generator.models import Job, could_be_address
from generator.visitors import visitor_of


def visible_jobs(request: HttpRequest) -> QuerySet[Job]:
    """A job's address is enough, unless it holds uploaded data."""
    return Job.objects.filter(
        Q(private=False) | Q(owner=visitor_of(request).owner), whole=None
    ).defer("result")


def find_job(request: HttpRequest, job_id: str, **conditions: object) -> Job:
    if not could_be_address(job_id):
        raise Http404
    return get_object_or_404(visible_jobs(request), pk=job_id, **conditions)


def own_jobs(request: HttpRequest) -> QuerySet[Job]:
    return visible_jobs(request).filter(owner=visitor_of(request).owner).order_by("-created_at")
