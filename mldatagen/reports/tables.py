"""Label statistics as tables, for the pages and the command line alike."""

from collections.abc import Sequence

from mldatagen.data.statistics import STATISTIC_TITLES, copy_title
from mldatagen.messages.language import Language
from mldatagen.support.types import Json, Rows


def statistics_rows(copies: Sequence[Json], language: Language) -> Rows:
    """A table with a column for each copy of the labels."""

    def show(value: float) -> str:
        return language.localize(f"{value:,}" if isinstance(value, int) else f"{value:,.4f}")

    titles = [copy_title(copy["noise"], language) for copy in copies]
    return [["", *(titles if len(copies) > 1 else [language.translate("Value")])]] + [
        [language.translate(title), *(show(copy[name]) for copy in copies)]
        for name, title in STATISTIC_TITLES.items()
        if len(copies) > 1 or name != "flipped_share"
    ]


def label_tables(clean: Json, names: Sequence[str], language: Language) -> tuple[Rows, Rows]:
    """A table of the labels, and one of the most frequent label sets."""
    translate, localize = language.translate, language.localize
    labels = [[translate("Label"), translate("Frequency"), translate("Imbalance ratio")]]
    by_label = zip(names, clean["label_frequencies"], clean["imbalance_ratios"], strict=True)
    for name, frequency, ratio in by_label:
        labels.append(
            [name, localize(f"{frequency:.4f}"), localize(f"{ratio:,.2f}") if ratio else "-"]
        )
    sets = [[translate("Most frequent label sets"), translate("Examples")]]
    for label_set in clean["top_label_sets"]:
        listed = ", ".join(names[label] for label in label_set["labels"])
        sets.append([f"{{{listed}}}", localize(f"{label_set['rows']:,}")])
    return labels, sets
