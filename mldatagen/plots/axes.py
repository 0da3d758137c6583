"""A drawing with an x and a y axis."""

import math
from collections.abc import Iterable

from mldatagen.messages.language import Language
from mldatagen.plots.svg import GRID, INK, Drawing

Span = tuple[float, float]

_LEFT, _RIGHT, _TOP, _BOTTOM = 62, 16, 14, 50


def round_ticks(low: float, high: float, least_step: float = 0) -> list[float]:
    """About five round numbers in the span."""
    rough = max((high - low) / 6, least_step)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [round(step * index, 12) for index in range(first, last + 1)]


class Axes(Drawing):
    def __init__(self, title: str, x_span: Span, y_span: Span, height: int = 300) -> None:
        self._size = 380, height
        super().__init__(title, _LEFT + 380 + _RIGHT, _TOP + height + _BOTTOM)
        self._x_span, self._y_span = x_span, y_span

    def x(self, value: float) -> float:
        low, high = self._x_span
        return _LEFT + self._size[0] * (value - low) / (high - low)

    def y(self, value: float) -> float:
        low, high = self._y_span
        return _TOP + self._size[1] * (high - value) / (high - low)

    def x_axis(self, title: str, ticks: Iterable[tuple[float, str]]) -> None:
        bottom = _TOP + self._size[1]
        self.line([(_LEFT, bottom), (_LEFT + self._size[0], bottom)], GRID)
        for value, text in ticks:
            self.text(self.x(value), bottom + 13, text)
        self.text(_LEFT + self._size[0] / 2, bottom + 34, title, fill=INK)

    def y_axis(self, title: str, language: Language, unit: str = "") -> None:
        for value in round_ticks(*self._y_span):
            self.line([(_LEFT, self.y(value)), (_LEFT + self._size[0], self.y(value))], GRID)
            self.text(_LEFT - 6, self.y(value), language.localize(f"{value:g}{unit}"), "end")
        self.text(-_TOP - self._size[1] / 2, 11, title, fill=INK, transform="rotate(-90)")
