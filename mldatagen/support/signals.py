"""Keeping a terminal's signals from child processes, so that the parent alone answers them."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def children_shielded_from_terminal() -> Iterator[None]:
    """Processes started here never see a Ctrl-C or a hang-up that this process handles.

    Both reach a whole process group, and each child would print a traceback of its own.
    """
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    handled = [each for each in (signal.SIGINT, signal.SIGHUP) if callable(signal.getsignal(each))]
    previous_mask = signal.pthread_sigmask(signal.SIG_BLOCK, handled)  # Children inherit the mask.
    try:
        # The first child would start this helper, and starting it unblocks SIGINT.
        resource_tracker.ensure_running()
        signal.pthread_sigmask(signal.SIG_BLOCK, handled)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous_mask)
