"""Synthetic multi-label data sets from hyperspheres and hypercubes."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mldatagen.datasets import Dataset
from mldatagen.exporting import export
from mldatagen.generating import GeneratedData, generate
from mldatagen.problems import InputError

if TYPE_CHECKING:
    from mldatagen.evaluation.experiment import evaluate
    from mldatagen.reading.loading import load
    from mldatagen.sweeps.running import sweep

__version__ = "1.0.0"
__all__ = [
    "Dataset",
    "GeneratedData",
    "InputError",
    "evaluate",
    "export",
    "generate",
    "load",
    "sweep",
]

# These take far longer to import than a small data set takes to generate.
_ON_DEMAND = {
    "evaluate": "evaluation.experiment",
    "load": "reading.loading",
    "sweep": "sweeps.running",
}


def __getattr__(name: str) -> Any:
    if name == "learners":
        return import_module("mldatagen.learners")
    if name in _ON_DEMAND:
        return getattr(import_module(f"mldatagen.{_ON_DEMAND[name]}"), name)
    raise AttributeError(f"module 'mldatagen' has no attribute {name!r}")
