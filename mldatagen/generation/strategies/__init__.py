"""The table of strategies, which the form, the command line and the API all read."""

from mldatagen.generation.strategies.hypercubes import HYPERCUBES
from mldatagen.generation.strategies.hyperspheres import HYPERSPHERES
from mldatagen.generation.strategy import Strategy

STRATEGIES: dict[str, Strategy] = {
    "hyperspheres": HYPERSPHERES,
    "hypercubes": HYPERCUBES,
}
