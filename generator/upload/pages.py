"""The form for one's own data, and the page that describes it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from generator.generation.forms import form_query
from generator.messages import current_language
from generator.models import Job
from generator.pages import labels
from generator.upload.forms import UploadForm
from mldatagen.data.dataset import SIZE_TITLES
from mldatagen.generation.from_files import parameters_like
from mldatagen.messages.problems import Problem
from mldatagen.support.types import Json


def form_page(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if job := form.submit(request):
        return redirect(job)
    context = {
        "form": form,
        "upload_mb": settings.UPLOAD_MB,
        "expanded_mb": settings.UNPACKED_MB,
        "share_mb": settings.UPLOADS_PER_BROWSER_MB,
        "retention": _retention(),
    }
    return render(request, "upload/form.html", context)


def _retention() -> str:
    translate = current_language().translate
    if days := settings.UPLOAD_KEEP_DAYS:
        return translate(
            "This site deletes uploads and their evaluations after {days} days.", days=days
        )
    return translate("An upload is kept until you delete it.")


def summary(job: Job) -> str:
    language = current_language()
    if "size" not in job.parameters:
        return language.translate("Upload: {name}", name=job.parameters["files"]["file"])
    return language.translate(
        "Upload: {n_features} features, {n_labels} labels, {n_samples} rows", **job.parameters
    )


def page_context(job: Job) -> Json:
    if not job.has_result:
        return {"retention": _retention()}
    language, sizes = current_language(), job.parameters
    like = parameters_like(sizes, job.result["statistics"][0])
    return {
        "sizes": [
            (language.translate(title), language.localize(f"{sizes[key]:,}"))
            for key, title in SIZE_TITLES.items()
            if sizes[key]
        ],
        "retention": _retention(),
        "remarks": [Problem(**each).message(language) for each in job.result["remarks"]],
        "resemble_query": form_query({**like, "strategy": "hyperspheres", "name": job.title}),
        **labels.page_context(
            job, [f"{n}. {name}" for n, name in enumerate(job.result["label_names"], 1)]
        ),
    }
