"""Rough estimates of what an export takes, for scheduling and for limits."""

from dataclasses import replace

from mldatagen.data.size import DataSize
from mldatagen.generation.parameters import Parameters
from mldatagen.writing.formats import FORMATS
from mldatagen.writing.output import Output

_SECONDS_PER_FILE, _BYTES_PER_FILE = 3e-4, 1000


def values_written(parameters: Parameters, output: Output) -> int:
    copies = len(parameters.levels) * output.writes_per_row * len(output.formats)
    return parameters.n_samples * parameters.n_columns * copies


def seconds_to_write(parameters: Parameters, output: Output) -> float:
    """The time on one core, to the zip or to the news that the targets are out of reach."""
    failing = parameters.method.estimate_seconds_to_fail(parameters)
    return max(seconds_if_successful(parameters, output), failing)


def seconds_if_successful(parameters: Parameters, output: Output) -> float:
    rows_drawn = parameters.n_samples * output.passes
    drawing = parameters.method.estimate_seconds(parameters, rows_drawn)
    per_file = sum(
        _SECONDS_PER_FILE + FORMATS[name].seconds_per_column * parameters.n_columns
        for name in output.formats
    )
    files = per_file * len(parameters.levels) * output.n_subsets
    return 0.003 + 2e-8 * values_written(parameters, output) + files + drawing


def share_spent_searching(parameters: Parameters, output: Output) -> float:
    """The part of a successful export's time that goes to meeting the targets."""
    without_targets = replace(parameters, cardinality=None, mean_ir=None)
    writing = seconds_if_successful(without_targets, output)
    return 1 - writing / seconds_if_successful(parameters, output)


def bytes_to_write(parameters: Parameters, output: Output) -> int:
    """The most disk space in use at once: the zip, and one member that is being moved into it."""
    members = largest = 0
    for each in map(FORMATS.__getitem__, output.formats):
        values = parameters.n_samples * (
            each.bytes_per_feature * parameters.n_features
            + each.bytes_per_label * parameters.n_labels
        )
        header = _BYTES_PER_FILE + each.bytes_per_column * parameters.n_columns
        per_copy = values * output.writes_per_row + header * output.n_subsets
        members += per_copy * len(parameters.levels)
        largest = max(largest, values + header)
    return members + largest + parameters.method.estimate_bytes(parameters)


def planned_size(parameters: Parameters, output: Output) -> DataSize:
    n_rows, n_copies = parameters.n_samples, len(parameters.levels)
    n_train = round(n_rows * (1 - output.test_size)) if output.test_size else None
    return DataSize(
        parameters.name, n_rows, parameters.n_features, parameters.n_labels, n_copies, n_train
    )
