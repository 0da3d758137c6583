"""A learner chosen by name, with any parameters, as in `mlknn:k=15`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from mldatagen.data.size import DataSize
from mldatagen.evaluation.memory import data_bytes
from mldatagen.inputs import typed_values as typed
from mldatagen.inputs.typed_values import as_typed
from mldatagen.learners import LEARNERS
from mldatagen.learners.base import Learner
from mldatagen.messages.problems import InputError, Problems, excerpt


@dataclass(frozen=True)
class LearnerChoice:
    name: str
    settings: Mapping[str, Any]

    def __str__(self) -> str:
        settings = ",".join(f"{key}={as_typed(value)}" for key, value in self.settings.items())
        return f"{self.name}:{settings}" if settings else self.name

    def build(self) -> Learner:
        return LEARNERS[self.name].build(**self.settings)

    def check(self, size: DataSize, min_train_rows: int, max_train_rows: int, memory: int) -> None:
        learner = self.build()
        try:
            learner.check_train_rows(min_train_rows)
        except InputError as error:
            named = (replace(each, field=f"{self.name}.{each.field}") for each in error.problems)
            raise InputError(*named) from None
        held = data_bytes(size, max_train_rows) + learner.estimate_working_bytes(
            size, max_train_rows
        )
        learner.check_memory(max_train_rows, memory, held // max_train_rows)


def read_learner(text: str) -> LearnerChoice:
    """Read `mlknn`, or `mlknn:k=15,smoothing=0.5`."""
    name, _, rest = text.partition(":")
    name = typed.read_choice(name, LEARNERS)
    problems, settings, fields = Problems(), {}, LEARNERS[name].fields
    # A comma separates settings only before a name; elsewhere it is a decimal mark.
    for setting in filter(str.strip, re.split(r"[,;:\s](?=\s*[^\W\d])", rest)):
        key, _, value = (part.strip(" ,;") for part in setting.lower().partition("="))
        with problems.on(f"{name}.{excerpt(key)}"):
            settings[key] = fields[typed.read_choice(key, fields)].rule.read(value)
    problems.raise_if_any()
    return LearnerChoice(name, settings)
