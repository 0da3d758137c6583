"""A measure against a swept parameter or the noise, with bars of one standard deviation."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mldatagen.evaluation.measures import MEASURES
from mldatagen.evaluation.results import Results
from mldatagen.evaluation.scores import tables
from mldatagen.generation.parameters import PARAMETER_FIELDS
from mldatagen.inputs.fields import Field
from mldatagen.inputs.rules import Share
from mldatagen.inputs.typed_values import read_choice
from mldatagen.messages.language import Language, translatable
from mldatagen.messages.problems import input_error, on_field
from mldatagen.plots.curve_data import LEARNER_PREFIX, is_numeric
from mldatagen.plots.curve_series import Curve, curve_panels, curves_of
from mldatagen.plots.panels import FigureOptions, Panel
from mldatagen.plots.scales import Scale, xy_panels
from mldatagen.plots.styles import panel_styles
from mldatagen.plots.sweep_curves import read_curves
from mldatagen.support.types import Json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NOISE = Field(Share(), translatable("Training noise"))
_RATIO_FOR_LOG_SCALE = 100


def curves(
    sweep: str | os.PathLike[str],
    measure: str | None = None,
    *,
    against: str | None = None,
    columns: int = 2,
) -> "Figure":
    """Draw a sweep's measure against a parameter: its mean and deviation over the repetitions.

    Several learners get a panel for each combination of the other parameters. With one learner,
    the curves are those combinations.

    Parameters
    ----------
    sweep : path
        The zip of a sweep with learners, as `mldatagen.sweep` returns it.
    measure : str, optional
        By default, the sweep's own.
    against : str, optional
        A swept parameter, such as "n_relevant" or "learner.k", or "noise". By default, the one
        with the most values. The scale is logarithmic if the largest is 100 times the smallest.
    columns : int, default 2
        Panels side by side. A panel holds up to eight curves, and their ceilings.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> import tempfile, mldatagen
    >>> sizes = {"n_relevant": [2, 4], "n_labels": 3, "n_samples": 50}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     figure = curves(mldatagen.sweep(folder, "hypercubes", learners="prior", **sizes))
    >>> [line.get_label() for line in figure.axes[0].lines]
    ['No noise', 'Noise 0.05']
    """
    stored, own_measure = read_curves(Path(sweep).expanduser(), against)
    with on_field("measure"):
        scored = [name for name, lines in stored["points"].items() if any(lines)]
        measure = read_choice(measure or own_measure, scored)
    return draw_curves(stored, measure, FigureOptions(columns=columns))


def noise_curves(
    results: Results,
    measure: str = "micro_f_measure",
    against_clean: bool = False,
    *,
    columns: int = 2,
) -> "Figure":
    """Draw a measure against the training noise: its mean and deviation over the splits.

    Several learners get a panel for each data set. With one learner, the curves are the data sets.

    Parameters
    ----------
    results : Results
    measure : str, default "micro_f_measure"
    against_clean : bool, default False
        Use the scores against the clean labels, which `truth=True` gives.
    columns : int, default 2
        Panels side by side. A panel holds up to eight curves, and their ceilings.

    Returns
    -------
    matplotlib.figure.Figure

    Examples
    --------
    >>> from mldatagen import evaluate, generate
    >>> data = generate("hypercubes", n_relevant=2, n_labels=3, n_samples=100, noise=[0.1, 0.3])
    >>> noise_curves(evaluate(data, "prior")).axes[0].lines[0].get_xdata().tolist()
    [0.0, 0.1, 0.3]
    """
    found = tables(results)
    if against_clean and all(table.train_noise == table.test_noise for table in found):
        raise input_error("needs_truth", "against_clean")
    with on_field("measure"):
        measure = read_choice(measure, dict.fromkeys(score.measure for score in results))
    lines: dict[tuple[str, str], Curve] = {}
    for table in found:
        if table.test_noise == (0 if against_clean else table.train_noise):
            for (dataset, learner), scores in table.rows.items():
                if score := scores.get(measure):
                    conditions = {"dataset": dataset, "copy": (None, against_clean)}
                    line = lines.setdefault((dataset, learner), Curve(learner, conditions, []))
                    line.points.append((table.train_noise, score.mean, score.std))
    return _draw(list(lines.values()), _NOISE, measure, FigureOptions(columns=columns))


def draw_curves(stored: Json, measure: str, options: FigureOptions) -> "Figure":
    """From what `CurveCollector.as_json` returned, in this release or an earlier one."""
    is_cut, translate = stored.get("left_out"), options.language.translate
    note = translate("Only the first ten curves are drawn.") if is_cut else ""
    return _draw(curves_of(stored, measure), _axis_field(stored), measure, options, note)


def _axis_field(stored: Json) -> Field:
    if not (against := stored["against"]).startswith(LEARNER_PREFIX):
        return _NOISE if against == "noise" else PARAMETER_FIELDS[against]
    from mldatagen.learners import LEARNERS

    key, names = against.removeprefix(LEARNER_PREFIX), (each[0] for each in stored["names"])
    entries = (LEARNERS.get(name.partition(":")[0]) for name in names)
    return next(entry.fields[key] for entry in entries if entry and key in entry.fields)


def _x_scale(
    values: Sequence[Any], field: Field, language: Language
) -> tuple[Scale, dict[Any, float]]:
    """The scale, and each value's place on it."""
    title, is_log = language.translate(field.title), False
    if all(map(is_numeric, values)):
        places, low, high = {value: value for value in values}, min(values), max(values)
        if is_log := low > 0 and high >= _RATIO_FOR_LOG_SCALE * low:
            title = language.translate("{title} (log scale)", title=title)
            limits = low / (high / low) ** 0.06, high * (high / low) ** 0.06
        else:
            margin = 0.06 * (high - low) or 1
            limits = low - margin, high + margin
    else:
        places = {value: place for place, value in enumerate(values)}
        limits = -0.5, len(values) - 0.5
    ticks = {place: field.rule.show(value, language) for value, place in places.items()}
    return Scale(title, limits, ticks, is_log), places


