"""The home page with its form, and the page of a generated data set."""

import json
import zipfile
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from generator.forms.generation import GenerationForm
from generator.jobs.contract import Json
from generator.models import Job, State
from generator.views import labels
from generator.views.finding import own_jobs
from generator.wording import current_language
from mldatagen.cli import equivalents
from mldatagen.formats import names
from mldatagen.formats.log import PARAMETER_TITLES, as_typed, log_text
from mldatagen.parameters import READERS, Parameters, shown_min_radius
from mldatagen.plots.scatter import scatter
from mldatagen.presets import PRESETS
from mldatagen.problems import InputError
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES

RECENT_JOBS = 15


def home(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        form = GenerationForm(request.POST)
        if job := form.submit(request):
            return redirect(job)
    else:
        form = GenerationForm(initial={n: v for n, v in request.GET.items() if n in READERS})
    context = {
        "form": form,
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


def _as_on_form(name: str, value: object) -> str:
    text = as_typed(value)
    return text if name == "name" else current_language().digits(text)


def _parameter_rows(parameters: Json) -> list[tuple[str, str]]:
    language = current_language()
    shown = {name: _as_on_form(name, value) for name, value in parameters.items()} | {
        "strategy": language.say(STRATEGIES[parameters["strategy"]].title),
        "sampling": language.say(SAMPLINGS[parameters["sampling"]]),
        "n_samples": language.digits(f"{parameters['n_samples']:,}"),
        "min_radius": language.digits(f"{parameters['min_radius']:g}"),
    }
    return [(language.say(title), shown[name]) for name, title in PARAMETER_TITLES.items()]


def summary(job: Job) -> str:
    language = current_language()
    return language.say(
        "{method} {n_relevant}/{n_irrelevant}/{n_redundant}, {n_labels} labels, {n_samples} rows",
        method=language.say(STRATEGIES[job.parameters["strategy"]].title),
        **job.parameters,
    )


def page_context(job: Job) -> Json:
    parameters = job.parameters
    refill = {name: parameters[name] for name in ("strategy", "n_irrelevant", "n_redundant")}
    refill |= equivalents.beyond_defaults(parameters)
    context: Json = {
        "strategy": STRATEGIES[parameters["strategy"]],
        "parameters": _parameter_rows(parameters),
        "reopen_query": urlencode({n: _as_on_form(n, value) for n, value in refill.items()}),
        "command": equivalents.command_line(parameters),
        "python": equivalents.python_call(parameters),
        "download_name": download_name(job),
    }
    if job.state == State.DONE:
        result, digits = job.result, current_language().digits
        centers = ["; ".join(digits(f"{x:.6f}") for x in center) for center in result["centers"]]
        context |= {
            "shapes": list(zip(centers, result["radii"], result["balance"], strict=True)),
            "centers_are_cut": len(result["centers"][0]) < parameters["n_relevant"],
            **labels.page_context(job),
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
    return names.archive_name(Parameters(**job.parameters))
