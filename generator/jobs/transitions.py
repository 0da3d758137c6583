"""Changes of state. Each is one conditional UPDATE, which returns how many jobs it changed."""

from pathlib import Path

from django.db.models import F, QuerySet
from django.db.models.functions import Now

from generator.models import Job, State
from mldatagen.messages.problems import InputError
from mldatagen.support.types import Json


def end(jobs: QuerySet[Job], state: State, **outcome: object) -> int:
    return jobs.update(state=state, lane=None, finished_at=Now(), **outcome)


def fail(jobs: QuerySet[Job], error: InputError) -> int:
    return end(jobs, State.FAILED, problems=[vars(problem) for problem in error.problems])


def requeue(jobs: QuerySet[Job], *, crashed: bool) -> int:
    return jobs.update(
        state=State.QUEUED, lane=None, progress=0, crashes=F("crashes") + int(crashed)
    )


def finish(jobs: QuerySet[Job], result: Json, file: Path) -> int:
    stored = {"file_name": file.name, "file_size": file.stat().st_size} if file.exists() else {}
    return end(jobs, State.DONE, result=result, progress=1, **stored)
