"""The form that starts an evaluation, and the page of its results."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from generator.forms.evaluation import EvaluationForm, learner_values
from generator.jobs.contract import Json
from generator.kinds.evaluation import DATA_KINDS, data_jobs_among, size_of
from generator.models import Job, State
from generator.views.finding import find_job, own_jobs, visible_jobs
from generator.wording import current_language
from mldatagen.evaluation import documents
from mldatagen.evaluation.measures import MEASURES, REPORT_MEASURES
from mldatagen.evaluation.plans import read_plan
from mldatagen.evaluation.ranks import can_compare, compare_on
from mldatagen.evaluation.scores import Score, Table, learner_title, tables
from mldatagen.plots.critical_difference import critical_difference_diagram
from mldatagen.plots.radar import MOST_LINES, radar

DATA_SETS_OFFERED = 30


def form_page(request: HttpRequest) -> HttpResponse:
    initial: Json = {"datasets": (request.POST or request.GET).getlist("datasets")}
    if "like" in request.GET:
        earlier = find_job(request, request.GET["like"], kind="evaluation").parameters
        initial = earlier["plan"] | learner_values(earlier["plan"])
        initial["datasets"] = [entry["job"] for entry in earlier["datasets"]]
    visible = visible_jobs(request)
    form = EvaluationForm(
        visible, request.POST if request.method == "POST" else None, initial=initial
    )
    if job := form.submit(request):
        return redirect(job)
    own = own_jobs(request).filter(kind__in=DATA_KINDS, state=State.DONE)[:DATA_SETS_OFFERED]
    found = dict.fromkeys([*data_jobs_among(visible, initial["datasets"]), *own])
    offered = [job for job in found if job.kind != "upload" or job.has_file]
    return render(request, "evaluate.html", {"form": form, "offered": offered})


def summary(job: Job) -> str:
    learners = ", ".join(job.parameters["plan"]["learners"])
    return current_language().say("Evaluation of {learners}", learners=learners)


def _scores(job: Job) -> list[Score]:
    return [Score(*values) for values in job.result["scores"]]


def _grid(table: Table, measures: list[str]) -> Json:
    language, best = current_language(), table.best()
    return {
        "measures": [MEASURES[name] for name in measures],
        "rows": [
            {
                "dataset": dataset,
                "learner": learner_title(learner, language),
                "cells": [
                    (documents.mean_and_deviation(scores[name], language), scores[name] in best)
                    for name in measures
                ],
            }
            for (dataset, learner), scores in table.rows.items()
        ],
    }


def _section(index: int, table: Table) -> Json:
    compared = MEASURES.items() if can_compare(table) else ()
    return {
        "title": table.title(current_language()),
        "table": table,
        "radar": f"radar-{index}.svg",
        "radar_is_cut": len(table.rows) > MOST_LINES,
        "as_in_report": _grid(table, list(REPORT_MEASURES)),
        "others": _grid(table, [name for name in MEASURES if name not in REPORT_MEASURES]),
        "diagram": f"ranks-{index}-average_precision.svg",
        "comparisons": [
            (measure, compare_on(table, name), f"ranks-{index}-{name}.svg")
            for name, measure in compared
        ],
    }


def page_context(job: Job) -> Json:
    plan = read_plan(job.parameters["plan"])
    data_jobs = [
        Job(
            id=entry["job"], title=entry["name"], kind=entry["kind"], parameters=entry["parameters"]
        )
        for entry in job.parameters["datasets"]
    ]
    protocols = [(data, str(plan.protocol_for(size_of(data).n_train))) for data in data_jobs]
    found = tables(_scores(job)) if job.state == State.DONE else []
    return {
        "plan": plan,
        "protocols": protocols,
        "sections": [_section(*each) for each in enumerate(found)],
    }


def document(job: Job, name: str) -> str | None:
    language, scores = current_language(), _scores(job)
    if name == "results.csv":
        return documents.scores_csv(scores)
    if name == "results.tex":
        return documents.scores_latex(scores, language)
    for index, table in enumerate(tables(scores)):
        if name == f"radar-{index}.svg":
            return radar(table, language)
        measure = name.removeprefix(f"ranks-{index}-").removesuffix(".svg")
        if name.startswith("ranks") and measure in MEASURES and can_compare(table):
            title = language.say(MEASURES[measure].title)
            return critical_difference_diagram(compare_on(table, measure), title, language)
    return None


def download_name(job: Job) -> None:
    """Its results are documents."""
