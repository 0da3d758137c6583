"""Multi-label learners as scikit-learn estimators, and the table of their names."""

from functools import partial

from mldatagen.learners.base import NamedLearner
from mldatagen.learners.brknn import BRkNN
from mldatagen.learners.kelm import KELM
from mldatagen.learners.mlcie import MLCIE
from mldatagen.learners.mlknn import MLkNN
from mldatagen.learners.prior import Prior
from mldatagen.messages.language import translatable

__all__ = ["KELM", "MLCIE", "BRkNN", "MLkNN", "Prior"]

LEARNERS = {
    "brknn": NamedLearner(
        "BRkNN", translatable("Predicts the labels that most neighbours have."), BRkNN
    ),
    "brknn-a": NamedLearner(
        "BRkNN-a",
        translatable("Like BRkNN, but always predicts at least one label."),
        partial(BRkNN, variant="a"),
    ),
    "brknn-b": NamedLearner(
        "BRkNN-b",
        translatable("Predicts as many labels as the neighbours have on average."),
        partial(BRkNN, variant="b"),
    ),
    "mlknn": NamedLearner("ML-kNN", translatable("Bayes' rule on the neighbours' labels."), MLkNN),
    "kelm": NamedLearner("KELM", translatable("Kernel extreme learning machine."), KELM),
    "mlcie": NamedLearner("MLCIE", translatable("KELM with wider margins."), MLCIE),
    "prior": NamedLearner(
        "Prior", translatable("Ignores the features. Any learner should beat it."), Prior
    ),
}
