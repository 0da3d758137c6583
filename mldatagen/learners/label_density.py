"""What estimates assume about labels, as a `DataSize` does not say how many are true."""

from mldatagen.data.size import DataSize


def typical_density(size: DataSize) -> float:
    """The share of true labels, which falls as a data set has more of them."""
    return min(0.5, 0.55 / size.n_labels**0.5)
