"""An axis with ticks in the reader's language that never overlap, and panels that have two."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from mldatagen.messages.language import Language
from mldatagen.plots.panels import PANEL_WIDTH, FigureOptions, Margins, Panel, panel_grid
from mldatagen.plots.text import (
    FONT_SIZE,
    GRID,
    LINE_HEIGHT,
    MUTED,
    TEXT,
    text_height,
    text_width,
    wrapped,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_TICK_GAP, _RIGHT_MARGIN = 5, 12


@dataclass(frozen=True)
class Scale:
    title: str
    limits: tuple[float, float]
    ticks: Mapping[float, str]
    is_log: bool = False

    @classmethod
    def rounded(
        cls, title: str, low: float, high: float, language: Language, unit: str = ""
    ) -> Self:
        """With a few ticks at round numbers."""
        from matplotlib.ticker import MaxNLocator

        values = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(low, high))
        decimals = max(0, -int(np.floor(np.log10(values[1] - values[0]) + 1e-6)))
        ticks = {
            value: language.localize(f"{value:z,.{decimals}f}{unit}").replace("-", "−")
            for value in values.round(decimals).tolist()
            if low <= value <= high
        }
        return cls(title, (low, high), ticks)

    @classmethod
    def counting(cls, title: str, first: int, last: int, language: Language) -> Self:
        """For whole numbers, with room for a bar at each."""
        limits = first - 0.6, last + 0.6
        if last - first < 15:
            return cls(title, limits, {number: str(number) for number in range(first, last + 1)})
        return cls(title, limits, cls.rounded(title, first, last, language).ticks)

    def spaced_ticks(self, length: float) -> dict[float, str]:
        """Those whose texts fit side by side along this many points."""
        warp = np.log if self.is_log else np.asarray
        low, high = warp(self.limits)
        kept, end = {}, -np.inf
        for value, text in sorted(self.ticks.items()):
            centre, half = length * (warp(value) - low) / (high - low), text_width(text) / 2
            if centre - half >= end:
                kept[value], end = text, centre + half + _TICK_GAP
        return kept


def xy_panels(
    panels: Sequence[Panel],
    options: FigureOptions,
    x: Scale,
    y: Scale,
    height: float | None = None,
    note: str = "",
) -> tuple["Figure", list["Axes"]]:
    """Panels with the same two scales. With no height, the axes are square."""
    overhang = max(map(text_width, x.ticks.values())) / 2
    right = max(_RIGHT_MARGIN, min(overhang, 40))
    y_title = wrapped(y.title, height or PANEL_WIDTH / 2)
    left = text_height(y_title) + max(map(text_width, y.ticks.values())) + 12
    length = PANEL_WIDTH - left - right
    x_title, x_ticks = wrapped(x.title, length), x.spaced_ticks(length)
    margins = Margins(left, right, 5, LINE_HEIGHT + text_height(x_title) + 14)
    figure, all_axes = panel_grid(panels, options, height or length, margins, note=note)
    for axes in all_axes:
        if x.is_log:
            axes.set_xscale("log")
        axes.set_xticks(list(x_ticks), list(x_ticks.values()))
        axes.set_xticks(unnamed := [tick for tick in x.ticks if tick not in x_ticks], minor=True)
        axes.set_xticklabels([""] * len(unnamed), minor=True)
        axes.set_yticks(list(y.ticks), list(y.ticks.values()))
        axes.set(xlim=x.limits, ylim=y.limits, axisbelow=True)
        axes.set_xlabel(x_title, **TEXT)
        axes.set_ylabel(y_title, **TEXT)
        axes.tick_params(which="both", colors=MUTED, labelsize=FONT_SIZE, left=False)
        axes.tick_params(axis="y", pad=0)
        axes.grid(axis="y", color=GRID, linewidth=0.8)
        axes.spines[["left", "right", "top"]].set_visible(False)
        axes.spines["bottom"].set_color(MUTED)
    return figure, all_axes
