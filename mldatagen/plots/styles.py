"""How series look. A colour and a marker follow from the series' key alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from mldatagen.evaluation.ceiling import CEILING
from mldatagen.plots.text import INK

Item = TypeVar("Item")

MAX_SERIES_IN_PANEL = 8
# The first ten are Paul Tol's, which stay apart for colour-blind readers. Both lengths are prime,
# so that keys that differ in one digit never get the same colour.
COLOURS = (
    *("#0077bb", "#ee7733", "#009988", "#cc3311", "#aa4499", "#33bbee", "#999933", "#ee3377"),
    *("#332288", "#117733", "#8c510a", "#e0b000", "#882255", "#66bb33", "#8877ee", "#778899"),
    "#ee99aa",
)
_MARKERS = "os^DvPX<>ph"
_USUAL_NOISE = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.15, 0.25, 0.01, 0.02)
_HATCHES = ("", "////", "....", "xxxx", "----", "\\\\\\\\")


@dataclass(frozen=True)
class Style:
    colour: str
    marker: str
    repeat: int = 0  # How many earlier series in its panel have this colour.

    def of_ceiling(self) -> "Style":
        return Style(self.colour, "*", self.repeat)

    def line(self) -> dict[str, Any]:
        patterns = ["-", (0, (4, 2)), (0, (1, 1.5))]
        dash_dots = (0, (5, 1.5, *(1, 1.5) * (self.repeat - 2)))
        return {
            "color": self.colour,
            "linestyle": patterns[self.repeat] if self.repeat < len(patterns) else dash_dots,
            "linewidth": 1.5,
            "marker": self.marker,
            "markersize": 9 if self.marker == "*" else 4.5,
            "markerfacecolor": "white" if self.repeat % 2 else self.colour,
        }

    def bar(self) -> dict[str, Any]:
        hatch = _HATCHES[self.repeat]
        return {"facecolor": self.colour, "edgecolor": "white", "linewidth": 0, "hatch": hatch}


def numbered_style(number: int) -> Style:
    return Style(COLOURS[number % len(COLOURS)], _MARKERS[number % len(_MARKERS)])


def style_of(key: str | float) -> Style:
    """The key is a noise level, a learner or any other name."""
    if key == CEILING:
        return Style(INK, "*")
    if isinstance(key, str):
        from mldatagen.learners import LEARNERS

        usual: Sequence[str | float] = list(LEARNERS)
    else:
        usual = _USUAL_NOISE
    return numbered_style(usual.index(key) if key in usual else int.from_bytes(str(key).encode()))


def panel_styles(keys: Iterable[str | float]) -> list[Style]:
    """Series that share a colour in a panel are told apart by dashes or hatching."""
    styles, seen = [], Counter[str]()
    for style in map(style_of, keys):
        styles.append(Style(style.colour, style.marker, seen[style.colour]))
        seen[style.colour] += 1
    return styles


def in_groups(items: Sequence[Item], max_size: int = MAX_SERIES_IN_PANEL) -> list[Sequence[Item]]:
    """As few groups as possible, of about the same size."""
    count = -(-len(items) // max_size)
    return [items[len(items) * i // count : len(items) * (i + 1) // count] for i in range(count)]
