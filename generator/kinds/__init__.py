"""The kinds of job. Each module turns a request into an order, and runs it."""

from typing import Protocol

from generator.jobs.contract import Json, Workbench
from generator.kinds import evaluation, generation, sweep
from generator.models import Job


class Kind(Protocol):
    def run(self, job: Job, bench: Workbench) -> Json: ...


KINDS: dict[str, Kind] = {"generation": generation, "evaluation": evaluation, "sweep": sweep}
