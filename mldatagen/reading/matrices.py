"""Data sets held as named matrices: MATLAB's .mat and NumPy's .npz."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mldatagen.data.conversion import as_labels
from mldatagen.data.dataset import Dataset
from mldatagen.messages.problems import input_error
from mldatagen.reading.matlab import matlab_arrays
from mldatagen.reading.sources import Limits, Source
from mldatagen.reading.tables import with_test_rows
from mldatagen.reading.zip_file import read_member

_TEST = "test_data", "test_target"
_PAIRS = ("train_data", "train_target"), ("data", "target"), ("X", "Y")
_NAMES = {name.lower(): name for pair in (*_PAIRS, _TEST) for name in pair}

Arrays = Mapping[str, NDArray[Any]]


def read_matlab(source: Source, limits: Limits) -> Dataset:
    return _dataset(source.stem, matlab_arrays(source.data, _NAMES, limits), limits)


def read_npz(name: str, archive: zipfile.ZipFile, limits: Limits) -> Dataset:
    members = {member.removesuffix(".npy"): member for member in archive.namelist()}
    wanted = (key for key in members if key.lower() in _NAMES or key.endswith("_names"))
    arrays = {key: _array(read_member(archive, members[key])) for key in wanted}
    matrices = {
        key: each for key, each in arrays.items() if each.ndim == 2 and each.dtype.kind in "biuf"
    }
    dataset = _dataset(name, matrices, limits)
    for key in ("feature_names", "label_names"):
        if key in arrays and arrays[key].shape == (len(names := getattr(dataset, key)),):
            names[:] = map(str, arrays[key])
    return dataset


def _array(data: bytes) -> NDArray[Any]:
    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception:  # Its header is Python syntax, and can be wrong in many ways.
        raise input_error("damaged_file", format="NumPy") from None
    return array


def _dataset(name: str, found: Arrays, limits: Limits) -> Dataset:
    arrays = {_NAMES.get(key.lower(), key): each for key, each in found.items()} | dict(found)
    pair = next((pair for pair in _PAIRS if arrays.keys() >= set(pair)), None)
    if pair is None or (_TEST[0] in arrays) != (_TEST[1] in arrays):
        raise input_error("arrays_not_found")
    # A "target" is by custom labels × rows, which decides when the shapes do not.
    n_rows, (height, width) = len(arrays[pair[0]]), arrays[pair[1]].shape
    by_column = width == n_rows and (height != n_rows or "target" in pair[1])
    train = _part(name, arrays, pair, by_column, limits)
    if _TEST[0] not in arrays:
        return train
    return with_test_rows(train, _part(name, arrays, _TEST, by_column, limits))


def _part(
    name: str, arrays: Arrays, keys: tuple[str, str], by_column: bool, limits: Limits
) -> Dataset:
    features_key, labels_key = keys
    features, labels = (
        arrays[features_key],
        arrays[labels_key].T if by_column else arrays[labels_key],
    )
    if len(labels) != len(features):
        raise input_error("shapes_differ", features=features_key, name=labels_key)
    (n_rows, n_features), n_labels = features.shape, labels.shape[1]
    limits.check_shape(n_rows, n_features + n_labels)
    if not n_rows:
        raise input_error("empty_file")
    if n_labels < 2 or not n_features:
        raise input_error("label_count", value=n_labels, columns=n_features + n_labels)
    if np.isinf(features).any():
        raise input_error("bad_number", value="inf", name=features_key)
    label_names = [f"y{number}" for number in range(1, n_labels + 1)]
    return Dataset(
        name=name,
        X=features.astype(np.float64),
        Y=as_labels(labels, label_names),
        feature_names=[f"att{number}" for number in range(1, n_features + 1)],
        label_names=label_names,
    )
