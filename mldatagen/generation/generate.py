"""`generate`: a data set as arrays in memory."""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from mldatagen.data.dataset import Dataset
from mldatagen.generation.blueprint import Blueprint
from mldatagen.generation.from_files import expand_files
from mldatagen.generation.parameters import (
    PARAMETER_FIELDS,
    ParameterKeywords,
    Parameters,
    read_parameters,
)
from mldatagen.inputs.threads import thread_count
from mldatagen.support.threads import map_in_order
from mldatagen.support.types import Integers


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GeneratedData(Dataset):
    """A generated `Dataset`. Its arrays equal what `export` writes for the same parameters.

    Attributes
    ----------
    parameters : Parameters
        All the parameters, with the seed and the defaults filled in.
    centers : array of shape (n_labels, n_relevant)
    radii, balance : arrays of shape (n_labels,)
        Each shape's radius or half-edge, and the number of points drawn inside it.
    redundant_sources : array of shape (n_redundant,)
        The relevant column that each redundant one copies.
    """

    parameters: Parameters
    redundant_sources: Integers
    structure: dict[str, NDArray[Any]]  # The strategy's arrays, which are also attributes.

    def __post_init__(self) -> None:
        """Generated arrays are valid already, and checking them would slow generation down."""

    def __getattr__(self, name: str) -> NDArray[Any]:
        structure: dict[str, NDArray[Any]] = vars(self).get("structure", {})
        if name not in structure:
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return structure[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.structure]

    @property
    def seed(self) -> int:
        return self.parameters.seed


def generate(
    strategy: str | None = None,
    *,
    threads: int | None = None,
    **parameters: Unpack[ParameterKeywords],
) -> GeneratedData:
    """Generate a multi-label data set in memory.

    Each label is a shape of random size and position in the `n_relevant` dimensions. Points are
    drawn inside the shapes, in proportion to their radii, and get the label of every shape that
    contains them.

    Parameters
    ----------
    strategy : {"hyperspheres", "hypercubes"}
    n_relevant, n_labels, n_samples : int
        The numbers of relevant features, labels and rows.
    n_irrelevant, n_redundant : int, default 0
        The numbers of random features, and of copies of relevant ones.
    noise : float or list of float, default 0.05
        The chance of flipping each label. Each level above 0 gives a noisy copy.
    max_radius, min_radius : float, optional
        Bounds on the shapes' sizes.
    cardinality, mean_ir : float, optional
        Targets. A solver then chooses the shapes.
    sampling : {"paper", "uniform"}, default "paper"
    name : str, default "CD_Teste"
    seed : int, optional
        By default one is drawn, and reported as `seed` on the result.
    like : Dataset or path, optional
        Take the sizes and both targets from a real data set.
    from_ : path, optional
        Take all the parameters from a manifest or a zip.
    threads : int, optional
        By default, one for each core, up to 8.

    Returns
    -------
    GeneratedData

    Raises
    ------
    InputError
        A `ValueError` that names every broken rule.

    Examples
    --------
    >>> data = generate("hypercubes", n_relevant=2, n_labels=3, n_samples=100, seed=7)
    >>> data.X.shape, data.Y.shape, list(data.noisy)
    ((100, 2), (100, 3), [0.05])
    """
    given = expand_files({"strategy": strategy, **parameters}, PARAMETER_FIELDS)
    return generate_arrays(Blueprint(read_parameters(given)), thread_count(threads))


def generate_arrays(blueprint: Blueprint, threads: int) -> GeneratedData:
    parameters = blueprint.parameters
    features = np.empty((parameters.n_samples, parameters.n_features))
    labels = {
        level: np.empty((parameters.n_samples, parameters.n_labels), np.int32)
        for level in parameters.levels
    }

    def fill(rows: range) -> None:
        block, target = blueprint.block(rows), slice(rows.start, rows.stop)
        block.values(out=features[target])
        for level, copy in block.labels.items():
            labels[level][target] = copy.view(np.uint8)

    list(map_in_order(fill, blueprint.block_rows(), threads))
    return GeneratedData(
        name=parameters.name,
        parameters=parameters,
        feature_names=parameters.feature_names,
        label_names=parameters.label_names,
        X=features,
        Y=labels.pop(0.0),
        noisy=labels,
        structure=blueprint.model.structure(),
        redundant_sources=blueprint.columns.redundant_sources,
    )
