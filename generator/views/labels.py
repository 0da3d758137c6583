"""The table and figures of label statistics."""

from generator.jobs.contract import Json
from generator.wording import current_language
from mldatagen.formats.log import STATISTIC_TITLES, copy_title
from mldatagen.plots import bars

FIGURES = {"frequencies": bars.label_frequencies, "label-counts": bars.rows_by_label_count}


def statistics_table(copies: bars.Copies) -> Json:
    language = current_language()

    def shown(value: float) -> str:
        return language.digits(f"{value:,}" if isinstance(value, int) else f"{value:,.4f}")

    return {
        "columns": [copy_title(copy["noise"], language) for copy in copies],
        "rows": [
            (language.say(title), [shown(copy[name]) for copy in copies])
            for name, title in STATISTIC_TITLES.items()
        ],
    }


def draw(copies: bars.Copies, name: str) -> str | None:
    return FIGURES[name](copies, current_language()) if name in FIGURES else None
