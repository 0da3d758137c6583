"""One attempt at a job. It can change the job's row only while it is the current attempt."""

import errno
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, connection
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import translation

from generator.jobs import files
from generator.jobs.claiming import threads_for
from generator.jobs.kinds import JobContext
from generator.jobs.transitions import fail, finish
from generator.messages import site_error
from generator.models import Job, State
from mldatagen.messages.problems import InputError

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_BEATS = 0.25


class Superseded(Exception):
    """The job was cancelled, deleted, timed out or given to another attempt."""


class Heartbeat(threading.Thread):
    def __init__(self, current: QuerySet[Job]) -> None:
        super().__init__(daemon=True)
        self._current = current
        self._progress = 0.0
        self.over = threading.Event()

    def report(self, done: int, total: int) -> None:
        if self.over.is_set():
            raise Superseded
        self._progress = done / total

    def run(self) -> None:
        started = time.monotonic()
        while not self.over.wait(SECONDS_BETWEEN_BEATS):
            try:
                if (seconds := time.monotonic() - started) > settings.MAX_JOB_SECONDS:
                    fail(self._current, site_error("out_of_time", limit=settings.MAX_JOB_SECONDS))
                if not self._current.update(
                    heartbeat_at=Now(), progress=self._progress, seconds=seconds
                ):
                    self.over.set()
            except DatabaseError as error:
                logger.warning("A heartbeat was lost: %s", error)
                connection.close()
        connection.close()


@contextmanager
def _heartbeat(current: QuerySet[Job]) -> Iterator[Heartbeat]:
    heartbeat = Heartbeat(current)
    heartbeat.start()
    try:
        yield heartbeat
    finally:
        heartbeat.over.set()
        heartbeat.join()


def run(job: Job) -> None:
    current = Job.objects.filter(pk=job.pk, state=State.RUNNING, attempt=job.attempt)
    file = files.file_of(job)
    try:
        try:
            files.begin(file)
            with _heartbeat(current) as heartbeat, translation.override(job.language):
                assert job.traits.run
                result = job.traits.run(job, JobContext(file, threads_for(job), heartbeat.report))
            finish(current, result, file)
        finally:
            files.settle(file)  # Before a failure is recorded: the database may need the room.
    except Superseded:
        pass
    except DatabaseError:
        raise  # The job is not at fault. Its lease runs out, and it runs again.
    except Exception as error:
        explanation = _explain(error)
        if fail(current, explanation) and explanation is not error:
            logger.exception("%s failed", job)


def _explain(error: Exception) -> InputError:
    if isinstance(error, InputError):
        return error
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return site_error("disk_full")
    return site_error("out_of_memory" if isinstance(error, MemoryError) else "unexpected")
