"""The generator's parameters, their defaults and their rules, for every interface."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mldatagen import typed_values as typed
from mldatagen.problems import Problems, refusal
from mldatagen.synthesis.grid import UNIT, reaches_between
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES

MAX_RADIUS = 0.8
MAX_FEATURES_OF_A_KIND = 1_000_000
MAX_LABELS = 100_000
MAX_SAMPLES = 10**10
MAX_COORDINATES = 50_000_000
MAX_LABELS_WITH_TARGETS = 500
MAX_COORDINATES_WITH_TARGETS = 200_000
MAX_NOISE_LEVELS = 20
MAX_NAME_LENGTH = 100
MAX_SEED = 2**128 - 1

REQUIRED = ("strategy", "n_relevant", "n_labels", "n_samples")
TARGETS = ("cardinality", "mean_ir")
DEFAULTS: dict[str, Any] = {
    "n_irrelevant": 0,
    "n_redundant": 0,
    "noise": (0.05,),
    "max_radius": MAX_RADIUS,
    "name": "CD_Teste",
    "sampling": "paper",
}


@dataclass(frozen=True)
class Parameters:
    """Checked parameters with every default filled in. `read_parameters` makes them."""

    strategy: str
    n_relevant: int
    n_irrelevant: int
    n_redundant: int
    n_labels: int
    n_samples: int
    noise: tuple[float, ...]
    max_radius: float | None  # Both are None when targets decide the radii.
    min_radius: float | None
    name: str
    seed: int
    sampling: str
    cardinality: float | None
    mean_ir: float | None

    @property
    def n_features(self) -> int:
        return self.n_relevant + self.n_irrelevant + self.n_redundant

    @property
    def noisy_levels(self) -> tuple[float, ...]:
        """The levels that give a noisy copy."""
        return tuple(level for level in self.noise if level > 0)

    @property
    def levels(self) -> tuple[float, ...]:
        """One for each copy, the clean one first."""
        return (0.0, *self.noisy_levels)

    @property
    def feature_names(self) -> list[str]:
        kinds = (
            [""] * self.n_relevant
            + ["irrelevant_"] * self.n_irrelevant
            + ["redundant_"] * self.n_redundant
        )
        return [f"{kind}att{number}" for number, kind in enumerate(kinds, 1)]

    @property
    def label_names(self) -> list[str]:
        return [f"y{number}" for number in range(1, self.n_labels + 1)]

    def as_json(self) -> dict[str, Any]:
        """Keywords that give the same data again."""
        given = {name: value for name, value in vars(self).items() if value is not None}
        return {**given, "noise": list(self.noise)}


def default_min_radius(n_labels: int) -> float:
    return (n_labels / 10 + 1) / n_labels


def shown_min_radius(n_labels: int) -> float:
    """The default, rounded down to six decimals so that it can be typed back."""
    return math.floor(default_min_radius(n_labels) * UNIT + 1e-6) / UNIT


def draw_seed() -> int:
    # Twelve digits: short enough to type, and exact in JSON readers that use floats.
    return int.from_bytes(os.urandom(8)) % 10**12


def _read_noise(value: object) -> tuple[float, ...]:
    items = typed.read_list(value)
    if len(items) > MAX_NOISE_LEVELS:
        raise refusal("too_many_values", limit=MAX_NOISE_LEVELS)
    levels = sorted({typed.read_number(item) for item in items}) or [0.0]
    if levels[0] < 0 or levels[-1] > 1:
        raise refusal("noise_range", example=0.05)
    if any(0 < level < 1 / UNIT for level in levels):
        raise refusal("at_least", bound=1 / UNIT)
    return tuple(levels)


def _read_target(value: object) -> float:
    if (number := typed.read_number(value)) < 1:
        raise refusal("at_least", bound=1)
    return number


READERS: dict[str, Callable[[object], Any]] = {
    "strategy": lambda value: typed.read_choice(value, STRATEGIES),
    "n_relevant": lambda value: typed.count_between(value, 1, MAX_FEATURES_OF_A_KIND),
    "n_irrelevant": lambda value: typed.count_between(value, 0, MAX_FEATURES_OF_A_KIND),
    "n_redundant": lambda value: typed.count_between(value, 0, MAX_FEATURES_OF_A_KIND),
    "n_labels": lambda value: typed.count_between(value, 2, MAX_LABELS),
    "n_samples": lambda value: typed.count_between(value, 2, MAX_SAMPLES),
    "noise": _read_noise,
    "max_radius": lambda value: typed.positive_number(value, MAX_RADIUS),
    "min_radius": typed.positive_number,
    "name": lambda value: typed.read_line(value, MAX_NAME_LENGTH),
    "seed": lambda value: typed.count_between(value, 0, MAX_SEED),
    "sampling": lambda value: typed.read_choice(value, SAMPLINGS),
    "cardinality": _read_target,
    "mean_ir": _read_target,
}


def read_parameters(given: Mapping[str, object]) -> Parameters:
    """Check numbers or typed text against the rules, and raise every broken one together."""
    problems = Problems()
    values = typed.read_fields(given, READERS, DEFAULTS, problems, REQUIRED)
    _check_sizes(values, problems)
    if all(typed.is_blank(given.get(target)) for target in TARGETS):
        with problems.on("min_radius"):
            _settle_min_radius(values)
    else:
        _check_targets(values, problems)
        for bound in ("max_radius", "min_radius"):
            values[bound] = None
            if not typed.is_blank(given.get(bound)):
                problems.add("radius_with_target", bound)
    problems.raise_if_any()
    if values["seed"] is None:
        values["seed"] = draw_seed()
    return Parameters(**values)


def _check_sizes(values: dict[str, Any], problems: Problems) -> None:
    n_labels = values.get("n_labels", 0)
    if values.get("n_samples", math.inf) < n_labels:
        problems.add("fewer_samples_than_labels", "n_samples", bound=n_labels)
    if (coordinates := n_labels * values.get("n_relevant", 0)) > MAX_COORDINATES:
        problems.add("too_many_coordinates", "n_labels", value=coordinates, limit=MAX_COORDINATES)


def _check_targets(values: dict[str, Any], problems: Problems) -> None:
    if not (n_labels := values.get("n_labels")):
        return
    if (values.get("cardinality") or 0) > n_labels:
        problems.add("cardinality_out_of_reach", "cardinality", least=1, most=n_labels)
    coordinates = n_labels * values.get("n_relevant", 0)
    if n_labels > MAX_LABELS_WITH_TARGETS or coordinates > MAX_COORDINATES_WITH_TARGETS:
        limits = {"labels": MAX_LABELS_WITH_TARGETS, "coordinates": MAX_COORDINATES_WITH_TARGETS}
        problems.add("too_large_for_targets", "n_labels", **limits)


def _settle_min_radius(values: dict[str, Any]) -> None:
    """Fill in the default, and check the rules whose other fields are themselves sound."""
    if "min_radius" not in values:
        return
    minimum, maximum = values["min_radius"], values.get("max_radius")
    if n_labels := values.get("n_labels"):
        default, shown = default_min_radius(n_labels), shown_min_radius(n_labels)
        if minimum is None:
            minimum = values["min_radius"] = default
            if maximum and minimum >= maximum:
                raise refusal("default_min_radius_not_below_max", default=shown, bound=maximum)
        elif minimum > default and not math.isclose(minimum, default, rel_tol=1e-12):
            raise refusal("min_radius_above_default", bound=shown, n_labels=n_labels)
    if minimum and maximum:
        if minimum >= maximum:
            raise refusal("min_radius_not_below_max", bound=maximum)
        if not reaches_between(minimum, maximum):
            raise refusal("radius_bounds_too_close", gap=1 / UNIT)
