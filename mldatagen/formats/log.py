"""`log.txt`: the manifest, for people. Numbers are spelled as in the data files."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from mldatagen.formats.manifest import Manifest
from mldatagen.formats.rows_text import decimal_rows
from mldatagen.language import Language, translatable
from mldatagen.parameters import TARGETS
from mldatagen.problems import excerpt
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
    "cardinality": translatable("Target Cardinality"),
    "mean_ir": translatable("Target MeanIR"),
    "formats": translatable("Formats"),
    "test_size": translatable("Test Size"),
    "folds": translatable("Folds"),
    "repetitions": translatable("Repetitions"),
}
STATISTIC_TITLES = {
    "cardinality": translatable("Cardinality"),
    "density": translatable("Density"),
    "distinct_label_sets": translatable("Distinct label sets"),
    "mean_ir": translatable("Mean imbalance ratio (MeanIR)"),
    "scumble": "SCUMBLE",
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
SOLVER_NOTE = translatable("The solver set the radii and the balance to meet the targets.")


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


def label_tables(
    clean: Mapping[str, Any], names: Sequence[str], language: Language
) -> tuple[list[list[str]], list[list[str]]]:
    """A table of the named labels, and one of the most frequent label sets."""

    labels = [[language.say("Label"), language.say("Frequency"), language.say("Imbalance ratio")]]
    by_label = zip(names, clean["label_frequencies"], clean["imbalance_ratios"], strict=True)
    for name, frequency, ratio in by_label:
        labels.append(
            [name, *map(language.digits, (f"{frequency:.4f}", f"{ratio:,.2f}" if ratio else "-"))]
        )
    sets = [[language.say("Most frequent label sets"), language.say("Examples")]]
    for found in clean["top_label_sets"]:
        listed = excerpt(", ".join(names[label] for label in found["labels"]))
        sets.append([f"{{{listed}}}", language.digits(f"{found['rows']:,}")])
    return labels, sets


def target_rows(
    parameters: Mapping[str, Any], clean: Mapping[str, Any], language: Language
) -> list[tuple[str, str, float]]:
    """Each target's title, what was asked, and what the clean labels have."""
    asked = (name for name in TARGETS if name in parameters)
    return [(language.say(STATISTIC_TITLES[n]), as_typed(parameters[n]), clean[n]) for n in asked]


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
