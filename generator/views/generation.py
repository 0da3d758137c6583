"""The home page with its form, and the page of a generated data set."""

import json
import zipfile
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from generator.forms.generation import GenerationForm, RegenerationForm, form_values
from generator.jobs.contract import Json
from generator.models import Job, State
from generator.views import labels
from generator.views.finding import own_jobs
from generator.wording import current_language
from mldatagen.cli import equivalents
from mldatagen.formats import names
from mldatagen.formats.log import log_text
from mldatagen.formats.titles import SOLVER_NOTE, as_typed, parameter_rows, target_rows
from mldatagen.output import read_request
from mldatagen.parameters import READERS, shown_min_radius
from mldatagen.plots.scatter import scatter
from mldatagen.presets import PRESETS
from mldatagen.problems import InputError
from mldatagen.recipes import beyond_defaults
from mldatagen.synthesis.strategies import STRATEGIES

RECENT_JOBS = 15


def home(request: HttpRequest) -> HttpResponse:
    initial = {**request.GET.dict(), "formats": request.GET.getlist("formats") or ["mulan"]}
    initial.pop("click", None)
    form, regeneration = GenerationForm(initial=initial), RegenerationForm(auto_id="again_%s")
    job = None
    if request.method == "POST" and "again" in request.GET:
        regeneration = RegenerationForm(request.POST, request.FILES, auto_id="again_%s")
        job = regeneration.submit(request)
    elif request.method == "POST":
        form = GenerationForm(request.POST)
        job = form.submit(request)
    if job:
        return redirect(job)
    context = {
        "form": form,
        "regeneration": regeneration,
        "default_min_radius": _default_min_radius(form["n_labels"].value()),
        "presets": [
            {**preset, "method": STRATEGIES[preset["strategy"]].title, "query": urlencode(preset)}
            for preset in PRESETS.values()
        ],
        "recent_jobs": own_jobs(request)[:RECENT_JOBS],
    }
    return render(request, "home.html", context)


def _default_min_radius(typed_labels: object) -> str:
    try:
        radius = shown_min_radius(READERS["n_labels"](typed_labels))
    except InputError:
        return ""
    return current_language().digits(as_typed(radius))


@require_safe
def default_min_radius(request: HttpRequest) -> HttpResponse:
    radius = _default_min_radius(request.GET.get("n_labels"))
    return HttpResponse(radius, content_type="text/plain")


def form_query(parameters: Json) -> str:
    return urlencode(form_values(parameters), doseq=True)


def summary(job: Job) -> str:
    language = current_language()
    return language.say(
        "{method} {n_relevant}/{n_irrelevant}/{n_redundant}, {n_labels} labels, {n_samples} rows",
        method=language.say(STRATEGIES[job.parameters["strategy"]].title),
        **job.parameters,
    )


def page_context(job: Job) -> Json:
    parameters = job.parameters
    context: Json = {
        "strategy": STRATEGIES[parameters["strategy"]],
        "parameters": parameter_rows(parameters, current_language()),
        "reopen_query": form_query(beyond_defaults(parameters)),
        "command": equivalents.command_line(parameters),
        "python": equivalents.python_call(parameters),
        "download_name": download_name(job),
    }
    if job.state == State.DONE:
        result, digits = job.result, current_language().digits
        centers = ["; ".join(digits(f"{x:.6f}") for x in center) for center in result["centers"]]
        targets = target_rows(parameters, result["statistics"][0], current_language())
        context |= {
            "shapes": list(zip(centers, result["radii"], result["balance"], strict=True)),
            "centers_are_cut": len(result["centers"][0]) < parameters["n_relevant"],
            "targets": [(title, digits(asked), found) for title, asked, found in targets],
            "solver_note": current_language().say(SOLVER_NOTE),
            **labels.page_context(job, read_request(parameters)[0].label_names),
        }
    return context


def document(job: Job, name: str) -> str | None:
    if name == "scatter.svg":
        return scatter(job.result["sketch"], current_language())
    if name == names.LOG and job.has_file:
        with zipfile.ZipFile(job.file) as archive:
            return log_text(json.loads(archive.read(names.MANIFEST)), current_language())
    return labels.document(job, name)


def download_name(job: Job) -> str:
    return names.archive_name(read_request(job.parameters)[0])
