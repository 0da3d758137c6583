"""`log.txt`: the manifest, for people. Numbers are spelled as in the data files."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from mldatagen.formats.manifest import Manifest
from mldatagen.formats.rows_text import decimal_rows
from mldatagen.formats.titles import (
    PARAMETER_TITLES,
    SOLVER_NOTE,
    STATISTIC_TITLES,
    as_typed,
    copy_title,
    target_rows,
)
from mldatagen.language import Language
from mldatagen.synthesis.strategies import STRATEGIES


def log_text(manifest: Manifest, language: Language) -> str:
    lines = list(_parameters(manifest, language))
    if targets := target_rows(manifest["parameters"], manifest["statistics"][0], language):
        lines += [*_heading(language.say("Targets")), language.say(SOLVER_NOTE)]
        asked, achieved = language.say("Asked"), language.say("Achieved")
        lines += [
            f"{title}: {asked} {goal} | {achieved} {found:.4f}" for title, goal, found in targets
        ]
    lines += _shapes(manifest, language)
    for statistics in manifest["statistics"]:
        lines += _statistics(statistics, language)
    return "\n".join(lines[1:]) + "\n"


def _heading(title: str) -> list[str]:
    return ["", title, "=" * len(title)]


def _parameters(manifest: Manifest, language: Language) -> Iterator[str]:
    yield from _heading(language.say("Parameters"))
    for name, value in (manifest["parameters"] | manifest["output"]).items():
        yield f"{language.say(PARAMETER_TITLES[name])}: {as_typed(value)}"
    first = manifest["parameters"]["n_relevant"] + manifest["parameters"]["n_irrelevant"] + 1
    for column, source in enumerate(manifest["redundant_sources"], first):
        yield f"redundant_att{column} = att{source + 1}"


def _shapes(manifest: Manifest, language: Language) -> Iterator[str]:
    strategy = STRATEGIES[manifest["parameters"]["strategy"]]
    yield from _heading(language.say(strategy.title))
    size, balance = language.say(strategy.size_name), language.say("Balance")
    centre = language.say("Centre")
    centers = decimal_rows(np.asarray(manifest["centers"]))
    shapes = zip(centers, manifest["radii"], manifest["balance"], strict=True)
    for number, (center, radius, points) in enumerate(shapes, 1):
        yield f"y{number}"
        yield f"  {centre}: ({center.replace(',', '; ')})"
        yield f"  {size}: {radius:.7f}"
        yield f"  {balance}: {points}"


def _statistics(statistics: dict[str, Any], language: Language) -> Iterator[str]:
    yield from _heading(
        f"{language.say('Statistics')}: {copy_title(statistics['noise'], language)}"
    )
    for name, title in STATISTIC_TITLES.items():
        value = statistics[name]
        yield f"{language.say(title)}: {value if isinstance(value, int) else f'{value:.4f}'}"
    yield f"{language.say('Label frequencies')} ({language.say('Imbalance ratio')}):"
    by_label = zip(statistics["label_frequencies"], statistics["imbalance_ratios"], strict=True)
    for number, (frequency, ratio) in enumerate(by_label, 1):
        yield f"  y{number}: {frequency:.6f}" + (f" ({ratio:.4f})" if ratio else "")
    yield language.say("Most frequent label sets") + ":"
    for found in statistics["top_label_sets"]:
        yield f"  {{{', '.join(f'y{label + 1}' for label in found['labels'])}}}: {found['rows']}"
    yield language.say("Rows by number of labels") + ":"
    for size, rows in enumerate(statistics["rows_by_label_count"]):
        if rows or size == 0:
            yield f"  {size}: {rows}"
