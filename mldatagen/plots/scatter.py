"""The first two relevant features of some rows, with the shapes' outlines."""

from typing import Any

from mldatagen.generation.shapes.strategy import ShapeStrategy
from mldatagen.generation.strategies import STRATEGIES
from mldatagen.messages.language import Language
from mldatagen.plots.axes import Axes, round_ticks
from mldatagen.plots.svg import colour

_MAX_NAMED = 10


def scatter(sketch: dict[str, Any], language: Language) -> str:
    axes = Axes(language.translate("Points and shapes"), (-1, 1), (-1, 1), height=380)
    axes.x_axis("att1", [(tick, language.localize(f"{tick:g}")) for tick in round_ticks(-1, 1)])
    radii, points, centers = sketch["radii"], sketch["points"], sketch["centers"]
    if len(points) == 1:
        # On a line the shapes are intervals. Each gets a band of its own, with its points.
        bands = [1 - (2 * index + 1) / len(radii) for index in range(len(radii))]
        points = [points[0], [bands[owner % len(bands)] for owner in sketch["owners"]]]
        centers, heights, rounded = [centers[0], bands], [0.7 / len(radii)] * len(radii), False
    else:
        axes.y_axis("att2", language)
        strategy = STRATEGIES[sketch["strategy"]]
        heights, rounded = radii, isinstance(strategy, ShapeStrategy) and strategy.geometry.is_round
    scale = axes.x(1) - axes.x(0)
    for index, (x, y, radius, height) in enumerate(zip(*centers, radii, heights, strict=True)):
        axes.add(
            "rect",
            x=axes.x(x - radius),
            y=axes.y(y + height),
            width=2 * radius * scale,
            height=2 * height * scale,
            rx=radius * scale * rounded,
            stroke=colour(index),
            stroke_width=1.5,
            fill=colour(index),
            fill_opacity=0.04,
        )
    for x, y, owner in zip(*points, sketch["owners"], strict=True):
        axes.add("circle", cx=axes.x(x), cy=axes.y(y), r=2.2, fill=colour(owner), opacity=0.8)
    if len(radii) <= _MAX_NAMED:
        axes.legend([f"y{number}" for number in range(1, len(radii) + 1)])
    return str(axes)
