"""The grid of millionths on which all geometry is exact.

Coordinates are whole millionths. A shape's radius is its *reach*, a whole number of millionths,
plus one half. No grid point then lies on a surface, so anyone who recomputes a label from the
files in ordinary floating point gets the same answer.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

UNIT = 1_000_000

Coordinates = NDArray[np.int32]
Integers = NDArray[np.int64]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def reaches_between(min_radius: float, max_radius: float) -> range:
    """The reaches whose radius lies within the bounds."""
    return range(math.ceil(min_radius * UNIT - 0.5), math.floor(max_radius * UNIT - 0.5) + 1)
