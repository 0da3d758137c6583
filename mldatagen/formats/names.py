"""The names of the zip and of its members."""

import re

from mldatagen.parameters import DEFAULTS, Parameters
from mldatagen.synthesis.strategies import STRATEGIES
from mldatagen.typed_values import plain_number

LOG = "log.txt"
MANIFEST = "manifest.json"

_MAX_STEM_BYTES = 180  # File systems allow 255, and suffixes need room.
_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?=\.|$)", re.IGNORECASE)


def archive_name(parameters: Parameters) -> str:
    tool = STRATEGIES[parameters.strategy].tool
    return f"{tool}_{parameters.n_relevant}_{parameters.n_irrelevant}_{parameters.n_redundant}.zip"


def sweep_name(name: str) -> str:
    return f"{safe_stem(name)}_sweep.zip"


def safe_stem(name: str) -> str:
    """Letters, digits, dots and dashes of any script; every other run becomes an underscore."""
    stem = re.sub(r"[^\w.-]+|\.{2,}", "_", name)
    stem = stem.encode()[:_MAX_STEM_BYTES].decode(errors="ignore").strip("._-")
    return _WINDOWS_DEVICE.sub(r"\1_", stem) or str(DEFAULTS["name"])


def noise_suffix(level: float) -> str:
    return f"_noise_{plain_number(level)}" if level else ""
