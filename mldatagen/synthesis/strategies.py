"""The table of strategies, which the form, the command line and the tests all read."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from mldatagen.language import translatable
from mldatagen.synthesis import hypercubes, hyperspheres
from mldatagen.synthesis.grid import Coordinates, Flags, Floats, Integers
from mldatagen.synthesis.streams import Stream

# Points and centres are columns: (dimensions, count), in millionths.
# A sampler gives one offset for each row, within its radius and truncated toward zero.
Sampler = Callable[[Stream, range, int, Floats | float], Coordinates]
# From centres and reaches, a function from points to labels of shape (count, n_labels).
Labeller = Callable[[Coordinates, Integers], Callable[[Coordinates], Flags]]

SAMPLINGS = {
    "paper": translatable("As in the report"),
    "uniform": translatable("Uniform inside the shape"),
}


@dataclass(frozen=True)
class Strategy:
    title: str
    tool: str
    size_name: str
    rounded: bool
    samplers: Mapping[str, Sampler]
    labeller: Labeller


STRATEGIES = {
    "hyperspheres": Strategy(
        title=translatable("Hyperspheres"),
        tool="Hiperesferas",
        size_name=translatable("Radius"),
        rounded=True,
        samplers={"paper": hyperspheres.sample_as_paper, "uniform": hyperspheres.sample_uniformly},
        labeller=hyperspheres.labeller,
    ),
    "hypercubes": Strategy(
        title=translatable("Hypercubes"),
        tool="Hipercubos",
        size_name=translatable("Half-edge"),
        rounded=False,
        samplers=dict.fromkeys(SAMPLINGS, hypercubes.sample),
        labeller=hypercubes.labeller,
    ),
}
