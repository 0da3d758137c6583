"""What to say when the targets are not met. Every value that is named has been tried."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from mldatagen.generation.targets.balancing import Profile, Targets, rebalance
from mldatagen.generation.targets.layouts import Layout
from mldatagen.messages.problems import InputError, input_error

# Each try costs a short search, so there are few.
_HALVINGS, _RESULTS_TRIED = 4, 3
_RETREATS = (0.15, 0.5, 1)  # How far a try moves from the nearest result toward the usual profile.
_FIRST_GROUPED = 1000


@dataclass(frozen=True)
class FailedSearch:
    """Its profiles and `aimed` are of the labelled rows; `asked` and `can_meet` are of all rows."""

    asked: Targets
    aimed: Targets
    usual: Profile
    labelled_share: float
    min_share: float
    layouts: Sequence[Layout]
    achieved: Sequence[Profile]
    can_meet: Callable[[Targets], bool]
    on_step: Callable[[], None]

    def refusal(self) -> InputError:
        return (
            self._mean_ir_range()
            or self._cardinality_range()
            or self._nearby_pair()
            or input_error("targets_not_met")
        )

    def _reached(self, targets: Targets) -> list[Profile]:
        """The profiles that the pilot samples predict on the way to these targets."""
        profiles: list[Profile] = []
        for layout in self.layouts:
            self.on_step()
            steps = rebalance(layout.overlaps, layout.shares, targets, self.min_share)
            profiles += (achieved for achieved, _ in steps)
        return profiles

    def _mean_ir_range(self) -> InputError | None:
        if not self.aimed.mean_ir:
            return None
        ratios = [
            each.mean_ir
            for extreme in (1, 1e12)
            for each in self._reached(replace(self.aimed, mean_ir=extreme))
            if replace(self.aimed, mean_ir=None).scaled_error(each) < 0.5
        ]
        if not ratios or min(ratios) <= self.aimed.mean_ir <= max(ratios):
            return None
        return self._tried_range("mean_ir", min(ratios), max(ratios))

    def _cardinality_range(self) -> InputError | None:
        if not self.aimed.cardinality:
            return None
        n_labels = len(self.layouts[0].shares)
        most = max(each.cardinality for each in self._reached(Targets(n_labels, None)))
        if self.aimed.cardinality <= most:
            return None
        return self._tried_range("cardinality", self.labelled_share, most * self.labelled_share)

    def _tried_range(self, field: str, low: float, high: float) -> InputError | None:
        most = self._tried_bound(field, high, low)
        if most and (least := self._tried_bound(field, low, most)) and least < most:
            return input_error(f"{field}_out_of_reach", field, **_typable(least=least, most=most))
        return None

    def _tried_bound(self, field: str, predicted: float, other_end: float) -> float | None:
        """The predicted bound if it is met, or else the nearest that bisection finds to be."""
        bound, failed, met, fraction = None, 0.0, 1.0, 0.0
        for _ in range(1 + _HALVINGS):
            value = _toward(predicted, other_end, fraction)
            if self.can_meet(replace(self.asked, **{field: value})):
                bound, met = value, fraction
            else:
                failed = fraction
            if met == 0:
                break
            fraction = (failed + met) / 2
        return bound

    def _nearby_pair(self) -> InputError | None:
        def moved(start: Profile, retreat: float) -> Targets:
            share, usual = self.labelled_share, self.usual
            return Targets(
                _toward(start.cardinality * share, usual.cardinality * share, retreat),
                _toward(start.mean_ir, usual.mean_ir, retreat),
            )

        results = sorted(self.achieved or self._reached(self.aimed), key=self.aimed.scaled_error)
        pairs = list(dict.fromkeys(moved(each, 0) for each in results))[:_RESULTS_TRIED]
        pairs += (moved(results[0], retreat) for retreat in _RETREATS)
        met = next(filter(self.can_meet, pairs), None)
        return input_error("targets_too_fine", **_typable(**vars(met))) if met else None


def _toward(start: float, end: float, fraction: float) -> float:
    """A value between the two on a logarithmic scale, rounded as a message shows it."""
    value = start * math.pow(end / start, fraction)
    return round(value, 2 if value < _FIRST_GROUPED else 0)


def _typable(**values: float) -> dict[str, float | str]:
    """A message would group a large number's thousands, which no field accepts."""
    return {
        name: f"{each:.0f}" if each >= _FIRST_GROUPED else each for name, each in values.items()
    }
