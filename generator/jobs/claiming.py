"""Which job a worker takes next, and with how many threads.

A machine's cores are divided into lanes, shared by all its workers. A job with a lane uses that
lane's cores. A long job waits for one; a quick job does without, on one thread.
"""

import os
import secrets
import socket
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Now

from generator.models import Job, State, Worker

INSTANT_SECONDS = 0.1
QUICK_SECONDS = 5.0

# The environment carries a worker's name to the processes of its pool.
_NAME_VARIABLE = "_MLDATAGEN_WORKER"


def name_this_worker() -> str:
    os.environ[_NAME_VARIABLE] = f"{socket.gethostname()}-{secrets.token_hex(4)}"
    return this_worker()


def this_worker() -> str:
    return os.environ[_NAME_VARIABLE]


@cache
def _machine() -> str:
    # Containers on one machine differ in host name, but share the kernel's boot.
    boot_id = Path("/proc/sys/kernel/random/boot_id")
    return boot_id.read_text().strip() if boot_id.exists() else socket.gethostname()


def _free_lane() -> str | None:
    lanes = {f"{_machine()}/{number}" for number in range(settings.LANES)}
    taken = Job.objects.filter(lane__in=lanes).values_list("lane", flat=True)
    return min(lanes.difference(taken), default=None)


def threads_for(job: Job) -> int:
    return int(settings.CORES // settings.LANES) if job.lane else 1


def claimable() -> QuerySet[Job]:
    unfinished_children = Job.objects.filter(parent=OuterRef("pk")).exclude(state=State.DONE)
    return Job.objects.filter(~Exists(unfinished_children), state=State.QUEUED)


def claim_next(worker: str) -> Job | None:
    is_registered = Exists(Worker.objects.filter(name=worker))
    while True:
        lane = _free_lane()
        waiting = claimable().filter(is_registered)
        if lane is None:
            waiting = waiting.filter(estimated_seconds__lte=QUICK_SECONDS)
        # Child jobs go last, so that other jobs can run between them.
        ranked = waiting.alias(
            child=Q(parent__isnull=False), slow=Q(estimated_seconds__gt=INSTANT_SECONDS)
        )
        job = ranked.order_by("child", "slow", "created_at").first()
        if job is None:
            return None
        job.lane = lane if job.estimated_seconds > INSTANT_SECONDS else None
        unclaimed = waiting.filter(pk=job.pk, attempt=job.attempt)
        job.attempt += 1
        claim = {"attempt": job.attempt, "lane": job.lane, "worker": worker, "heartbeat_at": Now()}
        try:
            with transaction.atomic():
                if unclaimed.update(state=State.RUNNING, **claim):
                    return job
        except IntegrityError:
            continue  # Another worker took the lane first.
