"""Where a delimited file's separator, header and first row of data are."""

import csv
from collections import Counter
from itertools import pairwise

from mldatagen.messages.problems import input_error
from mldatagen.reading.cells import MISSING, is_label_value, is_number

SEPARATORS = "\t;|,"  # The comma comes last, as it may be a decimal mark.
ROWS_SAMPLED = 40
_COLUMNS_SAMPLED = 40


def _records(rows: list[str], separator: str) -> list[tuple[int, list[str]]]:
    """The first records' fields, each with the row that it starts on."""
    reader, records = csv.reader(rows[:ROWS_SAMPLED], delimiter=separator), []
    try:
        while (start := reader.line_num) < min(len(rows), ROWS_SAMPLED):
            records.append((start, [" ".join(field.split()) for field in next(reader)]))
    except csv.Error:
        raise input_error("damaged_file", format="CSV") from None
    return records


def find_separator(rows: list[str]) -> tuple[str, int]:
    """The one that cuts the most rows into the same number of fields, and that number."""

    def commonest(widths: list[int]) -> tuple[int, int]:
        counts = Counter(width for width in reversed(widths) if width > 2)
        return counts.most_common(1)[0] if counts else (0, 0)

    found = {each: commonest([len(f) for _, f in _records(rows, each)]) for each in SEPARATORS}
    separator = max(found, key=lambda each: found[each][1])
    spaces = commonest(
        [len(row.split()) for row in rows[:ROWS_SAMPLED] if f"{separator} " not in row]
    )
    if spaces[1] > found[separator][1]:
        return " ", spaces[0]
    if not found[separator][1]:
        raise input_error("unknown_format")
    return separator, found[separator][0]


def find_header(rows: list[str], separator: str, width: int) -> tuple[list[str], int]:
    """The columns' names, if any, and the row where data starts. Titles on top are passed over."""
    records = _records(rows, separator)
    whole = [fields for _, fields in reversed(records) if len(fields) == width] or [[""]]
    model = max(whole, key=lambda fields: sum(map(is_label_value, fields[-_COLUMNS_SAMPLED:])) > 1)
    if len(whole) == 1 and not any(map(is_label_value, model)):
        raise input_error("empty_file")
    header: list[str] = []
    for start, fields in records:
        if fields[0].startswith("#"):  # As NumPy marks a header.
            fields = [name for name in [fields[0].lstrip("# ")] if name] + fields[1:]
        if len(fields) == width - 1 and model[-1]:  # R leaves its row names out of the header.
            fields = ["", *fields]
        filled = [field for field in fields if field]
        has_numbers = any(map(is_number, filled))
        if header and has_numbers:
            return header, start
        if len(filled) < max(3, len(list(filter(None, header))), width // 2):
            if has_numbers and sum(map(is_label_value, filled)) >= 2:
                return header, start
        elif _counts_columns(fields, model) or _misfits(fields, model) > has_numbers:
            header = fields
        else:
            return header, start
    return header, len(rows) if header else 0


def _misfits(fields: list[str], model: list[str]) -> int:
    """How many cells are words where a row of data has a number or a label. One may be a typo."""
    pairs = list(zip(reversed(fields), reversed(model), strict=False))
    pairs = pairs[:_COLUMNS_SAMPLED] + pairs[_COLUMNS_SAMPLED:][-_COLUMNS_SAMPLED:]
    return sum(
        not is_label_value(field) if is_label_value(usual) else is_number(usual)
        for field, usual in pairs
        if field.casefold() not in MISSING and not is_number(field)
    )


def _counts_columns(fields: list[str], model: list[str]) -> bool:
    """pandas names columns 0, 1, 2, and starts again for a table of labels that was joined on."""
    names = fields if fields[0] else fields[1:]
    if names[0] != "0" or names.count("0") > 2:
        return False
    if not all(a.isdecimal() and b in ("0", str(int(a) + 1)) for a, b in pairwise(names)):
        return False
    has_fractions = any(is_number(each) and not each.lstrip("-").isdecimal() for each in model)
    return not fields[0] or int(names[-1]) > 1 or (has_fractions and names[-2:] == ["0", "1"])
