"""Drawing figures in other processes, as Matplotlib would hold the web server's GIL."""

import atexit
import logging
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

import psutil
from django.conf import settings
from django.utils import translation

from generator.jobs.process_pool import JobProcess, ProcessPool
from generator.messages import current_language
from mldatagen.plots.files import render
from mldatagen.plots.panels import Drawing, FigureOptions

logger = logging.getLogger(__name__)

MAX_SECONDS = 60  # To wait for a turn, and again to draw.
_SECONDS_BETWEEN_CHECKS = 0.1
# In each web process. A waiting request holds one of its 32 threads, so half stay free for pages.
_drawing, _admitted = threading.Semaphore(2), threading.Semaphore(16)


class Busy(Exception):
    """Too many figures are waiting."""


class NotDrawn(Exception):
    """The drawing failed, or went past the limit of time or memory."""


def serve(server: Connection) -> None:
    with server, suppress(EOFError, ConnectionError):
        while True:
            server.send(_render(*server.recv()))


def _render(drawing: Drawing, file_format: str, language: str, columns: int) -> bytes | None:
    try:
        with translation.override(language), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # The browser has fonts for other scripts.
            options = FigureOptions(current_language(), columns)
            return render(drawing, options, [file_format])[file_format]
    except Exception:
        logger.exception("A figure failed")
        return None


drawing_processes = ProcessPool(serve)
atexit.register(drawing_processes.kill_all)


@contextmanager
def _one_of(places: threading.Semaphore, seconds: float) -> Iterator[None]:
    if not places.acquire(timeout=seconds):
        raise Busy
    try:
        yield
    finally:
        places.release()


def _answer_of(process: JobProcess) -> bytes:
    deadline = time.monotonic() + MAX_SECONDS
    while not process.pipe.poll(_SECONDS_BETWEEN_CHECKS):
        if time.monotonic() > deadline or process.memory() > settings.MEMORY_MB * 10**6:
            raise NotDrawn
    if not isinstance(content := process.pipe.recv(), bytes):
        raise NotDrawn
    return content


def draw(drawing: Drawing, file_format: str, columns: int) -> bytes:
    """The figure's file, in the current language."""
    try:
        with (
            _one_of(_admitted, 0),
            _one_of(_drawing, MAX_SECONDS),
            drawing_processes.borrow() as process,
        ):
            process.pipe.send((drawing, file_format, translation.get_language(), columns))
            return _answer_of(process)
    except (ConnectionError, EOFError, psutil.Error) as error:
        raise NotDrawn from error
