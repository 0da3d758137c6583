"""`generate`: a data set as arrays in memory."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypedDict, Unpack

import numpy as np

from mldatagen.datasets import Dataset
from mldatagen.output import Output
from mldatagen.parallel import map_in_order, thread_count
from mldatagen.parameters import READERS, Parameters, read_parameters
from mldatagen.recipes import with_files
from mldatagen.stratification import stratify
from mldatagen.synthesis.blueprint import Blueprint
from mldatagen.synthesis.grid import Floats, Integers
from mldatagen.targets.solving import blueprint_of


class Keywords(TypedDict, total=False):
    """The parameters of `generate` and `export`, for type checkers and editors."""

    n_relevant: int
    n_irrelevant: int
    n_redundant: int
    n_labels: int
    n_samples: int
    noise: float | Iterable[float]
    max_radius: float | None
    min_radius: float | None
    name: str
    seed: int | None
    sampling: str
    cardinality: float | None
    mean_ir: float | None
    like: Dataset | str | os.PathLike[str]
    from_: str | os.PathLike[str]


@dataclass(frozen=True, eq=False, kw_only=True)
class GeneratedData(Dataset):
    """A generated `Dataset`. Its arrays equal what `export` writes for the same parameters.

    X holds the relevant columns, then the irrelevant, then the redundant.
    centers: (n_labels, n_relevant). radii, balance: (n_labels,).
    redundant_sources: the relevant column that each redundant one copies.
    """

    parameters: Parameters
    centers: Floats = field(repr=False)
    radii: Floats = field(repr=False)
    balance: Integers = field(repr=False)
    redundant_sources: Integers = field(repr=False)

    @property
    def seed(self) -> int:
        return self.parameters.seed


def generate(
    strategy: str | None = None, *, threads: int | None = None, **parameters: Unpack[Keywords]
) -> GeneratedData:
    """Generate a multi-label data set from "hyperspheres" or "hypercubes".

    Each label is a shape of random size and place in the `n_relevant` dimensions. Points are
    drawn inside the shapes, in proportion to their radii, and carry the label of every shape
    that holds them. `n_relevant`, `n_labels` and `n_samples` are required.

    With `cardinality` or `mean_ir`, the shapes are solved for instead. `like` takes both, and the
    sizes, from a real data set. `from_` takes all the parameters from a manifest or a zip.

    Raises `InputError`, a `ValueError`, that names every broken rule.

    >>> data = generate("hypercubes", n_relevant=2, n_labels=3, n_samples=100, seed=7)
    >>> data.X.shape, data.Y.shape, list(data.noisy)
    ((100, 2), (100, 3), [0.05])
    """
    given = with_files({"strategy": strategy, **parameters})
    checked = read_parameters({k: v for k, v in given.items() if k in parameters or k in READERS})
    return realise(blueprint_of(checked), thread_count(threads))


def realise(blueprint: Blueprint, threads: int) -> GeneratedData:
    parameters, shapes = blueprint.parameters, blueprint.shapes
    features = np.empty((parameters.n_samples, parameters.n_features))
    labels = {
        level: np.empty((parameters.n_samples, parameters.n_labels), np.int8)
        for level in blueprint.levels
    }

    def fill(rows: range) -> None:
        block, place = blueprint.block(rows), slice(rows.start, rows.stop)
        block.values(out=features[place])
        for level, copy in block.labels.items():
            labels[level][place] = copy.view(np.int8)

    list(map_in_order(fill, blueprint.block_rows(), threads))
    return GeneratedData(
        name=parameters.name,
        parameters=parameters,
        feature_names=parameters.feature_names,
        label_names=parameters.label_names,
        X=features,
        Y=labels.pop(0.0),
        noisy=labels,
        centers=shapes.centers,
        radii=shapes.radii,
        balance=shapes.balance,
        redundant_sources=blueprint.redundant_sources,
    )


def as_written(blueprint: Blueprint, output: Output, threads: int) -> Dataset:
    """What `load` would read from the zip: with a test size, training rows and then test rows."""
    data = realise(blueprint, threads)
    if not output.test_size:
        return data
    is_test = stratify(blueprint, output.shares, threads, lambda *_: None) == 0
    order, n_train = np.argsort(is_test, kind="stable"), int(np.count_nonzero(~is_test))
    noisy = {level: labels[order] for level, labels in data.noisy.items()}
    return replace(data, X=data.X[order], Y=data.Y[order], noisy=noisy, n_train=n_train)
