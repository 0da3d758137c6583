"""Rough estimates of what an export takes, for scheduling and for limits."""

from mldatagen.data.size import DataSize
from mldatagen.generation.parameters import Parameters
from mldatagen.generation.strategies import STRATEGIES
from mldatagen.writing.formats import FORMATS
from mldatagen.writing.output import Output


def values_written(parameters: Parameters, output: Output) -> int:
    copies = len(parameters.levels) * output.writes_per_row * len(output.formats)
    return parameters.n_samples * parameters.n_columns * copies


def seconds_to_write(parameters: Parameters, output: Output) -> float:
    """The time on one core."""
    rows_drawn = parameters.n_samples * output.passes
    drawing = STRATEGIES[parameters.strategy].estimate_seconds(parameters, rows_drawn)
    return 0.003 + 2e-8 * values_written(parameters, output) + drawing


def bytes_to_write(parameters: Parameters, output: Output) -> int:
    """The most disk space in use at once: the zip, and one member that is being moved into it."""
    sizes = [
        parameters.n_samples
        * (
            each.bytes_per_feature * parameters.n_features
            + each.bytes_per_label * parameters.n_labels
        )
        for each in map(FORMATS.__getitem__, output.formats)
    ]
    members = sum(sizes) * len(parameters.levels) * output.writes_per_row
    return members + max(sizes) + STRATEGIES[parameters.strategy].estimate_bytes(parameters)


def planned_size(parameters: Parameters, output: Output) -> DataSize:
    n_rows, n_copies = parameters.n_samples, len(parameters.levels)
    n_train = round(n_rows * (1 - output.test_size)) if output.test_size else None
    return DataSize(
        parameters.name, n_rows, parameters.n_features, parameters.n_labels, n_copies, n_train
    )
