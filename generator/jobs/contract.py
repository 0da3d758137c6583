"""What a kind of job says about itself, and what it is given to work with."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mldatagen.parallel import Progress

Json = dict[str, Any]


@dataclass(frozen=True)
class Order:
    """A checked request, ready for the queue. The fields are those of `Job`."""

    kind: str
    title: str
    parameters: Json
    cost: float
    disk_needed: int = 0


@dataclass(frozen=True)
class Workbench:
    file: Path  # This attempt's own. What is written there becomes the job's file.
    threads: int
    progress: Progress  # Raises once the attempt should stop.
