"""Jobs' files: `<job>.<attempt>.draft` while an attempt writes one, `.zip` once it is whole."""

from pathlib import Path

from django.conf import settings

from generator.models import Job, State

_JOBS_AT_ONCE = 500


def draft_of(job: Job) -> Path:
    return Path(settings.JOB_FILES_DIR, f"{job.id}.{job.attempt}.draft")


def keep(draft: Path) -> Path:
    return draft.rename(draft.with_suffix(".zip"))


def remove_strays() -> None:
    """Remove what dead attempts left behind.

    A whole file of a job that this database never knew stays: it may be another database's.
    """
    files = sorted(Path(settings.JOB_FILES_DIR).glob("[0-9a-f]" * 32 + ".*"))
    for first in range(0, len(files), _JOBS_AT_ONCE):
        some = files[first : first + _JOBS_AT_ONCE]
        jobs = Job.objects.only("state", "attempt", "file_name").in_bulk(f.name[:32] for f in some)
        for file in some:
            job = jobs.get(file.name[:32])
            if file.suffix == ".draft" if job is None else not _belongs(file, job):
                file.unlink(missing_ok=True)


def _belongs(file: Path, job: Job) -> bool:
    in_the_making = job.state == State.RUNNING and file.stem == draft_of(job).stem
    return in_the_making or file.name == job.file_name
