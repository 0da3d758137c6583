"""The form for many data sets at once, and the page of its result."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from generator.forms.evaluation import learner_values
from generator.forms.generation import form_values
from generator.forms.sweep import SweepForm
from generator.jobs.contract import Json
from generator.models import Job, State
from generator.views.finding import find_job
from generator.wording import current_language
from mldatagen.evaluation.measures import MEASURES
from mldatagen.formats.names import sweep_name
from mldatagen.formats.titles import PARAMETER_TITLES, STATISTIC_TITLES, parameter_rows, shown
from mldatagen.plots.curves import curves_plot


def form_page(request: HttpRequest) -> HttpResponse:
    initial = {}
    if "like" in request.GET:
        given = find_job(request, request.GET["like"], kind="sweep").parameters["sweep"]
        initial = form_values(given) | learner_values(given)
    form = SweepForm(request.POST if request.method == "POST" else None, initial=initial)
    if job := form.submit(request):
        return redirect(job)
    return render(request, "sweep.html", {"form": form})


def summary(job: Job) -> str:
    return current_language().say("Sweep of {n_sets} data sets", **job.parameters)


def page_context(job: Job) -> Json:
    language, given, swept = current_language(), job.parameters["sweep"], job.parameters["swept"]
    context: Json = {
        "parameters": parameter_rows(given, language),
        "download_name": download_name(job),
    }
    if job.state == State.DONE:
        titles = [PARAMETER_TITLES[name] for name in (*swept, "seed")]
        titles += [STATISTIC_TITLES["cardinality"], "MeanIR"]
        context["index"] = [["#", *map(language.say, titles)]] + [
            [
                row["set"],
                *(shown(name, row[name], language) for name in (*swept, "seed")),
                *(
                    language.digits(f"{row[f'achieved_{name}']:.3f}")
                    for name in ("cardinality", "mean_ir")
                ),
            ]
            for row in job.result["index"]
        ]
        if job.result["curves"]:
            context["plot"] = f"{given['measure']}.svg"
            context["plot_title"] = language.say(MEASURES[given["measure"]].title)
            context["plots"] = {f"{name}.svg": measure for name, measure in MEASURES.items()}
    return context


def document(job: Job, name: str) -> str | None:
    measure, curves = name.removesuffix(".svg"), job.result.get("curves")
    return (
        curves_plot(curves, measure, current_language()) if curves and measure in MEASURES else None
    )


def download_name(job: Job) -> str:
    return sweep_name(job.title)
