"""Charts of label statistics, with one series for each copy of the labels."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mldatagen.data.statistics import copy_title
from mldatagen.messages.language import Language
from mldatagen.plots.axes import Axes, round_ticks
from mldatagen.plots.svg import colour
from mldatagen.support.types import Floats

Copies = Sequence[Mapping[str, Any]]  # The fields of `Statistics`, for each copy.

_MAX_BARS = 160
_MAX_COPIES = 6


def label_frequencies(copies: Copies, language: Language) -> str:
    shares = np.array([copy["label_frequencies"] for copy in copies])
    titles = language.translate("Label frequencies"), language.translate("Label")
    return _chart(titles, 1, shares, copies, language)


def rows_by_label_count(copies: Copies, language: Language) -> str:
    rows = np.array([copy["rows_by_label_count"] for copy in copies])
    shares = rows[:, : np.flatnonzero(rows.any(axis=0))[-1] + 1] / rows[0].sum()
    titles = language.translate("Rows by number of labels"), language.translate("Labels in the row")
    return _chart(titles, 0, shares, copies, language)


def _chart(
    titles: tuple[str, str], first: int, shares: Floats, copies: Copies, language: Language
) -> str:
    percentages = 100 * shares[:_MAX_COPIES]
    places = range(first, first + shares.shape[1])
    axes = Axes(titles[0], (first - 0.6, places[-1] + 0.6), (0, 1.05 * percentages.max() or 1), 170)
    axes.y_axis(language.translate("Share of rows"), language, "%")
    ticks = places if len(places) <= 15 else round_ticks(first, places[-1], least_step=1)
    axes.x_axis(titles[1], [(tick, f"{tick:.0f}") for tick in ticks])
    width = 0.8 / len(percentages)
    for index, series in enumerate(percentages.tolist()):
        pairs = list(zip(places, series, strict=True))
        if percentages.size > _MAX_BARS:
            axes.line([(axes.x(x), axes.y(y)) for x, y in pairs], colour(index), opacity=0.75)
            continue
        for x, y in pairs:
            axes.add(
                "rect",
                x=axes.x(x - 0.4 + index * width),
                y=axes.y(y),
                width=axes.x(width) - axes.x(0),
                height=axes.y(0) - axes.y(y),
                fill=colour(index),
            )
    if len(copies) > 1:
        axes.legend([copy_title(copy["noise"], language) for copy in copies[:_MAX_COPIES]])
    return str(axes)
