"""The options that choose which files a zip holds. None of them changes the data."""

from collections.abc import Mapping
from dataclasses import dataclass

from mldatagen.generation.parameters import PARAMETER_FIELDS, Parameters, read_parameters
from mldatagen.inputs.fields import declare, fields_of, json_values, omit, pick, read_fields
from mldatagen.inputs.rules import Count, MultipleChoice, Share
from mldatagen.messages.language import translatable
from mldatagen.messages.problems import Problems, input_error, on_field
from mldatagen.support.types import Json
from mldatagen.writing.formats import FORMATS

_TOTAL_WEIGHT = 100_000  # A test size counts to five decimals.


@dataclass(frozen=True)
class Output:
    formats: tuple[str, ...] = declare(
        MultipleChoice({name: each.title for name, each in FORMATS.items()}),
        translatable("Formats"),
        default=("mulan",),
        flag="--format",
        advanced=True,
    )
    test_size: float | None = declare(
        Share(0.001, 0.999),
        translatable("Test Size"),
        translatable("Adds stratified training and test files, with this share for testing."),
        advanced=True,
        replaces=("folds",),
    )
    folds: int | None = declare(
        Count(2, 20),
        translatable("Folds"),
        translatable("Adds a training and a test file for each of this many stratified folds."),
        advanced=True,
        replaces=("test_size",),
    )

    @property
    def writes_per_row(self) -> int:
        """How many times each row is written in each format and copy."""
        return 1 + (self.folds or bool(self.test_size))

    @property
    def n_subsets(self) -> int:
        """All the rows, and the training rows and the test rows of each fold."""
        return 2 * self.writes_per_row - 1

    @property
    def passes(self) -> int:
        """How many times the rows are generated: once for each format of each subset."""
        return len(self.formats) * self.n_subsets

    @property
    def fold_weights(self) -> list[int]:
        """The proportions of the folds, or of the test rows and the training rows."""
        if self.test_size:
            return [test := round(self.test_size * _TOTAL_WEIGHT), _TOTAL_WEIGHT - test]
        return [1] * (self.folds or 0)

    def as_json(self) -> Json:
        return json_values(vars(self))


OUTPUT_FIELDS = fields_of(Output)
EXPORT_FIELDS = PARAMETER_FIELDS | OUTPUT_FIELDS


def read_request(given: Mapping[str, object]) -> tuple[Parameters, Output]:
    """Check the generator's parameters and the output options, given in one mapping."""
    problems = Problems()
    with problems.on():
        parameters = read_parameters(omit(given, OUTPUT_FIELDS))
    values = read_fields(pick(given, OUTPUT_FIELDS), OUTPUT_FIELDS, problems)
    if values.get("folds") and values.get("test_size"):
        problems.add("folds_and_test_size", "test_size")
    problems.raise_if_any()
    output = Output(**values)
    if (weights := output.fold_weights) and parameters.n_samples * min(weights) < sum(weights):
        raise input_error("empty_fold", "n_samples")
    with on_field("formats"):
        for name in output.formats:
            FORMATS[name].check(parameters)
    return parameters, output
