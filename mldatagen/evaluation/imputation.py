"""Filling in missing values from the training rows."""

from collections.abc import Container

import numpy as np

from mldatagen.data.conversion import as_dense, is_sparse, stored_values
from mldatagen.support.types import Features, Integers


def impute(X_train: Features, X_test: Features, nominal: Container[int]) -> None:
    """Fill in, in place, the training rows' mean or their commonest category."""
    gaps = [(rows, _columns_of_missing_values(rows)) for rows in (X_train, X_test)]
    by_column = X_train.tocsc() if is_sparse(X_train) else X_train
    fill_values = np.zeros(X_train.shape[1])
    for column in np.union1d(*(columns for _, columns in gaps)).tolist():
        values = as_dense(by_column[:, column : column + 1])
        present = values[~np.isnan(values)]
        if len(present) and column in nominal:
            fill_values[column] = np.bincount(present.astype(int)).argmax()
        elif len(present):
            fill_values[column] = present.mean()
    for rows, columns in gaps:
        values = stored_values(rows)
        values[np.isnan(values)] = fill_values[columns]


def _columns_of_missing_values(rows: Features) -> Integers:
    missing = np.isnan(stored_values(rows))
    columns: Integers = rows.indices[missing] if is_sparse(rows) else missing.nonzero()[1]
    return columns
