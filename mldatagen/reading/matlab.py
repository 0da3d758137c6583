"""The numeric matrices of a MATLAB v5 to v7 file.

SciPy's `loadmat` is not used: one changed byte can crash the process, and it inflates without
bound. The layout is that of MathWorks' "MAT-File Format".
"""

import struct
import zlib
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mldatagen.messages.problems import InputError, input_error
from mldatagen.reading.sources import Limits

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_NUMBERS = {
    1: "i1",
    2: "u1",
    3: "i2",
    4: "u2",
    5: "i4",
    6: "u4",
    7: "f4",
    9: "f8",
    12: "i8",
    13: "u8",
}
_SPARSE_CLASS, _NUMERIC_CLASSES = 5, range(5, 16)
_LOGICAL, _COMPLEX = 0x200, 0x800

Element = tuple[int, memoryview]


def matlab_arrays(data: bytes, wanted: Collection[str], limits: Limits) -> dict[str, NDArray[Any]]:
    """Those of the wanted variables that are real matrices, by name."""
    if data.startswith(b"MATLAB 7.3"):
        raise input_error("matlab_hdf5")
    order = ">" if data[_HEADER_BYTES - 2 : _HEADER_BYTES] == b"MI" else "<"
    arrays, expanded = {}, 0
    try:
        for kind, content in _elements(memoryview(data)[_HEADER_BYTES:], order):
            if kind == _COMPRESSED:
                inflated = zlib.decompressobj().decompress(
                    content, limits.expanded_bytes - expanded + 1
                )
                limits.check_bytes(expanded := expanded + len(inflated))
                [(kind, content)] = _elements(memoryview(inflated), order)
            if kind == _MATRIX and content:
                arrays.update(_variable(_elements(content, order), order, wanted, limits))
    except InputError:
        raise
    except (LookupError, StopIteration, TypeError, ValueError, struct.error, zlib.error):
        raise input_error("damaged_file", format="MATLAB") from None
    return arrays


def _elements(data: memoryview, order: str) -> Iterator[Element]:
    while data:
        kind, size = struct.unpack_from(f"{order}II", data)
        if kind >> 16:  # A small element packs its size and content into the tag.
            yield kind & 0xFFFF, data[4 : 4 + (kind >> 16)]
            size = 0
        elif size > len(data) - 8:
            raise ValueError
        else:
            yield kind, data[8 : 8 + size]
        data = data[8 + (size if kind == _COMPRESSED else -(-size // 8) * 8) :]


def _variable(
    parts: Iterator[Element], order: str, wanted: Collection[str], limits: Limits
) -> dict[str, NDArray[Any]]:
    def numbers() -> NDArray[Any]:
        kind, content = next(parts)
        return np.frombuffer(content, order + _NUMBERS[kind])

    flags = int(numbers()[0])
    if flags & 0xFF not in _NUMERIC_CLASSES or flags & _COMPLEX:
        return {}
    shape, name = numbers().tolist(), str(next(parts)[1], "latin-1")
    if name.lower() not in wanted or len(shape) != 2:
        return {}
    limits.check_shape(max(shape), max(1, min(shape)))
    if flags & 0xFF != _SPARSE_CLASS:
        return {name: numbers().reshape(shape, order="F")}
    rows, column_starts = numbers(), numbers()
    if len(column_starts) != shape[1] + 1:
        raise ValueError
    count = min(len(rows), int(column_starts[-1]))
    columns = column_starts.searchsorted(np.arange(count), side="right") - 1
    matrix = np.zeros(shape)
    matrix[rows[:count], columns] = 1 if flags & _LOGICAL else numbers()[:count]
    return {name: matrix}
