"""Label statistics, for generated and uploaded data alike."""

from generator.messages import current_language
from generator.models import Job
from mldatagen.plots import bars, heat_map
from mldatagen.reports.tables import label_tables, statistics_rows
from mldatagen.support.types import Json

FIGURES = {
    "frequencies.svg": bars.label_frequencies,
    "label-counts.svg": bars.rows_by_label_count,
    "cooccurrence.svg": heat_map.cooccurrence,
}
LABELS_ON_PAGE = 50


def page_context(job: Job, names: list[str]) -> Json:
    copies, language = job.result["statistics"], current_language()
    by_label, sets = label_tables(copies[0], names, language)
    return {
        "statistics": statistics_rows(copies, language),
        "label_table": by_label[: 1 + LABELS_ON_PAGE],
        "set_table": sets,
    }


def document(job: Job, name: str) -> str | None:
    return FIGURES[name](job.result["statistics"], current_language()) if name in FIGURES else None
