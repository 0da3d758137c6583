"""Changes of state. Each is one conditional UPDATE, which returns how many jobs it changed."""

from django.db.models import F, QuerySet
from django.db.models.functions import Now

from generator.models import Job, State
from mldatagen.problems import InputError


def end(jobs: QuerySet[Job], state: State, **outcome: object) -> int:
    return jobs.update(state=state, lane=None, finished_at=Now(), **outcome)


def fail(jobs: QuerySet[Job], error: InputError) -> int:
    return end(jobs, State.FAILED, problems=[vars(problem) for problem in error.problems])


def requeue(jobs: QuerySet[Job], *, died: bool) -> int:
    return jobs.update(state=State.QUEUED, lane=None, progress=0, deaths=F("deaths") + int(died))
