"""A progress bar that appears, and is imported, only once a run has proved long."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from mldatagen.support.types import Progress

_SECONDS_BEFORE_SHOWING = 0.5


@contextmanager
def progress_bar(unit: str) -> Iterator[Progress]:
    show_at = time.monotonic() + _SECONDS_BEFORE_SHOWING
    bar = None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if done >= total:
            stack.close()  # The next stage's bar can then take its line.
        elif bar is not None:
            bar.total = total
            bar.update(done - bar.n)
        elif time.monotonic() > show_at and sys.stderr.isatty():
            from tqdm import tqdm

            bar = stack.enter_context(
                tqdm(total=total, initial=done, unit=f" {unit}", unit_scale=True, leave=False)
            )

    with ExitStack() as stack:
        yield report
