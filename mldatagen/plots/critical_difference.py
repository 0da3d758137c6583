"""Demšar's diagram: average ranks on a line, with a bar over learners that cannot be told apart."""

from mldatagen.evaluation.ranks import Comparison
from mldatagen.messages.language import Language
from mldatagen.plots.svg import INK, MUTED, Drawing, colour, shortened

_WIDTH, _MARGIN, _AXIS_Y, _STEP = 620, 170, 62, 20


def tied_groups(ranks: list[float], critical_difference: float) -> list[tuple[float, float]]:
    """The first and last of each longest run of sorted ranks within the critical difference."""
    groups: list[tuple[float, float]] = []
    for index, first in enumerate(ranks):
        run = [rank for rank in ranks[index:] if rank - first <= critical_difference]
        if len(run) > 1 and not (groups and run[-1] <= groups[-1][1]):
            groups.append((first, run[-1]))
    return groups


def critical_difference_diagram(comparison: Comparison, title: str, language: Language) -> str:
    ranked = sorted(comparison.average_ranks.items(), key=lambda pair: pair[1])
    difference, count = comparison.critical_difference, len(ranked)
    groups = tied_groups([rank for _, rank in ranked], difference)
    on_left, names_y = (count + 1) // 2, _AXIS_Y + 24 + 8 * len(groups)
    drawing = Drawing(title, _WIDTH, names_y + _STEP * on_left)

    def x(rank: float) -> float:
        return _MARGIN + (_WIDTH - 2 * _MARGIN) * (rank - 1) / max(count - 1, difference)

    drawing.line([(x(1), 20), (x(1 + difference), 20)], INK, stroke_width=2)
    label = language.translate("Critical difference") + language.localize(f" {difference:.2f}")
    drawing.text(x(1) - 8, 20, label, "end", fill=INK)
    drawing.line([(x(1), _AXIS_Y), (x(count), _AXIS_Y)], MUTED)
    for tick in range(1, count + 1):
        drawing.line([(x(tick), _AXIS_Y - 5), (x(tick), _AXIS_Y)], MUTED)
        drawing.text(x(tick), _AXIS_Y - 15, str(tick))
    for index, (name, rank) in enumerate(ranked):
        left = index < on_left
        y = names_y + _STEP * (index if left else count - 1 - index)
        end = x(1) - 10 if left else x(count) + 10
        drawing.line([(x(rank), _AXIS_Y), (x(rank), y), (end, y)], colour(index), stroke_width=1.5)
        text = f"{shortened(name, 18)} {language.localize(f'({rank:.2f})')}"
        drawing.text(end - 5 if left else end + 5, y, text, "end" if left else "start", fill=INK)
    for index, (first, last) in enumerate(groups):
        y = _AXIS_Y + 12 + 8 * index
        drawing.line([(x(first) - 4, y), (x(last) + 4, y)], INK, stroke_width=3.5)
    return str(drawing)
