"""Multi-label learners, as scikit-learn estimators."""

from mldatagen.learners.brknn import BRkNN
from mldatagen.learners.kelm import KELM
from mldatagen.learners.mlcie import MLCIE
from mldatagen.learners.mlknn import MLkNN
from mldatagen.learners.prior import Prior

__all__ = ["KELM", "MLCIE", "BRkNN", "MLkNN", "Prior"]
