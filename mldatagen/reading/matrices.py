"""Data sets held as named matrices: MATLAB's .mat and NumPy's .npz."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mldatagen.datasets import Dataset
from mldatagen.formats.zip_reader import read_member
from mldatagen.problems import refusal
from mldatagen.reading.labels import as_labels
from mldatagen.reading.matlab import matlab_arrays
from mldatagen.reading.sources import Limits, Source
from mldatagen.reading.tables import with_test_rows

_TEST = "test_data", "test_target"
_PAIRS = ("train_data", "train_target"), ("data", "target"), ("x", "y")
_NAMES = {name for pair in (*_PAIRS, _TEST) for name in pair}

Arrays = Mapping[str, NDArray[Any]]


def read_matlab(source: Source, limits: Limits) -> Dataset:
    return _dataset(source.stem, matlab_arrays(source.data, _NAMES, limits), limits)


def read_npz(name: str, archive: zipfile.ZipFile, limits: Limits) -> Dataset:
    members = {member.lower().removesuffix(".npy"): member for member in archive.namelist()}
    arrays = {key: _array(read_member(archive, members[key])) for key in _NAMES & members.keys()}
    return _dataset(name, {k: v for k, v in arrays.items() if v.ndim == 2}, limits)


def _array(data: bytes) -> NDArray[Any]:
    try:
        array = np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception:  # Its header is Python syntax, and can be wrong in many ways.
        raise refusal("damaged_file", format="NumPy") from None
    if array.dtype.kind not in "biuf":
        raise refusal("arrays_not_found")
    return array


def _dataset(name: str, arrays: Arrays, limits: Limits) -> Dataset:
    for pair in _PAIRS:
        if arrays.keys() >= set(pair):
            train = _part(name, arrays, *pair, limits)
            if arrays.keys() >= set(_TEST):
                return with_test_rows(train, _part(name, arrays, *_TEST, limits))
            return train
    raise refusal("arrays_not_found")


def _part(name: str, arrays: Arrays, features_key: str, labels_key: str, limits: Limits) -> Dataset:
    features, labels = arrays[features_key], arrays[labels_key]
    # A "target" is by custom labels × rows, which decides when the matrix is square.
    fitting = [each for each in (labels, labels.T) if len(each) == len(features)]
    if not fitting:
        raise refusal("shapes_differ", features=features_key, name=labels_key)
    labels = fitting[-1 if "target" in labels_key else 0]
    (n_rows, n_features), n_labels = features.shape, labels.shape[1]
    limits.check_shape(n_rows, n_features + n_labels)
    if not n_rows:
        raise refusal("empty_file")
    if n_labels < 2 or not n_features:
        raise refusal("label_count", value=n_labels, columns=n_features + n_labels)
    if np.isinf(features).any():
        raise refusal("bad_number", value="inf", name=features_key)
    label_names = [f"y{number}" for number in range(1, n_labels + 1)]
    return Dataset(
        name=name,
        X=features.astype(np.float64),
        Y=as_labels(labels, label_names),
        feature_names=[f"att{number}" for number in range(1, n_features + 1)],
        label_names=label_names,
    )
