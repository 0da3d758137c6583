"""What a format's writer is given: all the rows of a data set, or its training or test rows."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from mldatagen.data.file_names import noise_suffix, safe_stem
from mldatagen.data.statistics import BlockCounts, StatisticsAccumulator, count_block
from mldatagen.generation.blocks import Block
from mldatagen.generation.blueprint import Blueprint
from mldatagen.generation.parameters import Parameters
from mldatagen.support.threads import map_in_order
from mldatagen.support.types import Booleans

Encoded = TypeVar("Encoded")


@dataclass(frozen=True)
class Subset:
    blueprint: Blueprint
    threads: int
    on_rows_done: Callable[[int], object]  # Progress callback, given the rows just finished.
    suffix: str = ""  # Such as "-train".
    mask: Booleans | None = None  # None selects all the rows.
    # If given, one for each copy; they receive the rows as these are generated.
    accumulators: list[StatisticsAccumulator] = field(default_factory=list)

    @property
    def parameters(self) -> Parameters:
        return self.blueprint.parameters

    @property
    def n_rows(self) -> int:
        return self.parameters.n_samples if self.mask is None else int(np.count_nonzero(self.mask))

    def titles(self, name: str) -> list[str]:
        """The name with the suffixes of each copy, the clean one first."""
        return [name + noise_suffix(level) + self.suffix for level in self.parameters.levels]

    @property
    def stems(self) -> list[str]:
        return self.titles(safe_stem(self.parameters.name))

    def encoded(
        self, encode: Callable[[Block], Encoded]
    ) -> closing[Generator[Encoded, None, None]]:
        """Generate the blocks and apply `encode` to them on threads; yield the results in order."""
        return closing(self._encode_blocks(encode))

    def _encode_blocks(self, encode: Callable[[Block], Encoded]) -> Generator[Encoded, None, None]:
        def work(rows: range) -> tuple[list[Encoded], list[BlockCounts]]:
            block = self.blueprint.block(rows)
            copies = block.labels.values() if self.accumulators else ()
            counts = [count_block(labels, block.labels[0]) for labels in copies]
            if self.mask is not None:
                kept = self.mask[rows.start : rows.stop]
                labels = {level: copy[kept] for level, copy in block.labels.items()}
                block = Block(block.features[kept], labels)
            return [encode(block)] if len(block.features) else [], counts

        blocks = self.blueprint.block_rows()
        with closing(map_in_order(work, blocks, self.threads)) as results:
            for rows, (encoded, counts) in zip(blocks, results, strict=True):
                yield from encoded
                for accumulator, its_counts in zip(self.accumulators, counts, strict=True):
                    accumulator.add(its_counts)
                self.on_rows_done(len(rows))
