"""What a file format declares about itself."""

from collections.abc import Callable
from dataclasses import dataclass

from mldatagen.generation.parameters import Parameters
from mldatagen.writing.subsets import Subset
from mldatagen.writing.zip_writer import ZipWriter


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    # Writes each copy of the subset into the zip, as a member whose name ends with the suffix.
    write: Callable[[ZipWriter, Subset, str], None]
    # Upper bounds on the space that one value takes in the zip.
    bytes_per_feature: int = 5
    bytes_per_label: int = 1
    # For a format that is not streamed, the memory that one row takes.
    memory_per_row: Callable[[Parameters], int] = lambda parameters: 0
    # Raises `InputError` if the format cannot hold the data set.
    check: Callable[[Parameters], None] = lambda parameters: None
