"""What makes one kind of shape differ from another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mldatagen.generation.grid import Coordinates
from mldatagen.generation.streams import Stream
from mldatagen.messages.language import translatable
from mldatagen.support.types import Booleans, Floats, Integers

# Points and centres are the columns of a (dimensions, count) matrix, in millionths.
# A sampler gives one offset from the centre for each row, within its radius and truncated.
Sampler = Callable[[Stream, range, int, Floats | float], Coordinates]
# From centres and grid radii, a labeller makes a function from points to their labels.
Labeller = Callable[[Coordinates, Integers], Callable[[Coordinates], Booleans]]

SAMPLINGS = {
    "paper": translatable("As in the report"),
    "uniform": translatable("Uniform inside the shape"),
}


@dataclass(frozen=True)
class Geometry:
    samplers: Mapping[str, Sampler]  # One for each of `SAMPLINGS`.
    labeller: Labeller
    is_round: bool  # Whether its outline in a figure is a circle or a square.
