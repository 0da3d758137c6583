"""A measure against a swept parameter, with bars of one standard deviation."""

from typing import Any

from mldatagen.data.statistics import copy_title
from mldatagen.evaluation.measures import MEASURES
from mldatagen.evaluation.naming import learner_title
from mldatagen.generation.parameters import PARAMETER_FIELDS
from mldatagen.messages.language import Language
from mldatagen.plots.axes import Axes
from mldatagen.plots.svg import colour

MAX_CURVES = 10
_MIN_TICK_GAP = 0.07


def _places(values: list[Any]) -> list[float]:
    """From 0 to 1: to scale, unless they are words or would crowd together."""
    if len(values) == 1:
        return [0.5]
    if not isinstance(values[0], str) and not 0 < 20 * values[0] < values[-1]:
        return [(value - values[0]) / (values[-1] - values[0]) for value in values]
    return [index / (len(values) - 1) for index in range(len(values))]


def _curve_title(key: list[Any], language: Language) -> str:
    learner, against_clean, *settings = key
    words = [learner_title(learner, language)]
    for name, value in settings:
        if name == "noise":
            words.append(copy_title(value, language))
        else:
            field = PARAMETER_FIELDS[name]
            title = "" if isinstance(value, str) else language.translate(field.title) + " "
            words.append(title + field.rule.show(value, language))
    return " · ".join(words) + (f" → {copy_title(0, language)}" if against_clean else "")


def curves_plot(curves: dict[str, Any], measure: str, language: Language) -> str:
    lines, title = curves["points"][measure], language.translate(MEASURES[measure].title)
    values = sorted({x for line in lines for x, _, _ in line})
    place_of = dict(zip(values, _places(values), strict=True))
    ends = [
        mean + side * deviation for line in lines for _, mean, deviation in line for side in (-1, 1)
    ]
    margin = 0.05 * (max(ends) - min(ends)) or 0.05
    axes = Axes(title, (-0.12, 1.12), (min(ends) - margin, max(ends) + margin), height=240)
    axes.y_axis(title, language)
    field = PARAMETER_FIELDS[curves["against"]]
    ticks: list[tuple[float, str]] = []
    for value, place in place_of.items():
        if not ticks or place - ticks[-1][0] >= _MIN_TICK_GAP:
            ticks.append(
                (place, field.rule.show([value] if field.rule.is_list else value, language))
            )
    axes.x_axis(language.translate(field.title), ticks)
    for index, line in enumerate(lines):
        points = [(axes.x(place_of[x]), mean, deviation) for x, mean, deviation in sorted(line)]
        axes.line([(x, axes.y(mean)) for x, mean, _ in points], colour(index), stroke_width=2)
        for x, mean, deviation in points:
            axes.line([(x, axes.y(mean - deviation)), (x, axes.y(mean + deviation))], colour(index))
            axes.add("circle", cx=x, cy=axes.y(mean), r=3, fill=colour(index))
    axes.legend([_curve_title(key, language) for key in curves["names"]])
    return str(axes)
