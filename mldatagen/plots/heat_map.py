"""Which labels occur together."""

from typing import Any

from mldatagen.messages.language import Language
from mldatagen.plots.bars import Copies
from mldatagen.plots.svg import GRID, INK, Drawing, colour

_MARGIN, _SIDE, _MAX_WITH_FIGURES = 44, 390, 14


def cooccurrence(copies: Copies, language: Language) -> str:
    """For the clean labels: of the rows with a line's label, the share with a column's too."""
    labels, rows = copies[0]["cooccurrence"]["labels"], copies[0]["cooccurrence"]["rows"]
    drawing = Drawing(
        language.translate("Co-occurrence"), _MARGIN + _SIDE + 10, _MARGIN + _SIDE + 10
    )
    cell, has_room = _SIDE / len(labels), len(labels) <= _MAX_WITH_FIGURES
    font: dict[str, Any] = {"font_size": 12 if has_room else 9}
    for line, (label, counts) in enumerate(zip(labels, rows, strict=True)):
        middle = _MARGIN + (line + 0.5) * cell
        drawing.text(_MARGIN - 5, middle, str(label + 1), "end", **font)
        drawing.text(-_MARGIN + 5, middle, str(label + 1), "start", transform="rotate(-90)", **font)
        for column, count in enumerate(counts):
            share = count / max(1, counts[line])
            box = {
                "x": _MARGIN + column * cell,
                "y": _MARGIN + line * cell,
                "width": cell,
                "height": cell,
            }
            drawing.add("rect", fill=colour(0), fill_opacity=share, stroke=GRID, **box)
            if has_room:
                ink = "white" if share > 0.65 else INK
                drawing.text(box["x"] + cell / 2, middle, f"{100 * share:.0f}", fill=ink, **font)
    return str(drawing)
