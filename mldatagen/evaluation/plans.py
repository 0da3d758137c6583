"""What an evaluation is to do, checked before any of it is done."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mldatagen import typed_values as typed
from mldatagen.datasets import Dataset
from mldatagen.evaluation.protocols import FIVE_BY_TWO, OWN_SPLIT, Protocol, read_protocol
from mldatagen.learner_table import (
    DEFAULT_LEARNER,
    LEARNERS,
    LearnerChoice,
    check_kernel_fits,
    check_neighbours,
    read_learner,
)
from mldatagen.output import Output
from mldatagen.parameters import READERS, Parameters
from mldatagen.problems import Problems, refusal

MAX_LEARNERS = 20


@dataclass(frozen=True)
class Size:
    name: str
    n_rows: int
    width: int  # Columns, once each category has one of its own.
    n_labels: int
    n_copies: int
    n_train: int | None = None

    @classmethod
    def planned(cls, data: Parameters, output: Output) -> "Size":
        n_train = round(data.n_samples * (1 - output.test_size)) if output.test_size else None
        n_copies = len(data.levels)
        return cls(data.name, data.n_samples, data.n_features, data.n_labels, n_copies, n_train)

    @classmethod
    def of(cls, data: Dataset) -> "Size":
        width = data.X.shape[1] + sum(
            len(values) for values in data.nominal.values() if len(values) > 2
        )
        return cls(
            data.name, len(data.X), width, data.Y.shape[1], 1 + len(data.noisy), data.n_train
        )


@dataclass(frozen=True)
class Plan:
    learners: tuple[LearnerChoice, ...]
    protocol: Protocol | None  # None takes a data set's own split if it has one, else 5x2.
    seed: int
    truth: bool

    def as_json(self) -> dict[str, Any]:
        protocol = None if self.protocol is None else str(self.protocol)
        return {**vars(self), "learners": list(map(str, self.learners)), "protocol": protocol}

    def protocol_for(self, n_train: int | None) -> Protocol:
        return self.protocol or (OWN_SPLIT if n_train else FIVE_BY_TWO)

    def checked_seconds(self, size: Size, memory: int) -> float:
        """Refuse what cannot run on data of this size, and estimate the rest, on one core."""
        protocol = self.protocol_for(size.n_train)
        fewest, most = protocol.training_sizes(size.name, size.n_rows, size.n_train)
        one_split = 0.0
        for learner in self.learners:
            values = {**LEARNERS[learner.name].defaults, **learner.given}
            one_split += 0.002 + 2e-8 * size.n_rows * (size.width + size.n_labels)
            if "k" in values:
                check_neighbours(int(values["k"]), fewest, f"{learner.name}.k")
                by_pair = 1e-9 + 2e-11 * size.width
                one_split += size.n_rows * (most * by_pair + 2e-9 * values["k"] * (size.width + 50))
            if "gamma" in values:
                check_kernel_fits(most, memory)
                one_split += most * size.n_rows * (5e-9 + 5e-11 * size.width) + 1e-11 * most**3
        return one_split * len(protocol) * size.n_copies


def _read_learners(given: object, problems: Problems) -> tuple[LearnerChoice, ...]:
    texts = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    if not texts:
        raise refusal("required")
    if len(texts) > MAX_LEARNERS:
        raise refusal("too_many_values", limit=MAX_LEARNERS)
    chosen = {}
    for text in texts:
        with problems.on("learners"):
            learner = read_learner(str(text))
            chosen[str(learner)] = learner
    return tuple(chosen.values())


def read_plan(given: Mapping[str, object]) -> Plan:
    problems = Problems()
    readers: dict[str, Any] = {
        "learners": lambda value: _read_learners(value, problems),
        "protocol": read_protocol,
        "seed": READERS["seed"],
        "truth": typed.read_switch,
    }
    defaults = {"learners": (read_learner(DEFAULT_LEARNER),), "seed": 0, "truth": False}
    values = typed.read_fields(given, readers, defaults, problems)
    problems.raise_if_any()
    return Plan(**values)
