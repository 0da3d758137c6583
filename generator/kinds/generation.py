"""Generating one data set."""

from collections.abc import Mapping

from django.conf import settings

from generator.jobs.contract import Json, Order, Workbench
from generator.models import Job
from generator.wording import current_language
from mldatagen import costs
from mldatagen.exporting import write_archive
from mldatagen.output import Output, read_request
from mldatagen.parameters import Parameters
from mldatagen.plots.scatter import sketch
from mldatagen.problems import Problems, refusal
from mldatagen.targets.solving import blueprint_of

SHAPES_ON_PAGE = 50
COORDINATES_ON_PAGE = 20


def order(given: Mapping[str, object]) -> Order:
    parameters, output = read_request(given)
    check_limits(parameters, output)
    check_values(costs.values_written(parameters, output))
    return Order(
        "generation",
        parameters.name,
        parameters.as_json() | output.as_json(),
        cost=costs.seconds_to_write(parameters, output),
        disk_needed=costs.bytes_to_write(parameters, output),
    )


def check_limits(parameters: Parameters, output: Output) -> None:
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
    # SciPy copies the features once more as it writes them.
    matlab_row = 16 * features + parameters.n_labels * (2 + len(parameters.noisy_levels))
    if "mat" in output.formats and parameters.n_samples * matlab_row > settings.MEMORY_MB * 10**6:
        problems.add(
            "matlab_past_memory", "formats", limit=settings.MEMORY_MB * 10**6 // matlab_row
        )
    problems.raise_if_any()


def check_values(count: int) -> None:
    if count > settings.MAX_VALUES:
        raise refusal("too_many_cells", "n_samples", value=count, limit=settings.MAX_VALUES)


def run(job: Job, bench: Workbench) -> Json:
    parameters, output = read_request(job.parameters)
    blueprint = blueprint_of(parameters, bench.progress)
    with bench.file.open("wb") as file:
        manifest = write_archive(
            file,
            bench.file.parent,
            blueprint,
            output,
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
