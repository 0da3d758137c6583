"""ARFF, dense or sparse, with labels as Mulan or MEKA marks them."""

import math
import re
from itertools import compress, pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mldatagen.data.dataset import Dataset
from mldatagen.messages.problems import InputError, excerpt, input_error
from mldatagen.reading.arff_header import Attribute, flatten, read_header, unflatten
from mldatagen.reading.cells import Cells, Marks, read_label, split_rows
from mldatagen.reading.labels import LabelChoice, label_columns, loosely
from mldatagen.reading.sources import Limits
from mldatagen.reading.tables import assemble
from mldatagen.support.types import Floats, Integers

_SPARSE_ROW = re.compile(r"\{(?:\s*+\d{1,9}\s++[^\s,{}]++\s*+,?)*+\s*+\}")


def is_arff(lines: list[str]) -> bool:
    return any(line.lstrip()[:9].lower() in ("@relation", "@attribut") for line in lines[:5000])


def read_arff(name: str, lines: list[str], choice: LabelChoice | None, limits: Limits) -> Dataset:
    header = read_header(lines)
    attributes = header.attributes
    names = [attribute.name for attribute in attributes]
    labels = label_columns(names, _meka_choice(header.relation) if choice is None else choice)
    body = [flatten(line) for line in lines[header.n_lines :]]
    numbers = np.flatnonzero([bool(row.strip(",;\t ")) for row in body])
    rows, numbers = [body[index] for index in numbers.tolist()], numbers + header.n_lines + 1
    limits.check_shape(len(rows), len(names))

    is_sparse = np.array([row[0] == "{" for row in rows], bool)
    dense = _dense_cells(list(compress(rows, ~is_sparse)), numbers[~is_sparse], names)
    sparse = _sparse_cells(list(compress(rows, is_sparse)), numbers[is_sparse], names)
    marks, label_set = Marks.of(dense, "."), set(labels)

    def column(index: int) -> Floats:
        attribute, is_label = attributes[index], index in label_set
        if not sparse:
            return _values(dense[index], attribute, is_label, marks)
        values = np.full(len(rows), _omitted_label(attribute) if is_label else 0.0)
        for cells in (part[index] for part in (dense, sparse) if part and len(part[index].lines)):
            values[numbers.searchsorted(cells.lines)] = _values(cells, attribute, is_label, marks)
        return values

    nominal = {index: each.values for index, each in enumerate(attributes) if each.values}
    return assemble(name, names, labels, nominal, len(rows), column)


def _meka_choice(relation: str) -> int | None:
    option = re.search(r"(?:^|[\s:])-C\s*(-?\d{1,9})(.*)", relation, re.IGNORECASE)
    if option and re.search(r"attribute\.(Remove|Reorder)-", option[2]):
        raise input_error("stale_label_count", "labels")
    return -int(option[1]) if option else None


def _dense_cells(rows: list[str], lines: Integers, names: list[str]) -> list[Cells]:
    if not rows:
        return []
    first = rows[0].rstrip(",")
    separator = ";" if first.count(";") > len(names) // 2 or "," not in first else ","
    if ";" not in first and first.count(",") != len(names) - 1 and len(first.split()) == len(names):
        separator, rows = ";", [";".join(row.split()) for row in rows]
    return split_rows([row.rstrip(separator) for row in rows], lines, separator, names)


def _sparse_cells(rows: list[str], lines: Integers, names: list[str]) -> list[Cells]:
    if not rows:
        return []

    def refuse(row: int | np.integer) -> InputError:
        return input_error("bad_sparse_row", line=int(lines[row]), limit=len(names))

    for index, row in enumerate(rows):
        if not _SPARSE_ROW.fullmatch(row):
            raise refuse(index)
    words = pa.array([row[1:-1].replace(",", " ").split() for row in rows], pa.list_(pa.string()))
    row_of = pc.list_parent_indices(words).to_numpy()[::2]
    columns = words.values[::2].cast(pa.int64()).to_numpy()
    order = np.argsort(columns, kind="stable")
    row_of, columns = row_of[order], columns[order]
    repeated = (np.diff(columns, prepend=-1) == 0) & (np.diff(row_of, prepend=-1) == 0)
    if (wrong := repeated | (columns >= len(names))).any():
        raise refuse(row_of[wrong].min())
    texts = pa.chunked_array([words.values.take(2 * order + 1)])
    bounds = pairwise(columns.searchsorted(np.arange(len(names) + 1)).tolist())
    return [
        Cells(name, texts[start:stop], lines[row_of[start:stop]])
        for name, (start, stop) in zip(names, bounds, strict=True)
    ]


def _omitted_label(attribute: Attribute) -> float:
    """A sparse row leaves out a nominal attribute's first value, which need not be 0."""
    first = attribute.values[0] if attribute.values else "0"
    try:
        return read_label(first)
    except InputError:
        raise input_error("bad_label", name=excerpt(attribute.name), value=excerpt(first)) from None


def _values(cells: Cells, attribute: Attribute, is_label: bool, marks: Marks) -> Floats:
    if is_label:
        return cells.convert(read_label)
    if attribute.values is None:
        return cells.numbers(marks)
    codes = {loosely(value): code for code, value in enumerate(attribute.values)}
    codes |= {value: code for code, value in enumerate(attribute.values)}

    def read_code(text: str) -> float:
        for spelling in (unflatten(text), loosely(unflatten(text))):
            if text != "?" and spelling in codes:
                return codes[spelling]
        if text in ("?", ""):
            return math.nan
        raise input_error("undeclared_value")

    return cells.convert(read_code)
