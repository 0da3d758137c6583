"""Evaluating learners on generated or uploaded data sets."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

from django.conf import settings
from django.db.models import QuerySet

from generator.jobs.contract import Json, Order, Workbench
from generator.kinds import upload
from generator.models import Job, could_be_address
from mldatagen.datasets import Dataset
from mldatagen.evaluation.plans import Size, read_plan
from mldatagen.evaluation.scores import distinct_names
from mldatagen.formats.names import archive_name
from mldatagen.generating import as_written
from mldatagen.output import read_request
from mldatagen.parallel import single_threaded_blas
from mldatagen.problems import Problems, excerpt, refusal
from mldatagen.targets.solving import blueprint_of

DATA_KINDS = ("generation", "upload")
MAX_DATASETS = 20
MAX_RESULT_ROWS = 500


def data_jobs_among(jobs: QuerySet[Job], job_ids: Sequence[str]) -> QuerySet[Job]:
    return jobs.filter(kind__in=DATA_KINDS, pk__in=list(filter(could_be_address, job_ids)))


def order(job_ids: Sequence[str], visible: QuerySet[Job], given: Mapping[str, object]) -> Order:
    problems, job_ids = Problems(), list(dict.fromkeys(job_ids))
    found = data_jobs_among(visible, job_ids[:MAX_DATASETS]).in_bulk()
    if not job_ids:
        problems.add("required", "datasets")
    elif len(job_ids) > MAX_DATASETS:
        problems.add("too_many_values", "datasets", limit=MAX_DATASETS)
    elif len(found) < len(job_ids):
        problems.add("no_such_data", "datasets")
    with problems.on():
        plan = read_plan(given)
    problems.raise_if_any()
    data_jobs = sorted(found.values(), key=lambda job: job.created_at)
    sizes = list(map(size_of, data_jobs))
    for size in sizes:
        check_fits(size)
    rows = len(plan.learners) * sum(size.n_copies for size in sizes)
    if rows > MAX_RESULT_ROWS:
        raise refusal("too_many_results", value=rows, limit=MAX_RESULT_ROWS)
    for job in data_jobs:
        if job.kind == "upload" and not job.has_file:
            raise refusal("upload_is_gone", "datasets", name=job.title)
    names = _names(data_jobs)
    # Generated data is made again from its parameters, so it may outlive its job.
    datasets = [
        {"job": job.id, "name": name, "kind": job.kind, "parameters": job.parameters}
        for job, name in zip(data_jobs, names, strict=True)
    ]
    return Order(
        "evaluation",
        excerpt(", ".join(names)),
        {"datasets": datasets, "plan": plan.as_json()},
        cost=sum(plan.checked_seconds(size, settings.MEMORY_MB * 10**6) for size in sizes),
        private=any(job.private for job in data_jobs),
    )


def _names(jobs: Sequence[Job]) -> list[str]:
    """Sets that share a name, as those with the default one do, are told apart by their zips'."""
    titles = [job.title for job in jobs]
    return distinct_names(
        f"{job.title} {archive_name(read_request(job.parameters)[0]).removesuffix('.zip')}"
        if job.kind == "generation" and titles.count(job.title) > 1
        else job.title
        for job in jobs
    )


def size_of(job: Job) -> Size:
    if job.kind == "upload":
        return Size(**job.parameters["size"])
    return Size.planned(*read_request(job.parameters))


def check_fits(size: Size) -> None:
    if (values := size.n_rows * (size.width + size.n_labels)) > (limit := upload.most_values()):
        raise refusal("too_large_to_evaluate", name=size.name, value=values, limit=limit)


def _dataset(entry: Json, threads: int) -> Dataset:
    if entry["kind"] == "upload":
        return upload.stored_dataset(entry["job"], entry["name"])
    parameters, output = read_request(entry["parameters"])
    return as_written(blueprint_of(parameters), output, threads)


def run(job: Job, bench: Workbench) -> Json:
    from mldatagen.evaluation import experiment  # Only workers that evaluate load scikit-learn.

    entries, plan = job.parameters["datasets"], read_plan(job.parameters["plan"])
    datasets = ((entry["name"], _dataset(entry, bench.threads)) for entry in entries)
    with single_threaded_blas():
        scores = experiment.run(datasets, len(entries), plan, bench.threads, bench.progress)
    return {"scores": list(map(astuple, scores))}
