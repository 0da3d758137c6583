"""Ctrl-C, a termination and a closed terminal all stop a command so that it cleans up."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

_STOP_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
# A closed terminal sends SIGHUP twice, and the second must not cut the cleaning short.
_SECONDS_TO_CLEAN_UP = 2


@contextmanager
def interruptible() -> Iterator[None]:
    """Raise `KeyboardInterrupt` on a stop signal, unless it is ignored, as under `nohup`."""
    interrupted_at = None

    def interrupt(*_: object) -> None:
        nonlocal interrupted_at
        if interrupted_at is None or time.monotonic() > interrupted_at + _SECONDS_TO_CLEAN_UP:
            interrupted_at = time.monotonic()
            raise KeyboardInterrupt

    heeded = [each for each in _STOP_SIGNALS if signal.getsignal(each) != signal.SIG_IGN]
    previous_handlers = {each: signal.signal(each, interrupt) for each in heeded}
    try:
        yield
    except Exception as error:
        if interrupted_at is None:
            raise
        # A library that is interrupted while it loads may raise ImportError instead.
        raise KeyboardInterrupt from error
    finally:
        for each, handler in previous_handlers.items():
            # After an interruption only the exit remains, which also stops a sweep's processes.
            signal.signal(each, handler if interrupted_at is None else signal.SIG_IGN)
