"""Measuring and wrapping a figure's text. Lengths are in points."""

from bisect import bisect_right
from functools import lru_cache
from typing import Any

INK, MUTED, GRID = "#1c2733", "#566371", "#dde3e9"
FONT_SIZE, LINE_HEIGHT = 10, 13.5
# A dollar sign in a user's text must not start a formula.
TEXT: dict[str, Any] = {"fontsize": FONT_SIZE, "color": INK, "parse_math": False, "usetex": False}
FAINT_TEXT: dict[str, Any] = TEXT | {"color": MUTED}
_SLACK = 1.05  # Renderers differ a little in the widths of letters.


@lru_cache(maxsize=10_000)
def _line_width(line: str, font: Any) -> float:
    from matplotlib.textpath import text_to_path

    return _SLACK * float(text_to_path.get_text_width_height_descent(line, font, False)[0])


def text_width(text: str) -> float:
    from matplotlib.font_manager import FontProperties

    font = FontProperties(size=FONT_SIZE)
    return max(_line_width(line, font) for line in text.split("\n"))


def text_height(text: str) -> float:
    return LINE_HEIGHT * len(text.splitlines())


def wrapped(text: str, width: float) -> str:
    """Break lines at spaces, and inside a word only if it is wider than a line."""
    # Control characters would make an SVG file invalid.
    rest = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    lines = []
    while text_width(rest) > width:
        ends = range(1, len(rest))
        fits = max(1, bisect_right(ends, width, key=lambda end: text_width(rest[:end])))
        end = rest.rfind(" ", 0, fits + 1) + 1 or rest.rfind("_", 1, fits) + 1 or fits
        lines.append(rest[:end].rstrip())
        rest = rest[end:]
    return "\n".join([*lines, rest])
