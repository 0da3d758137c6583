"""What a format's `write` is given: some rows of a data set, to write once for each copy."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from mldatagen.formats import names
from mldatagen.parallel import map_in_order
from mldatagen.parameters import Parameters
from mldatagen.statistics import Digest, Totals, digest
from mldatagen.synthesis.blueprint import Block, Blueprint
from mldatagen.synthesis.grid import Flags

Encoded = TypeVar("Encoded")


@dataclass(frozen=True)
class Part:
    blueprint: Blueprint
    threads: int
    advance: Callable[[int], object]  # Hears how many more of the data set's rows are done.
    suffix: str = ""  # Such as "-train".
    chosen: Flags | None = None  # None is all the rows.
    totals: list[Totals] = field(default_factory=list)  # If given, filled on the way.

    @property
    def parameters(self) -> Parameters:
        return self.blueprint.parameters

    @property
    def n_rows(self) -> int:
        return (
            self.parameters.n_samples if self.chosen is None else int(np.count_nonzero(self.chosen))
        )

    def titles(self, base: str) -> list[str]:
        """For each copy, the clean one first."""
        return [base + names.noise_suffix(level) + self.suffix for level in self.blueprint.levels]

    @property
    def stems(self) -> list[str]:
        return self.titles(names.safe_stem(self.parameters.name))

    def encoded(
        self, encode: Callable[[Block], Encoded]
    ) -> closing[Generator[Encoded, None, None]]:
        """`encode` of each block, run on threads, in order."""
        return closing(self._encode_blocks(encode))

    def _encode_blocks(self, encode: Callable[[Block], Encoded]) -> Generator[Encoded, None, None]:
        def work(rows: range) -> tuple[list[Encoded], list[Digest]]:
            block = self.blueprint.block(rows)
            copies = block.labels.values() if self.totals else ()
            digests = [digest(labels, block.labels[0]) for labels in copies]
            if self.chosen is not None:
                kept = self.chosen[rows.start : rows.stop]
                labels = {level: copy[kept] for level, copy in block.labels.items()}
                block = Block(block.features[kept], labels)
            return [encode(block)] if len(block.features) else [], digests

        blocks = self.blueprint.block_rows()
        with closing(map_in_order(work, blocks, self.threads)) as results:
            for rows, (encoded, digests) in zip(blocks, results, strict=True):
                yield from encoded
                for totals, more in zip(self.totals, digests, strict=True):
                    totals.add(more)
                self.advance(len(rows))
