"""`log.txt`: the manifest, for people. Numbers are written as in the data files."""

from collections.abc import Iterator

from mldatagen.data.statistics import STATISTIC_TITLES, copy_title
from mldatagen.generation.strategies import STRATEGIES
from mldatagen.inputs.rules import Choice
from mldatagen.inputs.typed_values import as_typed
from mldatagen.messages.language import Language
from mldatagen.support.types import Json
from mldatagen.writing.output import EXPORT_FIELDS


def log_text(manifest: Json, language: Language) -> str:
    strategy = STRATEGIES[manifest["parameters"]["strategy"]]
    sections = {language.translate("Parameters"): list(_parameter_lines(manifest, language))}
    sections |= strategy.log_sections(manifest, language)
    for statistics in manifest["statistics"]:
        title = f"{language.translate('Statistics')}: {copy_title(statistics['noise'], language)}"
        sections[title] = list(_statistics_lines(statistics, language))
    return "\n".join(
        "\n".join([title, "=" * len(title), *lines, ""]) for title, lines in sections.items()
    )


def _parameter_lines(manifest: Json, language: Language) -> Iterator[str]:
    parameters = manifest["parameters"]
    for name, value in (parameters | manifest["output"]).items():
        field = EXPORT_FIELDS[name]
        text = (
            field.rule.show(value, language) if isinstance(field.rule, Choice) else as_typed(value)
        )
        yield f"{language.translate(field.title)}: {text}"
    first = parameters["n_relevant"] + parameters["n_irrelevant"] + 1
    for column, source in enumerate(manifest["redundant_sources"], first):
        yield f"redundant_att{column} = att{source + 1}"


def _statistics_lines(statistics: Json, language: Language) -> Iterator[str]:
    translate = language.translate
    for name, title in STATISTIC_TITLES.items():
        value = statistics[name]
        yield f"{translate(title)}: {value if isinstance(value, int) else f'{value:.4f}'}"
    yield translate("Label frequencies") + " (" + translate("Imbalance ratio") + "):"
    by_label = zip(statistics["label_frequencies"], statistics["imbalance_ratios"], strict=True)
    for number, (frequency, ratio) in enumerate(by_label, 1):
        yield f"  y{number}: {frequency:.6f}" + (f" ({ratio:.4f})" if ratio else "")
    yield translate("Most frequent label sets") + ":"
    for label_set in statistics["top_label_sets"]:
        names = ", ".join(f"y{label + 1}" for label in label_set["labels"])
        yield f"  {{{names}}}: {label_set['rows']}"
    yield translate("Rows by number of labels") + ":"
    for size, rows in enumerate(statistics["rows_by_label_count"]):
        if rows or size == 0:
            yield f"  {size}: {rows}"
