"""Rough estimates of what a request takes, for scheduling and for limits."""

from mldatagen.output import FORMATS, Output
from mldatagen.parameters import Parameters


def values_written(parameters: Parameters, output: Output) -> int:
    copies = len(parameters.levels) * output.repeats * len(output.formats)
    return parameters.n_samples * (parameters.n_features + parameters.n_labels) * copies


def seconds_to_write(parameters: Parameters, output: Output) -> float:
    """On one core."""
    coordinates = parameters.n_labels * parameters.n_relevant
    rows_labelled = parameters.n_samples * output.passes
    seconds = 0.003 + 2e-8 * values_written(parameters, output) + 2e-7 * coordinates
    if parameters.cardinality or parameters.mean_ir:
        seconds, rows_labelled = seconds + 0.1, rows_labelled + 20_000 * parameters.n_labels
    return seconds + 2e-10 * coordinates * rows_labelled


def bytes_to_write(parameters: Parameters, output: Output) -> int:
    """The most disk in use at once: the zip, and one member that is being moved into it."""
    sizes = [
        parameters.n_samples
        * (FORMATS[name].bytes_per_value * parameters.n_features + parameters.n_labels)
        for name in output.formats
    ]
    members = sum(sizes) * len(parameters.levels) * output.repeats
    return members + max(sizes) + 10 * parameters.n_labels * parameters.n_relevant
