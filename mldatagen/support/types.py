"""Type aliases that all packages share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Booleans = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.int64]
# Labels as users receive them. A narrower type would silently overflow in `Y.T @ Y`.
Labels = NDArray[np.int32]
Features = Any  # A float64 array, or SciPy's csr_array.

Json = dict[str, Any]
Rows = list[list[str]]  # A table of text, whose first row holds the column titles.

# Called with the work done and the total. An exception from it stops the work.
Progress = Callable[[int, int], object]
