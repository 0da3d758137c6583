"""The irrelevant and the redundant features."""

import numpy as np

from mldatagen.generation.grid import UNIT, Coordinates
from mldatagen.generation.parameters import Parameters
from mldatagen.generation.strategies.hypercubes import sample_cube
from mldatagen.generation.streams import Purpose, Stream
from mldatagen.support.types import Integers


class FeatureColumns:
    def __init__(self, parameters: Parameters) -> None:
        self._n_irrelevant = parameters.n_irrelevant
        self._irrelevant_stream = Stream(parameters.seed, Purpose.IRRELEVANT)
        self.redundant_sources = _choose_sources(parameters)

    def complete(self, rows: range, relevant: Coordinates) -> Coordinates:
        """All the features of these rows, (n_features, len(rows)), from the relevant ones."""
        irrelevant = sample_cube(self._irrelevant_stream, rows, self._n_irrelevant, UNIT + 0.5)
        return np.concatenate([relevant, irrelevant, relevant[self.redundant_sources]])


def _choose_sources(parameters: Parameters) -> Integers:
    """The relevant column that each redundant one copies. None repeats until all are used."""
    rounds = -(-parameters.n_redundant // parameters.n_relevant)
    keys = Stream(parameters.seed, Purpose.REDUNDANT).rows(range(rounds), parameters.n_relevant)
    return np.argsort(keys, axis=1, kind="stable").ravel()[: parameters.n_redundant]
