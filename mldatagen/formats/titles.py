"""Parameters and statistics in words, for the log, the pages and the command line alike."""

from collections.abc import Mapping, Sequence
from typing import Any

from mldatagen.language import Language, translatable
from mldatagen.output import FORMATS
from mldatagen.parameters import TARGETS
from mldatagen.problems import excerpt
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES
from mldatagen.typed_values import plain_number

_CHOICES = {
    "strategy": {name: strategy.title for name, strategy in STRATEGIES.items()},
    "sampling": SAMPLINGS,
    "formats": {name: each.title for name, each in FORMATS.items()},
}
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
    "learners": translatable("Learners"),
    "protocol": translatable("Protocol"),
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


def shown(name: str, value: object, language: Language) -> str:
    if isinstance(value, list):
        return "; ".join(shown(name, each, language) for each in value)
    if name in _CHOICES:
        return language.say(_CHOICES[name][str(value)])
    if isinstance(value, str) or name == "seed":
        return str(value)
    return language.digits(
        f"{value:,}" if isinstance(value, int) else as_typed(float(f"{value:.6g}"))
    )


def parameter_rows(parameters: Mapping[str, Any], language: Language) -> list[tuple[str, str]]:
    titles = (
        (name, title)
        for name, title in PARAMETER_TITLES.items()
        if parameters.get(name) is not None
    )
    return [
        (language.say(title), shown(name, parameters[name], language)) for name, title in titles
    ]
