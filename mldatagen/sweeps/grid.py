"""A sweep's parameters, and the data sets that they stand for."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from mldatagen import typed_values as typed
from mldatagen.evaluation.measures import MEASURES
from mldatagen.evaluation.plans import Plan, read_plan
from mldatagen.formats import names
from mldatagen.output import Output, read_request
from mldatagen.parameters import READERS, Parameters, draw_seed
from mldatagen.problems import InputError, Problem, Problems, refusal
from mldatagen.synthesis.streams import Purpose, Stream

MAX_SETS = 50_000
DEFAULT_MEASURE = "micro_f_measure"

# The parameters that take a list, and how to read one. Noise levels are copies within each set.
LISTS: dict[str, Callable[[object], list[Any]]] = {
    "strategy": typed.read_words,
    **dict.fromkeys(
        ["n_relevant", "n_irrelevant", "n_redundant", "n_labels", "n_samples"],
        typed.read_count_list,
    ),
    **dict.fromkeys(["max_radius", "min_radius", "cardinality", "mean_ir"], typed.read_list),
    "sampling": typed.read_words,
}
OWN_READERS: dict[str, Callable[[object], Any]] = {
    "repetitions": lambda value: typed.count_between(value, 1, MAX_SETS),
    "measure": lambda value: typed.read_choice(value, MEASURES),
    "seed": READERS["seed"],
}
PLAN_KEYS = ("learners", "protocol", "truth")


@dataclass(frozen=True)
class Member:
    """One data set of a sweep."""

    number: int  # From 1, as is the repetition.
    repetition: int
    parameters: Parameters

    @property
    def file_name(self) -> str:
        return f"{self.number:04}_{names.archive_name(self.parameters)}"


@dataclass(frozen=True)
class Sweep:
    lists: dict[str, list[Any]]
    combinations: list[Parameters]  # Their seeds are the sweep's own.
    output: Output
    repetitions: int
    plan: Plan | None
    measure: str

    def __len__(self) -> int:
        return len(self.combinations) * self.repetitions

    @property
    def swept(self) -> list[str]:
        return [name for name, values in self.lists.items() if len(values) > 1]

    def member(self, index: int) -> Member:
        """A repetition has one seed for all combinations, so that they compare in pairs."""
        combination, repetition = divmod(index, self.repetitions)
        parameters = self.combinations[combination]
        draws = Stream(parameters.seed, Purpose.SWEEP).rows(range(repetition, repetition + 1), 2)
        seed = int.from_bytes(draws.tobytes(), "little") % 10**12
        return Member(index + 1, repetition + 1, replace(parameters, seed=seed))

    def as_json(self) -> dict[str, Any]:
        """Keywords that give the same sweep again."""
        first = self.combinations[0]
        shared = {"noise": list(first.noise), "name": first.name, "seed": first.seed}
        given = self.lists | shared | self.output.as_json() | {"repetitions": self.repetitions}
        if self.plan:
            given |= {key: self.plan.as_json()[key] for key in PLAN_KEYS} | {
                "measure": self.measure
            }
        return given


def read_sweep(given: Mapping[str, object], most_sets: int = MAX_SETS) -> Sweep:
    problems, rest = Problems(), {k: v for k, v in given.items() if not typed.is_blank(v)}
    own_given = {name: rest.pop(name, None) for name in OWN_READERS}
    defaults: dict[str, Any] = {"repetitions": 1, "measure": DEFAULT_MEASURE, "seed": draw_seed()}
    own = defaults | typed.read_fields(own_given, OWN_READERS, defaults, problems)
    plan_given, plan = {key: rest.pop(key, None) for key in PLAN_KEYS}, None
    if plan_given["learners"]:
        with problems.on():
            plan = read_plan(plan_given)
    else:
        problems += (Problem(key, "needs_learner", {}) for key in PLAN_KEYS if plan_given[key])

    lists: dict[str, list[Any]] = {}
    for name in (name for name in LISTS if name in rest):
        with problems.on(name):
            lists[name] = list(dict.fromkeys(map(READERS[name], LISTS[name](rest.pop(name)))))
            if not lists[name]:
                del lists[name]
                raise refusal("required")
    if (n_sets := own["repetitions"] * math.prod(map(len, lists.values()))) > most_sets:
        raise InputError(
            *problems, *refusal("too_many_sets", value=n_sets, limit=most_sets).problems
        )

    requests = []
    for values in product(*lists.values()):
        try:
            requests.append(
                read_request(rest | dict(zip(lists, values, strict=True)) | {"seed": own["seed"]})
            )
        except InputError as error:
            reported = {problem.field for problem in problems}
            problems.extend(each for each in error.problems if each.field not in reported)
    problems.raise_if_any()
    combinations = [parameters for parameters, _ in requests]
    return Sweep(lists, combinations, requests[0][1], own["repetitions"], plan, own["measure"])
