"""What the learners share that look at a row's nearest neighbours."""

from typing import ClassVar

from mldatagen.data.size import DataSize
from mldatagen.inputs.fields import Field, Fields
from mldatagen.inputs.rules import Count
from mldatagen.learners.base import Learner
from mldatagen.learners.neighbours import search_bytes
from mldatagen.messages.language import translatable
from mldatagen.messages.problems import input_error


class NeighbourLearner(Learner):
    fields: ClassVar[Fields] = {"k": Field(Count(1, 1000), translatable("Neighbours (k)"))}
    k: int

    def check_train_rows(self, n_train: int) -> None:
        if self.k >= n_train:
            raise input_error("too_few_neighbours", "k", value=n_train)

    def estimate_seconds(self, size: DataSize, n_train: int) -> float:
        per_pair = 1e-9 + self._seconds_per_product(size, n_train, 2e-11)
        per_row = n_train * per_pair + 2e-9 * self.k * (size.values_per_row + 50)
        votes = 4e-10 * self.k * size.n_labels
        return super().estimate_seconds(size, n_train) + size.n_rows * (per_row + votes)

    def estimate_bytes(self, n_train: int) -> int:
        return search_bytes(n_train)

    def estimate_working_bytes(self, size: DataSize, n_train: int) -> int:
        return 8 * (self.k + 10) * size.n_rows  # Each row's neighbours, and the index.
