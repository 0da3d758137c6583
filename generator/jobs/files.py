"""Jobs' files. Each attempt writes its own, with a marker until the file is kept or removed."""

from pathlib import Path

from django.conf import settings

from generator.models import Job, State
from mldatagen.support.atomic_write import atomic_write


def _markers() -> Path:
    return Path(settings.JOB_FILES_DIR, "unsettled")


def file_of(job: Job) -> Path:
    return Path(settings.JOB_FILES_DIR, f"{job.id}.{job.attempt}.zip")


def begin(file: Path) -> None:
    _markers().mkdir(exist_ok=True)
    (_markers() / file.name).touch()


def write(job: Job, content: bytes) -> None:
    with atomic_write(file_of(job), replace=True) as file:
        file.write(content)


def settle(file: Path) -> None:
    """Remove the file, unless its job has recorded it."""
    if not Job.objects.filter(pk=file.name.partition(".")[0], file_name=file.name).exists():
        try:
            file.unlink(missing_ok=True)
        except PermissionError:
            # Windows cannot remove a file that is being downloaded, so we mark it for later.
            begin(file)
            return
    (_markers() / file.name).unlink(missing_ok=True)


def remove_abandoned() -> None:
    """Settle the marked files that no running attempt is writing."""
    marked = {Path(settings.JOB_FILES_DIR, marker.name) for marker in _markers().glob("*.zip")}
    running = Job.objects.filter(state=State.RUNNING).only("attempt")
    for file in marked.difference(map(file_of, running)):
        settle(file)


def discard(job: Job) -> None:
    if job.file_name:
        Job.objects.filter(pk=job.pk, file_name=job.file_name).update(file_name="", file_size=0)
        settle(job.file)
