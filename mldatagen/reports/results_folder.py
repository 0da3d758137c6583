"""An evaluation's tables and figures, written to a folder."""

import errno
import os
from pathlib import Path

from mldatagen.evaluation.results import Results
from mldatagen.messages.language import ENGLISH
from mldatagen.reports.score_files import SCORE_FILES
from mldatagen.support.atomic_write import atomic_write


def check_results_folder(folder: Path, force: bool) -> None:
    """Fail before the evaluation does any work, and not after it."""
    folder.mkdir(parents=True, exist_ok=True)
    if not force and (earlier := folder / "results.csv").exists():
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(earlier))


def write_results_folder(results: Results, folder: Path) -> None:
    for name, make in SCORE_FILES.items():
        (folder / name).unlink(missing_ok=True)  # An earlier run's ranks must not outlive it.
        if text := make(results, ENGLISH):
            with atomic_write(folder / name, replace=True) as file:
                file.write(text.encode())
