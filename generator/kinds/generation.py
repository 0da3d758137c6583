"""Generating one data set."""

from collections.abc import Mapping

from django.conf import settings

from generator.jobs.contract import Json, Order, Workbench
from generator.models import Job
from generator.wording import current_language
from mldatagen.exporting import text_bytes, write_archive
from mldatagen.parameters import Parameters, read_parameters
from mldatagen.plots.scatter import sketch
from mldatagen.problems import Problems
from mldatagen.synthesis.blueprint import Blueprint

SHAPES_ON_PAGE = 50
COORDINATES_ON_PAGE = 20


def order(given: Mapping[str, object]) -> Order:
    parameters = read_parameters(given)
    _check_limits(parameters)
    return Order(
        "generation",
        parameters.name,
        parameters.as_json(),
        cost=_seconds(parameters),
        disk_needed=_disk_needed(parameters),
    )


def _values(parameters: Parameters) -> int:
    copies = 1 + len(parameters.noisy_levels)
    return parameters.n_samples * (parameters.n_features + parameters.n_labels) * copies


def _seconds(parameters: Parameters) -> float:
    coordinates = parameters.n_labels * parameters.n_relevant
    return 2e-8 * _values(parameters) + coordinates * (2e-10 * parameters.n_samples + 5e-7)


def _disk_needed(parameters: Parameters) -> int:
    # Rows deflate to under half. Noisy copies wait in files of their own, one of them twice.
    copies = 1 + 2 * bool(parameters.noisy_levels) + max(0, len(parameters.noisy_levels) - 1)
    return copies * text_bytes(parameters) // 2 + 10 * parameters.n_labels * parameters.n_relevant


def _check_limits(parameters: Parameters) -> None:
    problems = Problems()
    for field, limit in (("n_samples", settings.MAX_SAMPLES), ("n_labels", settings.MAX_LABELS)):
        if getattr(parameters, field) > limit:
            problems.add("past_site_limit", field, limit=limit)
    if (features := parameters.n_features) > settings.MAX_FEATURES:
        largest = max(
            ("n_relevant", "n_irrelevant", "n_redundant"), key=vars(parameters).__getitem__
        )
        problems.add("too_many_features", largest, value=features, limit=settings.MAX_FEATURES)
    problems.raise_if_any()
    if (count := parameters.n_labels * parameters.n_relevant) > settings.MAX_COORDINATES:
        problems.add(
            "too_many_coordinates", "n_labels", value=count, limit=settings.MAX_COORDINATES
        )
    if (count := _values(parameters)) > settings.MAX_VALUES:
        problems.add("too_many_cells", "n_samples", value=count, limit=settings.MAX_VALUES)
    problems.raise_if_any()


def run(job: Job, bench: Workbench) -> Json:
    blueprint = Blueprint(read_parameters(job.parameters))
    with bench.file.open("wb") as file:
        manifest = write_archive(
            file,
            bench.file.parent,
            blueprint,
            threads=bench.threads,
            progress=bench.progress,
            language=current_language(),
        )
    return {
        "centers": manifest["centers"][:SHAPES_ON_PAGE, :COORDINATES_ON_PAGE].tolist(),
        "radii": manifest["radii"][:SHAPES_ON_PAGE],
        "balance": manifest["balance"][:SHAPES_ON_PAGE],
        "statistics": manifest["statistics"],
        "sketch": sketch(blueprint),
    }
