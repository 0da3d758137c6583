"""`log.txt`: the manifest, for people. Numbers are spelled as in the data files."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mldatagen.formats.manifest import Manifest
from mldatagen.formats.rows_text import decimal_rows
from mldatagen.language import Language, translatable
from mldatagen.synthesis.strategies import STRATEGIES
from mldatagen.typed_values import plain_number

PARAMETER_TITLES = {
    "strategy": translatable("Method"),
    "n_relevant": translatable("Relevant Features"),
    "n_irrelevant": translatable("Irrelevant Features"),
    "n_redundant": translatable("Redundant Features"),
    "n_labels": translatable("Number of Labels (q)"),
    "n_samples": translatable("Number of Examples"),
    "noise": translatable("Noise (between 0 and 1)"),
    "max_radius": translatable("Maximum Radius/Half-Edge"),
    "min_radius": translatable("Minimum Radius/Half-Edge"),
    "name": translatable("Data Set Name"),
    "seed": translatable("Seed"),
    "sampling": translatable("Sampling"),
}
STATISTIC_TITLES = {
    "cardinality": translatable("Cardinality"),
    "density": translatable("Density"),
    "distinct_label_sets": translatable("Distinct label sets"),
    "mean_ir": translatable("Mean imbalance ratio (MeanIR)"),
    "flipped_share": translatable("Share of labels flipped"),
}
SIZE_TITLES = {
    "n_samples": translatable("Examples"),
    "n_train": translatable("Training examples"),
    "n_features": translatable("Features"),
    "n_nominal": translatable("Nominal features"),
    "n_labels": translatable("Labels"),
    "missing_values": translatable("Missing values"),
}


def as_typed(value: object) -> str:
    """A parameter's value, as text that reads back to it."""
    if isinstance(value, list | tuple):
        return "; ".join(map(as_typed, value))
    return plain_number(value) if isinstance(value, float) else str(value)


def copy_title(noise: float, language: Language) -> str:
    return language.say("Noise {noise}", noise=noise) if noise else language.say("No noise")


def statistics_rows(copies: Sequence[Mapping[str, Any]], language: Language) -> list[list[str]]:
    """A table with a column for each copy, under a row of their titles."""

    def shown(value: float) -> str:
        return language.digits(f"{value:,}" if isinstance(value, int) else f"{value:,.4f}")

    titles = [copy_title(copy["noise"], language) for copy in copies]
    return [["", *(titles if len(copies) > 1 else [language.say("Value")])]] + [
        [language.say(title), *(shown(copy[name]) for copy in copies)]
        for name, title in STATISTIC_TITLES.items()
        if len(copies) > 1 or name != "flipped_share"
    ]


def log_text(manifest: Manifest, language: Language) -> str:
    lines = [*_parameters(manifest, language), *_shapes(manifest, language)]
    for statistics in manifest["statistics"]:
        lines += _statistics(statistics, language)
    return "\n".join(lines[1:]) + "\n"


def _heading(title: str) -> list[str]:
    return ["", title, "=" * len(title)]


def _parameters(manifest: Manifest, language: Language) -> Iterator[str]:
    yield from _heading(language.say("Parameters"))
    for name, value in manifest["parameters"].items():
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
    yield language.say("Label frequencies") + ":"
    for number, frequency in enumerate(statistics["label_frequencies"], 1):
        yield f"  y{number}: {frequency:.6f}"
    yield language.say("Rows by number of labels") + ":"
    for size, rows in enumerate(statistics["rows_by_label_count"]):
        if rows or size == 0:
            yield f"  {size}: {rows}"
