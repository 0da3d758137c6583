"""What is known of generated data: the kind of each feature, and the shapes."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mldatagen.inputs.fields import pick
from mldatagen.inputs.rules import ALL
from mldatagen.messages.problems import input_error
from mldatagen.support.types import Json

KINDS = ("relevant", "irrelevant", "redundant")
_ARRAYS = ("centers", "radii", "balance", "redundant_sources", "label_columns")


def kinds_in_order(parameters: Mapping[str, Any]) -> NDArray[np.str_]:
    return np.repeat(KINDS, [parameters[f"n_{kind}"] for kind in KINDS])


def feature_names(parameters: Mapping[str, Any]) -> list[str]:
    prefixes = []
    for kind in KINDS:
        is_hidden = kind == "relevant" or parameters.get("shuffle_columns")
        prefixes += ["" if is_hidden else f"{kind}_"] * parameters[f"n_{kind}"]
    return [f"{prefix}att{number}" for number, prefix in enumerate(prefixes, 1)]


def listed_columns(columns: Iterable[int]) -> str:
    """The names of relevant columns, or of any if they are shuffled."""
    return ", ".join(f"att{column + 1}" for column in columns)


def feature_kinds_of(manifest: Json) -> NDArray[np.str_]:
    """A manifest lists the kinds only if the columns are shuffled."""
    if "feature_kinds" in manifest:
        return np.asarray(manifest["feature_kinds"], np.str_)
    return kinds_in_order(manifest["parameters"])


def structure_of(manifest: Json, n_features: int) -> dict[str, NDArray[Any]]:
    """The truth about a zip's data, or nothing if the manifest does not describe its columns."""
    try:
        if manifest["parameters"].get("shuffle_columns") and "feature_kinds" not in manifest:
            return {}
        if sum(manifest["parameters"][f"n_{kind}"] for kind in KINDS) != n_features:
            return {}
        arrays = {
            name: np.asarray(value, float if name in ("centers", "radii") else np.int64)
            for name, value in pick(manifest, _ARRAYS).items()
        }
        truth = arrays | {"feature_kinds": feature_kinds_of(manifest)}
        return truth if _is_whole(truth, manifest["parameters"]) else {}
    except (KeyError, OverflowError, TypeError, ValueError):
        raise input_error("not_a_manifest") from None


def _is_whole(truth: Mapping[str, NDArray[Any]], parameters: Json) -> bool:
    """A manifest that was trimmed by hand would otherwise give a wrong truth."""
    kinds, per_label = truth["feature_kinds"], parameters.get("features_per_label", ALL)
    shapes: dict[str, tuple[int, ...]] = {"redundant_sources": (parameters["n_redundant"],)}
    if per_label != ALL and per_label != parameters["n_relevant"]:
        shapes["label_columns"] = parameters["n_labels"], per_label
    relevant = np.flatnonzero(kinds == "relevant")
    return np.array_equal(np.sort(kinds), np.sort(kinds_in_order(parameters))) and all(
        name in truth and truth[name].shape == shape and np.isin(truth[name], relevant).all()
        for name, shape in shapes.items()
    )
