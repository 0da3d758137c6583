"""CSV and its kin, as spreadsheets and scripts save them."""

import csv
import math
from collections import Counter
from dataclasses import replace

import numpy as np

from mldatagen.datasets import Dataset
from mldatagen.problems import Problem, excerpt, refusal
from mldatagen.reading import cells
from mldatagen.reading.cells import MISSING, Cells, is_number
from mldatagen.reading.labels import LabelChoice, label_columns, loosely
from mldatagen.reading.sources import Limits
from mldatagen.reading.tables import assemble
from mldatagen.synthesis.grid import Floats

MAX_CATEGORIES = 1000
_SEPARATORS = "\t;|,"  # The comma comes last, as it may be a decimal mark.
_ROWS_SAMPLED = 40
_CELLS_SAMPLED = 50


def read_delimited(
    name: str, lines: list[str], choice: LabelChoice | None, limits: Limits
) -> Dataset:
    numbers = np.flatnonzero([bool(line.strip(_SEPARATORS + ' "\x1a')) for line in lines])
    rows = [lines[index] for index in numbers.tolist()]
    if not rows:
        raise refusal("empty_file")
    separator, width = _layout(rows[:_ROWS_SAMPLED])
    if separator == " ":
        separator, rows = "\t", ["\t".join(row.split()) for row in rows]
    limits.check_shape(len(rows), width)
    header, start = _header(rows, separator, width)
    if start == len(rows):
        raise refusal("empty_file")
    names = header + [""] * (width - len(header))
    columns = cells.split_rows(rows[start:], numbers[start:] + 1, separator, names[:width])
    columns = [each for each in columns if each.name or any(each.distinct())]

    notes = []
    if header and columns and not columns[0].name:
        columns, notes = columns[1:], [Problem("", "unnamed_column", {})]
    columns = [replace(each, name=each.name or f"column{n}") for n, each in enumerate(columns, 1)]
    names = [each.name for each in columns]
    labels, mark = label_columns(names, choice), cells.decimal_mark(columns)
    features = set(range(len(names))).difference(labels)
    nominal = {i: _categories(columns[i]) for i in sorted(features) if _holds_text(columns[i])}
    if nominal:
        listed = excerpt(", ".join(names[index] for index in nominal))
        notes.append(Problem("", "read_as_nominal", {"names": listed}))

    def column(index: int) -> Floats:
        if index in nominal:
            codes = {value: code for code, value in enumerate(nominal[index])}
            return columns[index].convert(lambda text: codes.get(loosely(text), math.nan))
        if index in features:
            return columns[index].numbers(mark)
        return columns[index].convert(cells.read_label)

    dataset = assemble(name, names, labels, nominal, len(columns[0].texts), column)
    return replace(dataset, notes=notes)


def _fields(row: str, separator: str) -> list[str]:
    try:
        return row.split() if separator == " " else next(csv.reader([row], delimiter=separator))
    except csv.Error:
        raise refusal("damaged_file", format="CSV") from None


def _layout(sample: list[str]) -> tuple[str, int]:
    """The first separator that cuts most rows in three or more, and their usual width."""
    for separator in _SEPARATORS + " ":
        widths = [len(_fields(row, separator)) for row in sample if any(map(str.isdigit, row))]
        split = [width for width in reversed(widths) if width > 2]
        if split and (2 * len(split) > len(widths) or (widths[-1] > 2 and len(split) > 1)):
            return separator, Counter(split).most_common(1)[0][0]
    raise refusal("unknown_format")


def _header(rows: list[str], separator: str, width: int) -> tuple[list[str], int]:
    """The columns' names, if any, and where the data starts. Titles on top are passed over."""
    header: list[str] = []
    reader = csv.reader(rows, delimiter=separator)
    while (start := reader.line_num) < min(len(rows), _ROWS_SAMPLED):
        try:
            fields = [" ".join(field.split()) for field in next(reader)]
        except csv.Error:
            raise refusal("damaged_file", format="CSV") from None
        filled = [field for field in fields if field]
        if cells.count_label_values(filled) >= 2 or (header and any(map(is_number, filled))):
            return header, start
        if len(filled) > 2 and all(map(is_number, filled)):
            return header, start
        if len(filled) >= max(3, len(list(filter(None, header))), width // 2):
            # R leaves the column of row names out of the header.
            is_short = len(fields) == width - 1 and not rows[-1].endswith(separator)
            header = ["", *fields] if is_short else fields
    return header, start


def _holds_text(column: Cells) -> bool:
    """Text in most cells. In a few, it is a mistake among numbers."""
    sample = [text.strip() for text in column.texts[:_CELLS_SAMPLED].to_pylist()]
    counts = Counter(text for text in sample if text.casefold() not in MISSING)
    if all(map(is_number, list(counts)[:3])):
        return False
    return 2 * sum(count for text, count in counts.items() if is_number(text)) < counts.total()


def _categories(column: Cells) -> list[str]:
    values = [
        each for each in dict.fromkeys(map(loosely, column.distinct())) if each not in MISSING
    ]
    if len(values) > MAX_CATEGORIES:
        raise refusal("too_many_categories", name=excerpt(column.name), limit=MAX_CATEGORIES)
    return values
