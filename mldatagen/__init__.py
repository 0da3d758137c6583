"""Synthetic multi-label data sets from hyperspheres and hypercubes."""

from mldatagen.exporting import export
from mldatagen.generating import GeneratedData, generate
from mldatagen.problems import InputError

__version__ = "1.0.0"
__all__ = ["GeneratedData", "InputError", "export", "generate"]
