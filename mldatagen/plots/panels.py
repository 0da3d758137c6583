"""A figure as a grid of panels, each with its title and legend. Lengths are in points.

The figure grows to fit its text. Matplotlib's layout engines would instead shrink the axes, and
take many times longer.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from mldatagen.inputs.rules import Count
from mldatagen.messages.language import ENGLISH, Language
from mldatagen.messages.problems import on_field
from mldatagen.plots.text import FAINT_TEXT, FONT_SIZE, TEXT, text_height, text_width, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PANEL_WIDTH = 340
_POINTS_PER_INCH, _PADDING = 72, 6
_LEGEND_KEY_WIDTH, _LEGEND_ROW_GAP = 42, 2
_MAX_PAGE_HEIGHT = 14_400  # Of a PDF that every reader opens.


@dataclass(frozen=True)
class FigureOptions:
    language: Language = ENGLISH
    columns: int = 2

    def __post_init__(self) -> None:
        with on_field("columns"):
            vars(self)["columns"] = Count(1, 100).read(self.columns)


# A figure that is yet to be drawn. It can be sent to another process.
Drawing = Callable[[FigureOptions], "Figure"]


class Margins(NamedTuple):
    """The room around the axes, for their ticks and labels."""

    left: float
    right: float
    top: float
    bottom: float


@dataclass(frozen=True)
class Panel:
    title: str = ""
    # Each entry's text, with the keywords of a line or, if they have no marker, of a bar.
    legend: Sequence[tuple[str, dict[str, Any]]] = field(default_factory=list)


class _Legend:
    def __init__(self, panel: Panel, width: float) -> None:
        self._looks = [look for _, look in panel.legend]
        self._texts = [wrapped(text, width - _LEGEND_KEY_WIDTH) for text, _ in panel.legend]
        widest = max(map(text_width, self._texts), default=0) + _LEGEND_KEY_WIDTH
        self._columns = max(1, min(len(self._texts), int(width // widest)))
        heights = sorted(text_height(text) + _LEGEND_ROW_GAP for text in self._texts)
        self.height = sum(heights[-math.ceil(len(heights) / self._columns) :])

    def add_to(self, axes: "Axes", top_centre: tuple[float, float], transform: Any) -> None:
        from matplotlib.lines import Line2D
        from matplotlib.patches import Patch

        if not self._looks:
            return
        legend = axes.legend(
            [Line2D([], [], **look) if "marker" in look else Patch(**look) for look in self._looks],
            [" "] * len(self._looks),  # Matplotlib would skip a text that starts with "_".
            loc="upper center",
            bbox_to_anchor=top_centre,
            bbox_transform=transform,
            ncols=self._columns,
            fontsize=FONT_SIZE,
            frameon=False,
            borderpad=0,
            borderaxespad=0,
            labelspacing=0.3,
            handlelength=2.4,
            handletextpad=0.5,
            columnspacing=1.2,
        )
        for artist, text in zip(legend.get_texts(), self._texts, strict=True):
            artist.set(text=text, **TEXT)


def panel_grid(
    panels: Sequence[Panel],
    options: FigureOptions,
    height: float,
    margins: Margins,
    *,
    width: float = PANEL_WIDTH,
    note: str = "",
    projection: str | None = None,
) -> tuple["Figure", list["Axes"]]:
    """`height` is that of the axes, and `width` that of a panel with its margins."""
    from matplotlib.figure import Figure

    room = width - 2 * _PADDING
    titles = [wrapped(panel.title, room) for panel in panels]
    legends = [_Legend(panel, room) for panel in panels]
    above = _PADDING + max(map(text_height, titles)) + margins.top
    below = margins.bottom + max(legend.height for legend in legends) + _PADDING
    row_height, note = above + height + below, wrapped(note, room)
    max_rows = max(1, (_MAX_PAGE_HEIGHT - text_height(note)) // row_height)
    columns = max(min(options.columns, len(panels)), math.ceil(len(panels) / max_rows))
    size = columns * width, math.ceil(len(panels) / columns) * row_height + text_height(note)
    figure = Figure((size[0] / _POINTS_PER_INCH, size[1] / _POINTS_PER_INCH))
    figure.set_layout_engine("none")

    def place(x: float, from_top: float) -> tuple[float, float]:
        return x / size[0], 1 - from_top / size[1]

    all_axes = []
    for index, (title, legend) in enumerate(zip(titles, legends, strict=True)):
        left, top = index % columns * width, index // columns * row_height
        centre, bottom = left + width / 2, top + above + height
        extent = (width - margins.left - margins.right) / size[0], height / size[1]
        axes = figure.add_axes(
            (*place(left + margins.left, bottom), *extent), projection=projection, label=title
        )
        if title:
            figure.text(*place(centre, top + _PADDING), title, ha="center", va="top", **TEXT)
        legend.add_to(axes, place(centre, bottom + margins.bottom), figure.transFigure)
        all_axes.append(axes)
    if note:
        figure.text(*place(_PADDING, size[1] - 2), note, va="bottom", **FAINT_TEXT)
    return figure, all_axes
