"""Label statistics, for generated and uploaded data alike."""

from generator.jobs.contract import Json
from generator.models import Job
from generator.wording import current_language
from mldatagen.formats.log import statistics_rows
from mldatagen.plots import bars

FIGURES = {"frequencies.svg": bars.label_frequencies, "label-counts.svg": bars.rows_by_label_count}


def page_context(job: Job) -> Json:
    return {"statistics": statistics_rows(job.result["statistics"], current_language())}


def document(job: Job, name: str) -> str | None:
    return FIGURES[name](job.result["statistics"], current_language()) if name in FIGURES else None
