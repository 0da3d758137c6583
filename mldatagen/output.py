"""Which files a zip holds. None of this changes the data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from mldatagen import typed_values as typed
from mldatagen.parameters import Parameters, read_parameters
from mldatagen.problems import Problems, refusal

MAX_FOLDS = 20
_WHOLE = 100_000  # A test size counts to five decimals.
MATLAB_MOST_BYTES = 2**31 - 256  # Of one variable.


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    module: str  # In `formats`. It has a function `write`, and is imported only when it is used.
    bytes_per_value: int = 5  # In the zip, at most.


FORMATS = {
    "mulan": Format("Mulan (ARFF + XML)", ".arff", "mulan"),
    "meka": Format("MEKA (ARFF)", ".meka.arff", "meka"),
    "csv": Format("CSV", ".csv", "plain_csv"),
    "npz": Format("NumPy (.npz)", ".npz", "npz", 8),
    "mat": Format("MATLAB (.mat)", ".mat", "mat", 8),
    "parquet": Format("Parquet", ".parquet", "parquet", 9),
}


@dataclass(frozen=True)
class Output:
    formats: tuple[str, ...] = ("mulan",)
    folds: int | None = None
    test_size: float | None = None

    @property
    def repeats(self) -> int:
        """How many times each row is written in each format and copy."""
        return 1 + (self.folds or bool(self.test_size))

    @property
    def passes(self) -> int:
        """Over the rows: one for each format of the whole file, and of each part of a split."""
        return len(self.formats) * (2 * self.repeats - 1)

    @property
    def shares(self) -> list[int]:
        """The proportions in which rows are dealt: to each fold, or to testing and to training."""
        if self.test_size:
            return [test := round(self.test_size * _WHOLE), _WHOLE - test]
        return [1] * (self.folds or 0)

    def as_json(self) -> dict[str, Any]:
        splits = {name: value for name, value in vars(self).items() if value}
        return {**splits, "formats": list(self.formats)}


def _read_formats(value: object) -> tuple[str, ...]:
    chosen = {typed.read_choice(word.lstrip("."), FORMATS) for word in typed.read_words(value)}
    if not chosen:
        raise refusal("required")
    return tuple(name for name in FORMATS if name in chosen)


def _read_test_size(value: object) -> float:
    if not 0.001 <= (share := typed.read_number(value)) <= 0.999:
        raise refusal("test_size_range", least=0.001, most=0.999)
    return share


OUTPUT_READERS: dict[str, Callable[[object], Any]] = {
    "formats": _read_formats,
    "folds": lambda value: typed.count_between(value, 2, MAX_FOLDS),
    "test_size": _read_test_size,
}


def read_request(given: Mapping[str, object]) -> tuple[Parameters, Output]:
    """The generator's parameters and the output's, from one mapping."""
    problems = Problems()
    with problems.on():
        parameters = read_parameters({k: v for k, v in given.items() if k not in OUTPUT_READERS})
    own = {name: given.get(name) for name in OUTPUT_READERS}
    output = Output(**typed.read_fields(own, OUTPUT_READERS, vars(Output()), problems))
    if output.folds and output.test_size:
        problems.add("folds_and_test_size", "test_size")
    problems.raise_if_any()
    if output.shares and parameters.n_samples * min(output.shares) < sum(output.shares):
        raise refusal("empty_fold", "n_samples")
    most_rows = MATLAB_MOST_BYTES // max(8 * parameters.n_features, parameters.n_labels)
    if "mat" in output.formats and parameters.n_samples > most_rows:
        raise refusal("too_large_for_matlab", "formats", limit=most_rows)
    return parameters, output
