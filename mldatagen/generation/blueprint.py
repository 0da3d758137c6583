"""A data set before its rows exist. Any block of rows can be computed from it, on any thread."""

from mldatagen.generation.blocks import Block, cut_into_blocks
from mldatagen.generation.features import FeatureColumns
from mldatagen.generation.noise import LabelNoise
from mldatagen.generation.parameters import Parameters
from mldatagen.generation.strategies import STRATEGIES
from mldatagen.support.types import Progress


class Blueprint:
    def __init__(self, parameters: Parameters, progress: Progress | None = None) -> None:
        """`progress` is called with no rows done, so that it can stop a long search for targets."""
        self.parameters = parameters
        self.model = STRATEGIES[parameters.strategy].build_model(parameters, progress)
        self.columns = FeatureColumns(parameters)
        self._noise = LabelNoise(parameters)

    def block_rows(self, rows: range | None = None) -> list[range]:
        """The given rows, or all of them, cut into blocks."""
        return cut_into_blocks(rows or range(self.parameters.n_samples), self.parameters.n_columns)

    def block(self, rows: range) -> Block:
        relevant, labels = self.model.draw(rows)
        copies = {0.0: labels, **self._noise.noisy_copies(rows, labels)}
        return Block(self.columns.complete(rows, relevant).T, copies)
