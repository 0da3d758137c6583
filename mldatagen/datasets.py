"""A labelled data set in memory, wherever it came from."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mldatagen.problems import Problem, refusal
from mldatagen.statistics import Statistics, describe_labels
from mldatagen.synthesis.grid import Floats

if TYPE_CHECKING:
    import pandas

Labels = NDArray[np.int8]


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """Features and labels.

    X: (n_samples, n_features). A missing value is NaN, and a nominal one its place in `nominal`.
    Y: (n_samples, n_labels); 1 where the label is present.
    nominal: for each nominal column, its values.
    noisy: for generated data, a copy of Y with flipped labels for each noise level above 0.
    n_train: if the data came split, its first n_train rows are for training.
    notes: what a reader decided that the user should know.
    """

    name: str
    X: Floats = field(repr=False)
    Y: Labels = field(repr=False)
    feature_names: list[str] = field(repr=False)
    label_names: list[str] = field(repr=False)
    nominal: dict[int, list[str]] = field(default_factory=dict, repr=False)
    noisy: dict[float, Labels] = field(default_factory=dict, repr=False)
    n_train: int | None = field(default=None, repr=False)
    notes: list[Problem] = field(default_factory=list, repr=False)

    @cached_property
    def statistics(self) -> dict[float, Statistics]:
        """For each noise level; those of the clean labels are at 0."""
        return {
            level: describe_labels(labels != 0, self.Y != 0, level)
            for level, labels in {0.0: self.Y, **self.noisy}.items()
        }

    @cached_property
    def missing_values(self) -> int:
        return int(np.count_nonzero(np.isnan(self.X)))

    def to_frame(self, noise: float = 0) -> "pandas.DataFrame":
        """Features, then labels, in named columns; with `noise`, that noisy copy's labels."""
        import pandas

        if noise and noise not in self.noisy:
            levels = ", ".join(map(str, [0, *self.noisy]))
            raise refusal("not_a_choice", "noise", value=noise, choices=levels)
        features = pandas.DataFrame(self.X, columns=self.feature_names)
        for column, values in self.nominal.items():
            codes = np.nan_to_num(self.X[:, column], nan=-1).astype(int)
            features.isetitem(column, pandas.Categorical.from_codes(codes, values))
        labels = pandas.DataFrame(self.noisy[noise] if noise else self.Y, columns=self.label_names)
        return pandas.concat([features, labels], axis=1)

    def sizes(self) -> dict[str, Any]:
        return {
            "n_samples": len(self.X),
            "n_features": self.X.shape[1],
            "n_labels": self.Y.shape[1],
            "n_nominal": len(self.nominal),
            "n_train": self.n_train,
            "missing_values": self.missing_values,
        }

    def remarks(self) -> list[Problem]:
        missing = [Problem("", "missing_values", {"count": self.missing_values})]
        return self.notes + (missing if self.missing_values else [])
