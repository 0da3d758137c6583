"""How rows are split into training and test rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from mldatagen.data.size import DataSize
from mldatagen.generation.streams import Purpose, Stream
from mldatagen.inputs.rules import Count, Rule
from mldatagen.messages.problems import excerpt, input_error
from mldatagen.support.types import Integers, Json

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

    def train_rows(self, size: DataSize) -> tuple[int, int]:
        """The smallest and the largest number of training rows in any split."""
        name, n_rows, n_train = size.name, size.n_rows, size.n_train
        if self == OWN_SPLIT:
            if n_train is None:
                raise input_error("no_split", "protocol", name=excerpt(name))
            return n_train, n_train
        if n_rows < self.folds:
            raise input_error(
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


class ProtocolRule(Rule):
    placeholder = "5x2|10-fold|split"

    def read(self, value: object) -> Protocol:
        text = re.sub(r"\s", "", str(value).lower())
        if text == "split":
            return OWN_SPLIT
        match = re.fullmatch(r"(?:(\d+)[x×*])?(\d+)(?:-?(?:folds?|cv))?", text)
        if not match:
            raise input_error("not_a_protocol", value=excerpt(value))
        repetitions = Count(1, MAX_REPETITIONS).read(match[1] or 1)
        return Protocol(repetitions, Count(2, MAX_FOLDS).read(match[2]))

    def schema(self) -> Json:
        return {"type": "string", "examples": ["5x2", "10-fold", "split"]}
