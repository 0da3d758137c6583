"""What to say when the targets are not met. Every value that is named has been tried."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from mldatagen.generation.targets.balancing import Profile, Targets, rebalance
from mldatagen.generation.targets.layouts import Layout
from mldatagen.messages.problems import InputError, input_error

# How far each try moves from a predicted value toward an easier one.
_RETREATS_FROM_BOUND, _RETREATS_FROM_NEAREST = (0, 0.1, 0.4), (0, 0.03, 0.15, 0.5)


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
        def first_met(start: float, end: float) -> float | None:
            values = dict.fromkeys(_toward(start, end, each) for each in _RETREATS_FROM_BOUND)
            met = (each for each in values if self.can_meet(replace(self.asked, **{field: each})))
            return next(met, None)

        if (most := first_met(high, low)) and (least := first_met(low, most)) and least < most:
            return input_error(f"{field}_out_of_reach", field, least=least, most=most)
        return None

    def _nearby_pair(self) -> InputError | None:
        nearest = min(self.achieved or self._reached(self.aimed), key=self.aimed.scaled_error)
        share = self.labelled_share
        for retreat in _RETREATS_FROM_NEAREST:
            pair = Targets(
                _toward(nearest.cardinality * share, self.usual.cardinality * share, retreat),
                _toward(nearest.mean_ir, self.usual.mean_ir, retreat),
            )
            if self.can_meet(pair):
                return input_error("targets_too_fine", **vars(pair))
        return None


def _toward(start: float, end: float, fraction: float) -> float:
    """A value between the two on a logarithmic scale, rounded as a message shows it."""
    value = start * math.pow(end / start, fraction)
    # Typed back, "1.234" and "1,234" could each mean two numbers, so neither form is given.
    return round(value, 2) if value < 999 else math.floor(value) + 0.5
