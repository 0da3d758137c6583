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
    limits = {"upload_mb": settings.UPLOAD_MB, "expanded_mb": settings.UNPACKED_MB}
    return render(request, "upload/form.html", {"form": form, **limits})


def summary(job: Job) -> str:
    language = current_language()
    return language.translate(
        "Upload: {n_features} features, {n_labels} labels, {n_samples} rows", **job.parameters
    )


def page_context(job: Job) -> Json:
    language, sizes = current_language(), job.parameters
    like = parameters_like(sizes, job.result["statistics"][0])
    return {
        "sizes": [
            (language.translate(title), language.localize(f"{sizes[key]:,}"))
            for key, title in SIZE_TITLES.items()
            if sizes[key]
        ],
        "remarks": [Problem(**each).message(language) for each in job.result["remarks"]],
        "resemble_query": form_query({**like, "strategy": "hyperspheres", "name": job.title}),
        **labels.page_context(
            job, [f"{n}. {name}" for n, name in enumerate(job.result["label_names"], 1)]
        ),
    }
