"""`sweep`: the parts on this machine's cores."""

import os
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from mldatagen.costs import seconds_to_write
from mldatagen.evaluation.plans import Size
from mldatagen.formats.names import sweep_name
from mldatagen.machine import available_memory
from mldatagen.parallel import Progress, thread_count
from mldatagen.recipes import with_files
from mldatagen.sweeps.grid import Sweep, read_sweep
from mldatagen.sweeps.parts import count_parts, join_parts, write_part
from mldatagen.whole_file import whole_file

_SECONDS_WORTH_PROCESSES = 1.0


def sweep(
    directory: str | os.PathLike[str],
    strategy: Any = None,
    *,
    force: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    **parameters: Any,
) -> Path:
    """Write a data set for each combination of values, `repetitions` times, as one zip.

    It takes `export`'s keywords. Any size, radius, target, strategy or sampling may be a list.
    With `learners` (and `protocol` and `truth`, as in `evaluate`), the zip also holds their
    scores, and a plot of `measure`. `progress` is called with the parts done and their number.
    """
    from joblib import Parallel, delayed

    grid, cores = (
        read_sweep(with_files({"strategy": strategy, **parameters})),
        thread_count(threads),
    )
    seconds = estimated_seconds(grid, available_memory() // min(cores, len(grid)))
    n_parts = count_parts(grid, seconds)
    # Small sets spend their time in Python, so only processes can share them out.
    processes = min(cores, n_parts) if seconds > _SECONDS_WORTH_PROCESSES else 1
    path = Path(directory).expanduser() / sweep_name(grid.combinations[0].name)
    with (
        whole_file(path, replace=force) as file,
        tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as scratch,
    ):
        parts = [Path(scratch, f"{part}.zip") for part in range(n_parts)]
        tasks = (
            delayed(write_part)(grid, n, n_parts, part, cores // processes)
            for n, part in enumerate(parts)
        )
        with closing(Parallel(processes, return_as="generator", batch_size=1)(tasks)) as results:
            for done, _ in enumerate(results, 1):
                if progress:
                    progress(done, n_parts)
        join_parts(grid, parts, file)
    return path


def estimated_seconds(grid: Sweep, memory: int) -> float:
    """On one core. A learner that would not fit in `memory` is refused."""
    seconds = 0.0
    for each in grid.combinations:
        seconds += seconds_to_write(each, grid.output)
        if grid.plan:
            seconds += grid.plan.checked_seconds(Size.planned(each, grid.output), memory)
    return seconds * grid.repetitions
