"""What every job has: a page, a status, figures, a download, and a way to cancel."""

from typing import Protocol

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from generator.jobs import submitting
from generator.jobs.contract import Json
from generator.models import Job, State
from generator.views import generation
from generator.views.finding import find_job
from generator.wording import current_language
from mldatagen.problems import Problem


class Presenter(Protocol):
    def summary(self, job: Job) -> str: ...
    def page_context(self, job: Job) -> Json: ...
    def draw(self, job: Job, name: str) -> str | None: ...
    def download_name(self, job: Job) -> str: ...


PRESENTERS: dict[str, Presenter] = {"generation": generation}


@require_safe
def page(request: HttpRequest, job_id: str) -> HttpResponse:
    job = find_job(request, job_id)
    context = {
        "job": job,
        "problems": [Problem(**each).message(current_language()) for each in job.problems],
        **PRESENTERS[job.kind].page_context(job),
    }
    return render(request, f"jobs/{job.kind}.html", context)


@require_safe
def status(request: HttpRequest, job_id: str) -> HttpResponse:
    job = find_job(request, job_id)
    return JsonResponse({"state": job.state, "active": job.is_active, "progress": job.progress})


@require_POST
def cancel(request: HttpRequest, job_id: str) -> HttpResponse:
    job = find_job(request, job_id)
    submitting.cancel(job)
    return redirect(job)


@require_safe
def download(request: HttpRequest, job_id: str) -> HttpResponseBase:
    job = find_job(request, job_id)
    if not job.has_file:
        return redirect(job)
    name = PRESENTERS[job.kind].download_name(job)
    return FileResponse(job.file.open("rb"), as_attachment=True, filename=name)


@require_safe
def figure(request: HttpRequest, job_id: str, name: str) -> HttpResponse:
    job = find_job(request, job_id, state=State.DONE)
    drawing = PRESENTERS[job.kind].draw(job, name)
    if drawing is None:
        raise Http404
    return HttpResponse(drawing, content_type="image/svg+xml; charset=utf-8")
