"""What makes one kind of shape differ from another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from mldatagen.generation.grid import Coordinates
from mldatagen.generation.streams import Stream, signed_uniform
from mldatagen.messages.language import translatable
from mldatagen.support.types import Booleans, Floats, Integers

# Points and centres are the columns of a (dimensions, count) matrix, in millionths.
# A sampler gives one offset from the centre for each row, within its radius and truncated.
Sampler = Callable[[Stream, range, int, Floats | float], Coordinates]
# From centres and grid radii, a labeller makes a function from points to their labels.
Labeller = Callable[[Coordinates, Integers], Callable[[Coordinates], Booleans]]

# From centres and the features that they are in (None for all), a measurer makes a function from
# points to their distances from the centres, (n_points, n_labels).
Measurer = Callable[[Coordinates, Integers | None], Callable[[Coordinates], Floats]]

SAMPLINGS = {
    "paper": translatable("As in the report"),
    "uniform": translatable("Uniform inside the shape"),
}


@dataclass(frozen=True)
class Geometry:
    samplers: Mapping[str, Sampler]  # One for each of `SAMPLINGS`.
    labeller: Labeller
    measurer: Measurer
    is_round: bool  # Whether its outline in a figure is a circle or a square.


def sample_cube(stream: Stream, rows: range, dimensions: int, radii: Floats | float) -> Coordinates:
    offsets = signed_uniform(stream.rows(rows, dimensions).T)
    offsets *= radii
    return offsets.astype(np.int32)
