"""Scores and rank tests as CSV and as text."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from mldatagen.evaluation.latex import scores_latex
from mldatagen.evaluation.measures import MEASURES
from mldatagen.evaluation.naming import learner_title
from mldatagen.evaluation.ranks import Comparison, can_compare, compare_on
from mldatagen.evaluation.results import split_records
from mldatagen.evaluation.scores import Score, Table, tables
from mldatagen.messages.language import ENGLISH, Language
from mldatagen.support.csv_text import csv_text
from mldatagen.support.types import Json, Rows

_SCORE_COLUMNS = (
    "dataset",
    "learner",
    "measure",
    "mean",
    "std",
    "train_noise",
    "test_noise",
    "protocol",
)


def records_csv(records: Sequence[Json]) -> str:
    return csv_text([records[0], *(record.values() for record in records)]) if records else ""


def scores_csv(scores: Iterable[Score]) -> str:
    return records_csv(
        [{name: getattr(score, name) for name in _SCORE_COLUMNS} for score in scores]
    )


def splits_csv(scores: Iterable[Score]) -> str:
    return records_csv(split_records(scores))


def _comparisons(scores: Iterable[Score]) -> Iterator[tuple[Json, Comparison]]:
    for table in filter(can_compare, tables(scores)):
        for measure in table.measures:
            place = {
                "measure": measure,
                "train_noise": table.train_noise,
                "test_noise": table.test_noise,
            }
            yield place, compare_on(table, measure)


def ranks_csv(scores: Iterable[Score]) -> str:
    """Empty if there are too few data sets or learners to rank."""
    return records_csv(
        [
            place
            | {"learner": learner, "average_rank": rank, "n_datasets": len(each.datasets)}
            | {"friedman_p": each.p_value, "critical_difference": each.critical_difference}
            for place, each in _comparisons(scores)
            for learner, rank in each.average_ranks.items()
        ]
    )


def pairs_csv(scores: Iterable[Score]) -> str:
    return records_csv(
        [place | pair for place, each in _comparisons(scores) for pair in each.pairs()]
    )


SCORE_FILES: dict[str, Callable[[Sequence[Score], Language], str]] = {
    "results.csv": lambda scores, _: scores_csv(scores),
    "splits.csv": lambda scores, _: splits_csv(scores),
    "ranks.csv": lambda scores, _: ranks_csv(scores),
    "pairs.csv": lambda scores, _: pairs_csv(scores),
    "results.tex": scores_latex,
}


def ranks_table(table: Table, measures: Iterable[str]) -> tuple[str, Rows]:
    """A title, and a row of average ranks for each measure."""
    rows = [["", *(learner_title(key, ENGLISH) for key in table.learners), "Friedman p"]]
    for measure in measures:
        comparison = compare_on(table, measure)
        ranks = map("{:.2f}".format, comparison.average_ranks.values())
        rows.append([MEASURES[measure].title, *ranks, f"{comparison.p_value:.4f}"])
    title = f"Average ranks on {len(comparison.datasets)} data sets. {table.title(ENGLISH)}"
    title += f". Nemenyi's critical difference is {comparison.critical_difference:.3f}"
    if table.train_noise:  # Some data sets may have no copy with this noise.
        title += f". Ranked: {'; '.join(comparison.datasets)}"
    return title, rows
