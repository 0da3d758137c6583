"""Rows beyond one call of `generate`: in batches, or fresh from the same shapes."""

from collections.abc import Iterator
from typing import Unpack

from mldatagen.generation.blueprint import Blueprint
from mldatagen.generation.from_files import expand_files
from mldatagen.generation.generate import GeneratedData, generate_arrays
from mldatagen.generation.parameters import (
    PARAMETER_FIELDS,
    ParameterKeywords,
    draw_seed,
    read_parameters,
)
from mldatagen.inputs.rules import Count, Seed
from mldatagen.inputs.threads import thread_count
from mldatagen.messages.problems import on_field
from mldatagen.support.types import Json

_ROWS = Count(1, 10**10)


def sample(parameters: Json, n: int, seed: int | None) -> GeneratedData:
    with on_field("n"):
        n = _ROWS.read(n)
    with on_field("seed"):
        seed = draw_seed() if seed is None else Seed().read(seed)
    blueprint = Blueprint(read_parameters(parameters), sample_seed=seed)
    data = generate_arrays(blueprint, thread_count(None), range(n))
    data.layout["sample_seed"] = seed
    return data


def batches(
    strategy: str | None = None,
    *,
    batch_size: int = 10_000,
    threads: int | None = None,
    **parameters: Unpack[ParameterKeywords],
) -> Iterator[GeneratedData]:
    """Give the rows of `generate` as successive data sets, in bounded memory.

    Parameters
    ----------
    strategy, threads, **parameters
        As in `generate`.
    batch_size : int, default 10000
        The rows in each data set. The last may have fewer.

    Returns
    -------
    iterator of GeneratedData

    Examples
    --------
    >>> sizes = {"n_relevant": 2, "n_labels": 3, "n_samples": 250}
    >>> [len(batch) for batch in batches("hypercubes", **sizes, batch_size=100)]
    [100, 100, 50]
    """
    with on_field("batch_size"):
        step = _ROWS.read(batch_size)
    checked = read_parameters(expand_files({"strategy": strategy, **parameters}, PARAMETER_FIELDS))
    blueprint, n_threads, rows = Blueprint(checked), thread_count(threads), range(checked.n_samples)
    return (generate_arrays(blueprint, n_threads, rows[at : at + step]) for at in rows[::step])
