"""What an evaluation is to do, checked before any of it is done."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mldatagen import typed_values as typed
from mldatagen.evaluation.protocols import FIVE_BY_TWO, OWN_SPLIT, Protocol, read_protocol
from mldatagen.learner_table import DEFAULT_LEARNER, LearnerChoice, read_learner
from mldatagen.parameters import READERS
from mldatagen.problems import Problems, refusal

MAX_LEARNERS = 20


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

    def check_size(self, name: str, n_rows: int, n_train: int | None, memory: int) -> None:
        sizes = self.protocol_for(n_train).training_sizes(name, n_rows, n_train)
        for learner in self.learners:
            for size in sizes:
                learner.check_size(size, memory)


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
