"""The `random_state` parameter of the learners that draw at random."""

import numpy as np

from mldatagen.inputs.fields import Field
from mldatagen.inputs.rules import Seed
from mldatagen.messages.language import translatable

RANDOM_STATE = Field(Seed(maximum=2**32 - 1), translatable("Seed"))  # scikit-learn's range.


def random_stream(random_state: int, task: int) -> np.random.Generator:
    """Each task has a stream of its own, so that results do not depend on the threads."""
    return np.random.default_rng([int(random_state), task])
