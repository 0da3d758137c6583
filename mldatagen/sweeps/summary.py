"""A sweep's index, its tidy table of results, and the curves of its plot."""

from collections import defaultdict
from typing import Any

import numpy as np

from mldatagen.evaluation.measures import MEASURES
from mldatagen.evaluation.scores import Score
from mldatagen.generation.parameters import PARAMETER_FIELDS
from mldatagen.inputs.rules import Choice
from mldatagen.inputs.typed_values import as_typed
from mldatagen.messages.language import Language
from mldatagen.plots.curves import MAX_CURVES, curves_plot
from mldatagen.support.csv_text import csv_text
from mldatagen.support.types import Json
from mldatagen.sweeps.grid import Sweep, SweepSet

INDEX, RESULTS, PLOT = "index.csv", "results.csv", "plot.svg"
_STATISTICS = ("cardinality", "density", "distinct_label_sets", "mean_ir", "scumble")
_SCORE_COLUMNS = ("learner", "train_noise", "test_noise", "measure", "mean", "std")


def achieved_statistics(manifest: Json) -> dict[str, float]:
    return {f"achieved_{name}": manifest["statistics"][0][name] for name in _STATISTICS}


class Summary:
    def __init__(self, sweep: Sweep) -> None:
        self._sweep = sweep
        self.index: list[dict[str, Any]] = []
        self._results = [csv_text([["set", "repetition", *sweep.swept, *_SCORE_COLUMNS]])]
        # By curve, place on the x axis and measure: each repetition's mean.
        self._means: dict[tuple[Any, ...], dict[Any, dict[str, list[float]]]] = {}
        lengths = {name: len(sweep.lists[name]) for name in sweep.swept}
        if len(levels := sweep.combinations[0].noisy_levels) > 1 or not lengths:
            lengths["noise"] = 1 + len(levels)
        # The x axis is the longest list and, on a tie, a numeric one.
        self._against = max(
            lengths,
            key=lambda name: (lengths[name], not isinstance(PARAMETER_FIELDS[name].rule, Choice)),
        )

    def add(self, data_set: SweepSet, statistics: dict[str, float], scores: list[Score]) -> None:
        parameters = data_set.parameters.as_json() | {"noise": as_typed(data_set.parameters.noise)}
        place = {
            "set": data_set.number,
            "repetition": data_set.repetition,
            "file": data_set.file_name,
        }
        self.index.append(place | parameters | statistics)
        swept = {name: parameters[name] for name in self._sweep.swept}
        start = [data_set.number, data_set.repetition, *swept.values()]
        self._results.append(csv_text([*start, *map(vars(s).get, _SCORE_COLUMNS)] for s in scores))
        for score in scores:
            self._plot(score, swept | {"noise": score.train_noise})

    def _plot(self, score: Score, values: dict[str, Any]) -> None:
        x, against_clean = values.pop(self._against), score.train_noise != score.test_noise
        curve = self._means.setdefault((score.learner, against_clean, *values.items()), {})
        curve.setdefault(x, defaultdict(list))[score.measure].append(score.mean)

    def curves(self) -> dict[str, Any]:
        """As JSON, for `curves_plot`: points of x, mean and deviation over the repetitions."""

        def point(x: object, means: list[float]) -> list[Any]:
            return [x, float(np.mean(means)), float(np.std(means, ddof=int(len(means) > 1)))]

        shown = list(self._means.items())[:MAX_CURVES]
        return {
            "against": self._against,
            "names": [key for key, _ in shown],
            "left_out": len(self._means) - len(shown),
            "points": {
                measure: [[point(x, at[measure]) for x, at in curve.items()] for _, curve in shown]
                for measure in MEASURES
            },
        }

    def documents(self, language: Language) -> dict[str, str]:
        found = {INDEX: csv_text([self.index[0], *(row.values() for row in self.index)])}
        if self._sweep.plan:
            found[RESULTS] = "".join(self._results)
            found[PLOT] = curves_plot(self.curves(), self._sweep.measure, language)
        return found
