"""All of this browser's jobs, by kind and by what their rows say."""

import unicodedata

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from generator.jobs.kinds import job_kinds
from generator.models import Job
from generator.pages.filters import created, details, summary
from generator.pages.finding import own_jobs


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    kind, query = request.GET.get("kind", ""), request.GET.get("q", "")
    jobs = own_jobs(request).filter(kind=kind) if kind in job_kinds() else own_jobs(request)
    if words := _searchable(query).split():
        jobs = jobs.filter(pk__in=[job.id for job in jobs.iterator() if _has_all(job, words)])
    context = {"jobs": jobs, "query": query, "kind": kind, "kinds": job_kinds().values()}
    return render(request, "job_list.html", context)


def _searchable(text: str) -> str:
    """Without letter case and accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _has_all(job: Job, words: list[str]) -> bool:
    shown = [job.id, job.title, summary(job), details(job), created(job), job.shown_state.label]
    text = _searchable(" ".join(map(str, shown)))
    return all(word in text for word in words)
