"""Running work on a pool of threads, with results in order and few of them held at once."""

import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from mldatagen.support.machine import available_cores

if TYPE_CHECKING:
    from concurrent.futures import Future

Item = TypeVar("Item")
Result = TypeVar("Result")

MAX_DEFAULT_THREADS = 8


def default_threads() -> int:
    return min(available_cores(), MAX_DEFAULT_THREADS)


@cache
def _blas_libraries(scipy_is_loaded: bool) -> Any:
    """The search takes milliseconds, so it is repeated only when SciPy has loaded its own BLAS."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")


class _SingleThreadedBlas:
    """Limits BLAS to one thread. The limit is global, so it is lifted when the last user leaves."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limit = ExitStack()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if self._users == 0:
                self._limit.enter_context(
                    _blas_libraries("scipy.linalg" in sys.modules).limit(limits=1)
                )
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if self._users == 0:
                    self._limit.close()


single_threaded_blas = _SingleThreadedBlas()


@cache
def _keep_freed_memory() -> None:
    # glibc hands freed arrays back to the kernel, and faults them in again for the next block,
    # until it has seen a larger allocation freed. This one is never touched, so it costs nothing.
    np.empty(30 << 20, np.uint8)


def map_in_order(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Generator[Result, None, None]:
    _keep_freed_memory()
    first_two = list(islice(rest := iter(items), 2))
    items = chain(first_two, rest)
    if len(first_two) <= 1:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with single_threaded_blas():
        if threads == 1:
            yield from map(work, items)
            return
        pool = ThreadPoolExecutor(threads)
        running: deque[Future[Result]] = deque()
        try:
            for item in items:
                running.append(pool.submit(work, item))
                if len(running) > threads + 1:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
