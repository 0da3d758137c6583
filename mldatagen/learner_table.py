"""The learners' names, parameters and rules, for those who should not import scikit-learn."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from mldatagen import typed_values as typed
from mldatagen.language import translatable
from mldatagen.problems import Problems, excerpt, refusal

RULES: dict[str, Callable[[object], Any]] = {
    "k": lambda value: typed.count_between(value, 1, 1000),
    "smoothing": lambda value: typed.positive_number(value, 1000),
    "regularization": lambda value: typed.positive_number(value, 10**12),
    "gamma": lambda value: typed.positive_number(value, 10**12),
    "alpha": lambda value: typed.positive_number(value, 1000),
}
_KERNEL = {"regularization": 1, "gamma": 1}
# Beside the kernel matrix, a kernel learner needs room for a few blocks of it.
_SPARE_BYTES = 100 * 10**6


@dataclass(frozen=True)
class Entry:
    title: str
    description: str
    class_name: str
    defaults: Mapping[str, float]
    fixed: Mapping[str, str] = field(default_factory=dict)


LEARNERS = {
    "brknn": Entry(
        "BRkNN", translatable("The labels that most neighbours have."), "BRkNN", {"k": 11}
    ),
    "brknn-a": Entry(
        "BRkNN-a", translatable("The same, but never none."), "BRkNN", {"k": 11}, {"variant": "a"}
    ),
    "brknn-b": Entry(
        "BRkNN-b",
        translatable("As many labels as the neighbours have on average."),
        "BRkNN",
        {"k": 11},
        {"variant": "b"},
    ),
    "mlknn": Entry(
        "ML-kNN",
        translatable("Bayes' rule on the neighbours' labels."),
        "MLkNN",
        {"k": 10, "smoothing": 1},
    ),
    "kelm": Entry("KELM", translatable("Kernel extreme learning machine."), "KELM", _KERNEL),
    "mlcie": Entry(
        "MLCIE",
        translatable("KELM with wider margins."),
        "MLCIE",
        {"alpha": 2, "smoothing": 0.001, **_KERNEL},
    ),
    "prior": Entry("Prior", translatable("Ignores the features: the floor to beat."), "Prior", {}),
}
DEFAULT_LEARNER = "brknn-b"


@dataclass(frozen=True)
class LearnerChoice:
    name: str
    given: Mapping[str, float]

    def __str__(self) -> str:
        settings = ",".join(
            f"{key}={typed.plain_number(value)}" for key, value in self.given.items()
        )
        return f"{self.name}:{settings}" if settings else self.name


def read_learner(text: str) -> LearnerChoice:
    """From `mlknn`, or `mlknn:k=15,smoothing=0.5`."""
    name, _, settings = text.partition(":")
    name = typed.read_choice(name, LEARNERS)
    problems, given = Problems(), {}
    # A comma separates settings only before a name; elsewhere it is a decimal mark.
    for setting in filter(str.strip, re.split(r"[,;:\s](?=\s*[^\W\d])", settings)):
        key, _, value = (part.strip(" ,;") for part in setting.lower().partition("="))
        with problems.on(f"{name}.{excerpt(key)}"):
            given[key] = RULES[typed.read_choice(key, LEARNERS[name].defaults)](value)
    problems.raise_if_any()
    return LearnerChoice(name, given)


def check_neighbours(k: int, n_train: int, field_name: str = "k") -> None:
    if k >= n_train:
        raise refusal("too_few_neighbours", field_name, value=n_train)


def check_kernel_fits(n_train: int, memory: int) -> None:
    most_rows = math.isqrt(max(0, memory - _SPARE_BYTES) // 8)
    if n_train > most_rows:
        megabytes = {
            "needed": (8 * n_train**2 + _SPARE_BYTES) // 10**6,
            "available": memory // 10**6,
        }
        raise refusal("kernel_too_large", value=n_train, limit=most_rows, **megabytes)
