"""Evaluating learners on generated or uploaded data sets."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

from django.conf import settings

from generator.jobs.contract import Json, Order, Workbench
from generator.kinds import upload
from generator.models import Job
from mldatagen.datasets import Dataset
from mldatagen.evaluation.plans import Plan, read_plan
from mldatagen.evaluation.scores import distinct_names
from mldatagen.generating import realise
from mldatagen.learner_table import LEARNERS
from mldatagen.parallel import single_threaded_blas
from mldatagen.parameters import read_parameters
from mldatagen.problems import Problems, excerpt, refusal
from mldatagen.synthesis.blueprint import Blueprint

DATA_KINDS = ("generation", "upload")
MAX_DATASETS = 20
MAX_RESULT_ROWS = 500


def order(data_jobs: Sequence[Job], given: Mapping[str, object]) -> Order:
    problems = Problems()
    if not data_jobs:
        problems.add("required", "datasets")
    if len(data_jobs) > MAX_DATASETS:
        problems.add("too_many_values", "datasets", limit=MAX_DATASETS)
    with problems.on():
        plan = read_plan(given)
    problems.raise_if_any()
    rows = len(plan.learners) * sum(_copies(job.parameters) for job in data_jobs)
    if rows > MAX_RESULT_ROWS:
        raise refusal("too_many_results", value=rows, limit=MAX_RESULT_ROWS)
    for job in data_jobs:
        if job.kind == "upload" and not job.has_file:
            raise refusal("upload_is_gone", "datasets", name=job.title)
    names = distinct_names(job.title for job in data_jobs)
    # Generated data is made again from its parameters, so it may outlive its job.
    datasets = [
        {"job": job.id, "name": name, "kind": job.kind, "parameters": job.parameters}
        for job, name in zip(data_jobs, names, strict=True)
    ]
    return Order(
        "evaluation",
        excerpt(", ".join(names)),
        {"datasets": datasets, "plan": plan.as_json()},
        cost=sum(checked_seconds(job.title, job.parameters, plan) for job in data_jobs),
        private=any(job.private for job in data_jobs),
    )


def _copies(sizes: Json) -> int:
    return 1 + sum(level > 0 for level in sizes["noise"])


def checked_seconds(name: str, sizes: Json, plan: Plan) -> float:
    """Refuse what would not fit, and estimate the rest, from a data job's parameters."""
    n_rows, n_train = sizes["n_samples"], sizes.get("n_train")
    width = sum(
        sizes.get(key, 0) for key in ("n_features", "n_relevant", "n_irrelevant", "n_redundant")
    )
    width += sum(count for _, count in sizes.get("categories", []))
    if (values := n_rows * (width + sizes["n_labels"])) > upload.most_values():
        raise refusal("too_large_to_evaluate", name=name, value=values, limit=upload.most_values())
    plan.check_size(name, n_rows, n_train, settings.MEMORY_MB * 10**6)

    protocol = plan.protocol_for(n_train)
    training = protocol.training_sizes(name, n_rows, n_train)[1]
    one_split = 0.0
    for learner in plan.learners:
        parameters = LEARNERS[learner.name].defaults
        one_split += 0.002 + 2e-8 * n_rows * (
            width + sizes["n_labels"] * (1 + learner.given.get("k", 10) / 50)
        )
        if "k" in parameters:
            one_split += training * n_rows * (1e-9 + 2e-11 * width)
        if "gamma" in parameters:
            one_split += training * n_rows * (5e-9 + 5e-11 * width) + 1e-11 * training**3
    return one_split * len(protocol) * _copies(sizes)


def _dataset(entry: Json, threads: int) -> Dataset:
    if entry["kind"] == "upload":
        return upload.stored_dataset(entry["job"], entry["name"])
    return realise(Blueprint(read_parameters(entry["parameters"])), threads)


def run(job: Job, bench: Workbench) -> Json:
    from mldatagen.evaluation import experiment  # Only workers that evaluate load scikit-learn.

    entries, plan = job.parameters["datasets"], read_plan(job.parameters["plan"])
    datasets = ((entry["name"], _dataset(entry, bench.threads)) for entry in entries)
    with single_threaded_blas():
        scores = experiment.run(datasets, len(entries), plan, bench.threads, bench.progress)
    return {"scores": list(map(astuple, scores))}
