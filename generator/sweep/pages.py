"""The form for many data sets at once, and the page of its result."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from generator.evaluation.forms import plan_values
from generator.messages import current_language
from generator.models import Job
from generator.pages.finding import find_job
from generator.sweep.forms import SweepForm
from mldatagen.data.statistics import STATISTIC_TITLES
from mldatagen.evaluation.measures import MEASURES
from mldatagen.generation.parameters import PARAMETER_FIELDS
from mldatagen.inputs.fields import omit, pick, show_values
from mldatagen.messages.language import Language
from mldatagen.plots.curve_plot import draw_curves
from mldatagen.plots.curve_series import curve_panels, curves_of
from mldatagen.plots.panels import Drawing
from mldatagen.support.types import Json, Rows
from mldatagen.sweeps.grid import SWEEP_FIELDS
from mldatagen.sweeps.summary import sweep_warnings


def form_page(request: HttpRequest) -> HttpResponse:
    initial = {}
    if "like" in request.GET:
        given = find_job(request, request.GET["like"], kind="sweep").parameters["sweep"]
        initial = SweepForm.values_for(given) | plan_values(given) | pick(given, {"measure"})
    form = SweepForm(request.POST if request.method == "POST" else None, initial=initial)
    if job := form.submit(request):
        return redirect(job)
    return render(request, "sweep/form.html", {"form": form})


def summary(job: Job) -> str:
    return current_language().translate("Sweep of {n_sets} data sets", **job.parameters)


def page_context(job: Job) -> Json:
    language, given, swept = current_language(), job.parameters["sweep"], job.parameters["swept"]
    context: Json = {
        "parameters": show_values(given, omit(SWEEP_FIELDS, {"measure", "truth"}), language)
    }
    if job.has_result:
        context["warnings"] = sweep_warnings(job.result.get("warnings", ()), language)
        context["index"] = _index_table(job.result["index"], [*swept, "seed"], language)
        if curves := job.result["curves"]:
            context["plot"] = f"{given['measure']}.svg"
            context["plot_title"] = language.translate(MEASURES[given["measure"]].title)
            plotted = pick(MEASURES, curves["points"])
            context["plots"] = [
                (each, f"{name}.svg", f"{name}.pdf") for name, each in plotted.items()
            ]
            panels = curve_panels(curves_of(curves, given["measure"]), language)
            context["plot_is_wide"] = len(panels) > 1
    return context


def _index_table(index: list[Json], names: list[str], language: Language) -> Rows:
    fields = [PARAMETER_FIELDS[name] for name in names]
    titles = [*(field.title for field in fields), STATISTIC_TITLES["cardinality"], "MeanIR"]
    table = [["#", *map(language.translate, titles)]]
    for row in index:
        values = (PARAMETER_FIELDS[name].rule.show(row[name], language) for name in names)
        achieved = (f"{row[key]:.3f}" for key in ("achieved_cardinality", "achieved_mean_ir"))
        table.append([str(row["set"]), *values, *map(language.localize, achieved)])
    return table


def document(job: Job, name: str) -> Drawing | None:
    measure, curves = name.removesuffix(".svg"), job.result["curves"]
    if curves and name.endswith(".svg") and any(curves["points"].get(measure, ())):
        return partial(draw_curves, curves, measure)
    return None
