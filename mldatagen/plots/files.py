"""Figures as files. The same figure always gives the same bytes."""

import io
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from mldatagen.plots.panels import Drawing, FigureOptions
from mldatagen.support.atomic_write import atomic_write

FIGURE_FORMATS = ("svg", "pdf")
_NO_DATE = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
# Text stays text in SVG, and PDF gets TrueType fonts, as many publishers refuse Type 3.
_SETTINGS: Any = {"svg.hashsalt": "mldatagen", "svg.fonttype": "none", "pdf.fonttype": 42}
# `savefig` takes these settings only from Matplotlib's global ones, which are restored afterwards.
_settings_lock = threading.Lock()


def render(drawing: Drawing, options: FigureOptions, formats: Iterable[str]) -> dict[str, bytes]:
    from matplotlib import style

    files = {}
    with _settings_lock, style.context(["default", _SETTINGS]):
        figure = drawing(options)
        for name in formats:
            figure.savefig(file := io.BytesIO(), format=name, metadata=_NO_DATE[name])
            files[name] = file.getvalue()
    return files


def write_figure(drawing: Drawing, folder: Path, stem: str) -> list[Path]:
    """Write it in every format, replacing earlier files."""
    paths = []
    for suffix, content in render(drawing, FigureOptions(), FIGURE_FORMATS).items():
        paths.append(folder / f"{stem}.{suffix}")
        with atomic_write(paths[-1], replace=True) as file:
            file.write(content)
    return paths
