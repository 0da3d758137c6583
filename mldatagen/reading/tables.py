"""From named columns to a data set, and from two data sets to one with a split."""

from collections.abc import Callable
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from mldatagen.data.conversion import as_labels
from mldatagen.data.dataset import Dataset
from mldatagen.inputs.threads import thread_count
from mldatagen.messages.problems import excerpt, input_error
from mldatagen.reading.labels import loosely
from mldatagen.support.threads import map_in_order
from mldatagen.support.types import Floats

_ROWS_WORTH_THREADS = 20_000


def assemble(
    name: str,
    names: list[str],
    labels: list[int],
    nominal: dict[int, list[str]],
    n_rows: int,
    column: Callable[[int], Floats],
) -> Dataset:
    if not n_rows:
        raise input_error("empty_file")
    features = sorted(set(range(len(names))).difference(labels))
    threads = thread_count(None) if n_rows > _ROWS_WORTH_THREADS else 1

    def stacked(indices: list[int], kind: type) -> Floats:
        columns: Floats = np.empty((len(indices), n_rows), kind)
        for place, values in enumerate(map_in_order(column, indices, threads)):
            columns[place] = values
        return columns.T

    label_names = [names[index] for index in labels]
    return Dataset(
        name=name,
        Y=as_labels(stacked(labels, np.float32), label_names),
        X=stacked(features, np.float64),
        feature_names=[names[index] for index in features],
        label_names=label_names,
        nominal={place: nominal[index] for place, index in enumerate(features) if index in nominal},
    )


def with_test_rows(train: Dataset, test: Dataset) -> Dataset:
    if train.n_train or test.n_train:
        raise input_error("already_split")
    for own, other in (
        (train.feature_names, test.feature_names),
        (train.label_names, test.label_names),
    ):
        for own_name, other_name in zip_longest(own, other, fillvalue=""):
            if loosely(own_name) != loosely(other_name):
                raise input_error("columns_differ", name=excerpt(other_name or own_name))
    for column in train.nominal.keys() ^ test.nominal.keys():
        if column in test.nominal or not np.isnan(test.X[:, column]).all():
            raise input_error("columns_differ", name=excerpt(train.feature_names[column]))

    features, nominal = np.concatenate([train.X, test.X]), {}
    for column, values in train.nominal.items():
        codes = {value: code for code, value in enumerate(values)}
        recoded = [codes.setdefault(value, len(codes)) for value in test.nominal.get(column, [])]
        cells = features[len(train.X) :, column]
        known = ~np.isnan(cells)
        cells[known] = np.take(recoded, cells[known].astype(int))
        nominal[column] = list(codes)
    return replace(
        train,
        X=features,
        Y=np.concatenate([train.Y, test.Y]),
        nominal=nominal,
        noisy={
            level: np.concatenate([labels, test.noisy[level]])
            for level, labels in train.noisy.items()
            if level in test.noisy
        },
        n_train=len(train.X),
    )
