"""How rows are split into training and test rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mldatagen.problems import excerpt, refusal
from mldatagen.synthesis.grid import Integers
from mldatagen.synthesis.streams import Purpose, Stream
from mldatagen.typed_values import count_between

MAX_FOLDS = MAX_REPETITIONS = 100


@dataclass(frozen=True)
class Protocol:
    """Repeated k-fold cross-validation or, with one fold, the data's own split."""

    repetitions: int
    folds: int

    def __str__(self) -> str:
        if self == OWN_SPLIT:
            return "split"
        return f"{self.repetitions}x{self.folds}" if self.repetitions > 1 else f"{self.folds}-fold"

    def __len__(self) -> int:
        return self.repetitions * self.folds

    def training_sizes(self, name: str, n_rows: int, n_train: int | None) -> tuple[int, int]:
        """The fewest and the most training rows of any split."""
        if self == OWN_SPLIT:
            if n_train is None:
                raise refusal("no_split", "protocol", name=excerpt(name))
            return n_train, n_train
        if n_rows < self.folds:
            raise refusal(
                "too_few_rows", "protocol", name=excerpt(name), value=n_rows, folds=self.folds
            )
        return n_rows + -n_rows // self.folds, n_rows - n_rows // self.folds

    def splits(
        self, n_rows: int, n_train: int | None, seed: int
    ) -> Iterator[tuple[Integers, Integers]]:
        rows = np.arange(n_rows)
        if self == OWN_SPLIT:
            yield rows[:n_train], rows[n_train:]
            return
        for repetition in range(self.repetitions):
            keys = Stream(seed, Purpose.FOLDS).rows(range(repetition, repetition + 1), n_rows)
            fold_of = np.argsort(keys.ravel(), kind="stable") % self.folds
            for fold in range(self.folds):
                yield rows[fold_of != fold], rows[fold_of == fold]


OWN_SPLIT = Protocol(1, 1)
FIVE_BY_TWO = Protocol(5, 2)


def read_protocol(value: object) -> Protocol:
    """From `5x2`, `10-fold`, `10` or `split`."""
    text = re.sub(r"\s", "", str(value).lower())
    if text == "split":
        return OWN_SPLIT
    found = re.fullmatch(r"(?:(\d+)[x×*])?(\d+)(?:-?(?:folds?|cv))?", text)
    if not found:
        raise refusal("not_a_protocol", value=excerpt(value))
    return Protocol(
        count_between(found[1] or 1, 1, MAX_REPETITIONS), count_between(found[2], 2, MAX_FOLDS)
    )
