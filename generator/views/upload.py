"""The form for one's own data, and the page that describes it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from generator.forms.upload import UploadForm
from generator.jobs.contract import Json
from generator.kinds.upload import EXPANSION
from generator.models import Job
from generator.views import labels
from generator.views.generation import form_query
from generator.wording import current_language
from mldatagen.formats.titles import SIZE_TITLES
from mldatagen.problems import Problem
from mldatagen.recipes import resembling


def form_page(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    if job := form.submit(request):
        return redirect(job)
    limits = {"upload_mb": settings.UPLOAD_MB, "expanded_mb": EXPANSION * settings.UPLOAD_MB}
    return render(request, "upload.html", {"form": form, **limits})


def summary(job: Job) -> str:
    language = current_language()
    return language.say(
        "Upload: {n_features} features, {n_labels} labels, {n_samples} rows", **job.parameters
    )


def page_context(job: Job) -> Json:
    language, sizes = current_language(), job.parameters
    like = resembling(sizes, job.result["statistics"][0])
    return {
        "sizes": [
            (language.say(title), language.digits(f"{sizes[key]:,}"))
            for key, title in SIZE_TITLES.items()
            if sizes[key]
        ],
        "remarks": [Problem(**each).message(language) for each in job.result["remarks"]],
        "resemble_query": form_query({**like, "strategy": "hyperspheres", "name": job.title}),
        **labels.page_context(
            job, [f"{n}. {name}" for n, name in enumerate(job.result["label_names"], 1)]
        ),
    }


document = labels.document


def download_name(job: Job) -> None:
    """The stored copy is for evaluation only."""
