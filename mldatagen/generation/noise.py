"""Noisy copies of the labels."""

from mldatagen.generation.parameters import Parameters
from mldatagen.generation.streams import Purpose, Stream
from mldatagen.support.types import Booleans


class LabelNoise:
    def __init__(self, parameters: Parameters) -> None:
        self._levels = parameters.noisy_levels
        self._stream = Stream(parameters.seed, Purpose.NOISE)

    def noisy_copies(self, rows: range, clean: Booleans) -> dict[float, Booleans]:
        """All levels use the same draws, so a lower level's flips are among a higher one's."""
        if not self._levels:
            return {}
        draws = self._stream.rows(rows, clean.shape[1])
        return {level: clean ^ (draws <= round(level * 2**32) - 1) for level in self._levels}
