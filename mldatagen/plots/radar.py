"""The report's radar chart: its measures to be maximised, with a line for each row of a table."""

import math

from mldatagen.evaluation.ceiling import CEILING
from mldatagen.evaluation.measures import MEASURES, REPORT_MEASURES
from mldatagen.evaluation.naming import learner_title
from mldatagen.evaluation.scores import Table
from mldatagen.messages.language import Language
from mldatagen.plots.svg import GRID, INK, Drawing, colour

AXES = [name for name in REPORT_MEASURES if MEASURES[name].higher_is_better]
MAX_LINES = 10
_CENTRE, _RADIUS = (265, 175), 140


def _place(axis: int, value: float) -> tuple[float, float]:
    angle = 2 * math.pi * axis / len(AXES)
    length = _RADIUS * value
    return _CENTRE[0] + length * math.sin(angle), _CENTRE[1] - length * math.cos(angle)


def _ring(values: list[float]) -> list[tuple[float, float]]:
    return [_place(axis, value) for axis, value in enumerate([*values, values[0]])]


def radar(table: Table, language: Language) -> str:
    drawing = Drawing(table.title(language), 2 * _CENTRE[0], 2 * _CENTRE[1])
    for axis, name in enumerate(AXES):
        drawing.line([_CENTRE, _place(axis, 1)], GRID)
        x, y = _place(axis, 1.1)
        anchor = "middle" if abs(x - _CENTRE[0]) < 1 else "start" if x > _CENTRE[0] else "end"
        drawing.text(x, y, language.translate(MEASURES[name].title), anchor, fill=INK)
    for level in (0.2, 0.4, 0.6, 0.8, 1):
        drawing.line(_ring([level] * len(AXES)), GRID)
        x, y = _place(0, level)
        drawing.text(x + 4, y + 7, language.localize(f"{level:g}"), "start", font_size=10)
    names = []
    for index, ((dataset, learner), scores) in enumerate(list(table.rows.items())[:MAX_LINES]):
        dashes = "5 4" if learner == CEILING else "none"
        ring = _ring([scores[name].mean for name in AXES])
        drawing.line(ring, colour(index), stroke_width=2, stroke_dasharray=dashes)
        title = learner_title(learner, language)
        names.append(f"{dataset} · {title}" if len(table.datasets) > 1 else title)
    drawing.legend(names)
    return str(drawing)
