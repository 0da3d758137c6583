"""Rows of text as columns, and each column as numbers, categories or labels.

Arrow does the bulk. Python sees only the distinct cells that Arrow cannot read.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from mldatagen.inputs.typed_values import read_number
from mldatagen.messages.problems import InputError, excerpt, input_error
from mldatagen.support.types import Floats, Integers

MISSING = frozenset({"?", "", "na", "n/a", "#n/a", "nan", "null"})
_LABEL_WORDS = {
    **dict.fromkeys(["true", "t", "yes", "y", "sim", "s", "verdadeiro"], 1.0),
    **dict.fromkeys(["false", "f", "no", "n", "não", "nao", "falso"], 0.0),
}
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([.,'\s])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d*)?")
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")
_DECIMALS = re.compile(r"([.,])\d+(e[+-]?\d+|%)?$", re.IGNORECASE)
_CELLS_SAMPLED = 5000


@dataclass(frozen=True)
class Cells:
    """One column's texts, and the line of the file that each stands on."""

    name: str
    texts: pa.ChunkedArray
    lines: Integers

    def distinct(self) -> list[str]:
        return [text.strip() for text in self.texts.unique().to_pylist()]

    def convert(self, read: Callable[[str], float]) -> Floats:
        encoded = self.texts.combine_chunks().dictionary_encode()
        codes, values = encoded.indices.to_numpy(), []
        for code, text in enumerate(encoded.dictionary.to_pylist()):
            try:
                values.append(read(text.strip()))
            except InputError as error:
                place = {
                    "line": int(self.lines[np.argmax(codes == code)]),
                    "name": excerpt(self.name),
                }
                raise input_error(error.problems[0].code, value=excerpt(text), **place) from None
        converted: Floats = np.array(values, np.float64).take(codes)
        return converted

    def numbers(self, marks: "Marks") -> Floats:
        with suppress(pa.ArrowInvalid):
            values = self._plain_numbers(marks.decimal)
            if values is not None and not np.isinf(values).any():
                return values
        mark = marks.after(self.distinct()).decimal
        return self.convert(lambda text: read_cell(text, mark))

    def _plain_numbers(self, mark: str | None) -> Floats | None:
        texts = self.texts
        if mark != "." and pc.any(pc.match_substring(texts, ".")).as_py():
            return None
        if mark == ",":
            texts = pc.replace_substring(texts, ",", ".")
        try:
            values: Floats = texts.cast(pa.float64()).to_numpy()
        except pa.ArrowInvalid:
            values = pc.ascii_trim_whitespace(texts).cast(pa.float64()).to_numpy()
        return values


def split_rows(
    rows: Sequence[str], lines: Integers, separator: str, names: list[str]
) -> list[Cells]:
    wrong_rows = []

    def stop_at(row: pa.csv.InvalidRow) -> str:
        wrong_rows.append(row)
        return "error"

    keys, text = [str(index) for index in range(len(names))], "\n".join([*rows, ""]).encode()
    try:
        table = pa.csv.read_csv(
            pa.BufferReader(text),
            # Threads would hide which row is wrong. Blocks hold many rows, however wide.
            pa.csv.ReadOptions(
                column_names=keys, use_threads=False, block_size=max(1 << 22, 1000 * len(names))
            ),
            pa.csv.ParseOptions(
                delimiter=separator, newlines_in_values=b'"' in text, invalid_row_handler=stop_at
            ),
            pa.csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        if not wrong_rows:
            raise input_error("damaged_file", format="CSV/ARFF") from None
        row = wrong_rows[0]
        line = int(lines[row.number - 1])
        raise input_error(
            "row_length", line=line, value=row.actual_columns, expected=len(names)
        ) from None
    return [Cells(name, texts, lines) for name, texts in zip(names, table.columns, strict=True)]


@dataclass(frozen=True)
class Marks:
    """The decimal marks that a file's clear numbers show, and the one to assume if none do."""

    seen: frozenset[str]
    assumed: str | None

    @classmethod
    def of(cls, columns: Sequence[Cells], assumed: str | None) -> "Marks":
        rows = max(10, _CELLS_SAMPLED // max(1, len(columns)))
        sample = {text.strip() for each in columns for text in each.texts[:rows].to_pylist()}
        return cls(frozenset(), assumed).after(sample)

    def after(self, texts: Iterable[str]) -> "Marks":
        seen, assumed = set(self.seen), self.assumed
        for text in texts:
            if _AMBIGUOUS.fullmatch(text):
                assumed = None if "," in text else assumed
            elif found := _DECIMALS.search(text):
                # A mark that comes twice groups thousands, so the other is the decimal one.
                mark = found[1] if text.count(found[1]) == 1 else ".,".replace(found[1], "")
                if mark not in seen and is_number(text):
                    seen.add(mark)
        return Marks(frozenset(seen), assumed)

    @property
    def decimal(self) -> str | None:
        """None if it cannot be told."""
        return self.assumed if not self.seen else min(self.seen) if len(self.seen) == 1 else None


def read_cell(text: str, mark: str | None) -> float:
    """A number as a spreadsheet may spell it; NaN if it is missing."""
    if text.casefold() in MISSING:
        return math.nan
    ambiguous = _AMBIGUOUS.fullmatch(text)
    if ambiguous and mark is None:
        raise input_error("ambiguous_number")
    if (grouped := _GROUPED.fullmatch(text)) and not (ambiguous and ambiguous[1] == mark):
        text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
    try:
        return read_number(text)
    except InputError:
        raise input_error("bad_number") from None


def is_number(text: str) -> bool:
    try:
        return not math.isnan(read_cell(text, "."))
    except InputError:
        return False


def read_label(text: str) -> float:
    """1, 0 or -1."""
    if text.casefold() in _LABEL_WORDS:
        return _LABEL_WORDS[text.casefold()]
    if re.fullmatch(r"[+-]?[01]([.,]0*)?(e[+-]?0+)?", text, re.I):
        return float(text.replace(",", "."))
    raise input_error("bad_label")


def is_label_value(text: str) -> bool:
    try:
        read_label(text)
    except InputError:
        return False
    return True
