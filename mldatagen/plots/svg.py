"""A drawing surface. It uses no style sheet, so a strict content security policy admits it."""

from collections.abc import Sequence
from html import escape

INK = "#1c2733"
MUTED = "#5b6875"
GRID = "#dde3e9"
# Paul Tol's colours, which stay apart for colour-blind readers.
_COLOURS = (
    *("#0077bb", "#ee7733", "#009988", "#cc3311", "#aa4499"),
    *("#33bbee", "#999933", "#ee3377", "#332288", "#117733"),
)
_CHARACTER_WIDTH = 7
_LEGEND_ROW = 20


def colour(index: int) -> str:
    return _COLOURS[index % len(_COLOURS)]


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def _attributes(values: dict[str, object]) -> str:
    return "".join(
        f' {name.replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
        for name, value in values.items()
    )


class Drawing:
    def __init__(self, title: str, width: float, height: float) -> None:
        self.width, self.height = width, height
        self._parts = [f"<title>{escape(title)}</title>"]
        self.add("rect", width="100%", height="100%", fill="white")

    def add(self, tag: str, **attributes: object) -> None:
        self._parts.append(f"<{tag}{_attributes(attributes)}/>")

    def line(self, points: Sequence[tuple[float, float]], stroke: str, **style: object) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.add("polyline", points=path, stroke=stroke, **{"fill": "none", **style})

    def text(self, x: float, y: float, text: str, anchor: str = "middle", **style: object) -> None:
        attributes = {"x": x, "y": y, "dy": ".35em", "text_anchor": anchor, "fill": MUTED, **style}
        self._parts.append(f"<text{_attributes(attributes)}>{escape(text)}</text>")

    def legend(self, names: Sequence[str]) -> None:
        """Add rows at the bottom that name each colour."""
        x = self.width
        for index, name in enumerate(shortened(name, 72) for name in names):
            width = 28 + _CHARACTER_WIDTH * len(name)
            if x + width > self.width:
                x, self.height = 16, self.height + _LEGEND_ROW
            y = self.height - _LEGEND_ROW / 2 - 2
            self.add("rect", x=x, y=y - 5, width=10, height=10, rx=2, fill=colour(index))
            self.text(x + 15, y, name, "start", fill=INK)
            x += width

    def __str__(self) -> str:
        size = {"width": self.width, "height": self.height}
        view = {"viewBox": f"0 0 {self.width} {self.height}"}
        font = {"font_family": "Helvetica, Arial, sans-serif", "font_size": 13}
        start = f'<svg xmlns="http://www.w3.org/2000/svg"{_attributes({**size, **view, **font})}>'
        return "".join([start, *self._parts, "</svg>"])
