"""A file's bytes with its name, and the bounds on what reading it may take."""

import logging
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from bs4 import UnicodeDammit

from mldatagen.messages.problems import excerpt, in_file, input_error
from mldatagen.support.machine import available_memory

# Latin-1 accepts any bytes, so no character detector that happens to be installed is ever asked.
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]
# Beautiful Soup warns of replaced characters when a file is merely empty.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes
    in_zip: bool = False

    @classmethod
    def of(cls, path: Path) -> "Source":
        return cls(path.name, path.read_bytes())

    @property
    def stem(self) -> str:
        return Path(self.name).stem

    def lines(self) -> list[str]:
        text = UnicodeDammit(self.data, user_encodings=_ENCODINGS).unicode_markup or ""
        if "\0" in text:
            raise input_error("unknown_format")
        return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")

    def named_in_problems(self) -> AbstractContextManager[None]:
        return in_file(excerpt(self.name))


@dataclass(frozen=True)
class Limits:
    """By default, what this machine's memory can hold."""

    expanded_bytes: int = field(default_factory=available_memory)
    values: int = field(default_factory=lambda: available_memory() // 8)
    columns: int = 10**7

    def check_bytes(self, size: int) -> None:
        if size > self.expanded_bytes:
            raise input_error("expands_too_far", limit=self.expanded_bytes // 10**6)

    def check_shape(self, n_rows: int, n_columns: int) -> None:
        if n_columns > self.columns:
            raise input_error("too_many_columns", value=n_columns, limit=self.columns)
        if n_rows * n_columns > self.values:
            raise input_error("too_many_to_hold", value=n_rows * n_columns, limit=self.values)
