"""CSV and its kin, as spreadsheets and scripts save them."""

import math
from collections import Counter
from dataclasses import replace

import numpy as np

from mldatagen.data.dataset import Dataset
from mldatagen.messages.problems import Problem, excerpt, input_error
from mldatagen.reading import cells
from mldatagen.reading.cells import MISSING, Cells, is_number
from mldatagen.reading.csv_layout import SEPARATORS, find_header, find_separator
from mldatagen.reading.labels import LabelChoice, label_columns, loosely
from mldatagen.reading.sources import Limits
from mldatagen.reading.tables import assemble
from mldatagen.support.types import Floats

MAX_CATEGORIES = 1000
_CELLS_SAMPLED = 50


def read_delimited(
    name: str, lines: list[str], choice: LabelChoice | None, limits: Limits
) -> Dataset:
    numbers = np.flatnonzero([bool(line.strip(SEPARATORS + ' "\x1a')) for line in lines])
    rows = [lines[index] for index in numbers.tolist()]
    if not rows:
        raise input_error("empty_file")
    if rows[0].lstrip().startswith(("<?xml", "<labels")):
        raise input_error("xml_as_data")
    separator, width = find_separator(rows)
    if separator == " ":
        separator, rows = "\t", ["\t".join(row.split()) for row in rows]
    limits.check_shape(len(rows), width)
    header, start = find_header(rows, separator, width)
    if start == len(rows):
        raise input_error("empty_file")
    if any(header[width:]):
        raise input_error(
            "row_length", line=int(numbers[start]) + 1, value=width, expected=len(header)
        )
    names = header + [""] * (width - len(header))
    columns = cells.split_rows(rows[start:], numbers[start:] + 1, separator, names[:width])
    columns = [each for each in columns if each.name or any(each.distinct())]

    notes = []
    if header and columns and not columns[0].name:
        columns, notes = columns[1:], [Problem("", "unnamed_column", {})]
    columns = [replace(each, name=each.name or f"column{n}") for n, each in enumerate(columns, 1)]
    names = [each.name for each in columns]
    # Where commas do not separate, a decimal comma is as likely as a point.
    labels, marks = (
        label_columns(names, choice),
        cells.Marks.of(columns, "." if separator == "," else None),
    )
    features = set(range(len(names))).difference(labels)
    nominal = {i: _categories(columns[i]) for i in sorted(features) if _holds_text(columns[i])}
    if nominal:
        listed = excerpt(", ".join(names[index] for index in nominal))
        notes.append(Problem("", "read_as_nominal", {"names": listed}))

    def column(index: int) -> Floats:
        if index in nominal:
            codes = {value: code for code, value in enumerate(nominal[index])}
            return columns[index].convert(lambda text: codes.get(_category(text), math.nan))
        if index in features:
            return columns[index].numbers(marks)
        return columns[index].convert(cells.read_label)

    dataset = assemble(name, names, labels, nominal, len(columns[0].texts), column)
    return replace(dataset, notes=notes)


def _holds_text(column: Cells) -> bool:
    """Text in most cells. In a few, it is a mistake among numbers."""
    for texts in (column.texts[:_CELLS_SAMPLED], column.texts):
        sample = (text.strip() for text in texts.to_pylist())
        if counts := Counter(text for text in sample if text.casefold() not in MISSING):
            break
    if all(map(is_number, list(counts)[:3])):
        return False
    return 2 * sum(count for text, count in counts.items() if is_number(text)) < counts.total()


def _category(text: str) -> str:
    """Red and red are one word, but in a short code such as Aa the case is the meaning."""
    return loosely(text).removesuffix(".") if len(text) > 2 else text


def _categories(column: Cells) -> list[str]:
    present = (text for text in column.distinct() if text.casefold() not in MISSING)
    values = list(dict.fromkeys(map(_category, present)))
    if len(values) > MAX_CATEGORIES:
        raise input_error("too_many_categories", name=excerpt(column.name), limit=MAX_CATEGORIES)
    return values
