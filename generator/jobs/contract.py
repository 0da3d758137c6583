"""What a kind of job says about itself, and what it is given to work with."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from mldatagen.parallel import Progress

Json = dict[str, Any]


@dataclass(frozen=True)
class Order:
    """A checked request, ready for the queue."""

    kind: str
    title: str
    parameters: Json
    cost: float
    disk_needed: int = 0
    n_parts: int = 0
    private: bool = False
    finished: tuple[Json, bytes] | None = None  # Its result and file, if no work is left.


@dataclass(frozen=True)
class Workbench:
    file: Path  # This attempt's own. What is written there becomes the job's file.
    threads: int
    progress: Progress  # Raises once the attempt should stop.
