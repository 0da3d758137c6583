"""Results as CSV and LaTeX."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, fields

from mldatagen.evaluation.measures import MEASURES
from mldatagen.evaluation.scores import Score, Table, learner_title, tables
from mldatagen.messages.language import Language
from mldatagen.support.csv_text import csv_text

_MEASURES_PER_TABLE = 6
_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "*": "{*}"}
)


def scores_csv(scores: Sequence[Score]) -> str:
    return csv_text([[field.name for field in fields(Score)], *map(astuple, scores)])


def mean_and_deviation(score: Score, language: Language, decimals: int = 3) -> str:
    deviation = f" ({score.std:.{decimals}f})" if score.std else ""
    return language.localize(f"{score.mean:.{decimals}f}{deviation}")


def scores_latex(scores: Sequence[Score], language: Language) -> str:
    """Tables that need no package, with the best in bold."""
    return "\n".join(
        line
        for table in tables(scores)
        for names in [table.measures]
        for first in range(0, len(names), _MEASURES_PER_TABLE)
        for line in _latex_table(table, names[first : first + _MEASURES_PER_TABLE], language)
    )


def _latex_table(table: Table, measures: list[str], language: Language) -> Iterator[str]:
    def row(*cells: str) -> str:
        return " & ".join(cells) + r" \\"

    best = table.best()
    yield rf"\begin{{table}}\centering\scriptsize\caption{{{table.title(language)}}}"
    yield rf"\begin{{tabular}}{{ll{'r' * len(measures)}}}\hline"
    titles = [language.translate(MEASURES[measure].title) for measure in measures]
    yield row(language.translate("Data set"), language.translate("Learner"), *titles) + r"\hline"
    for (dataset, learner), scores in table.rows.items():
        names = (
            name.translate(_LATEX_ESCAPES) for name in (dataset, learner_title(learner, language))
        )
        cells = {measure: mean_and_deviation(scores[measure], language) for measure in measures}
        yield row(
            *names,
            *(rf"\textbf{{{text}}}" if scores[m] in best else text for m, text in cells.items()),
        )
    yield r"\hline\end{tabular}"
    yield "\\end{table}\n"