def _draw(
    lines: Sequence[Curve], field: Field, measure: str, options: FigureOptions, note: str = ""
) -> "Figure":
    language, points = options.language, [point for line in lines for point in line.points]
    x_scale, places = _x_scale(list(dict.fromkeys(x for x, _, _ in points)), field, language)
    low = min(mean - deviation for _, mean, deviation in points)
    high = max(mean + deviation for _, mean, deviation in points)
    margin = 0.06 * round(high - low, 9) or 0.05
    y_title = language.translate(MEASURES[measure].title)
    y_scale = Scale.rounded(y_title, low - margin, high + margin, language)
    contents, panels = curve_panels(lines, language), []
    for title, series in contents:
        styles = [
            style.of_ceiling() if each.is_ceiling else style
            for each, style in zip(series, panel_styles(each.key for each in series), strict=True)
        ]
        legend = [(each.title, style.line()) for each, style in zip(series, styles, strict=True)]
        panels.append(Panel(title, legend))
    figure, all_axes = xy_panels(panels, options, x_scale, y_scale, height=180, note=note)
    for axes, panel, (_, series) in zip(all_axes, panels, contents, strict=True):
        bars, colours = [], []
        for (title, look), each in zip(panel.legend, series, strict=True):
            ordered = np.array(sorted((places[x], *rest) for x, *rest in each.points))
            axes.plot(ordered[:, 0], ordered[:, 1], label=title, **look)
            bars.append(ordered)
            colours += [look["color"]] * len(ordered)
        x, means, deviations = np.concatenate(bars).T
        axes.vlines(x, means - deviations, means + deviations, colours, linewidth=1, alpha=0.6)
    return figure
