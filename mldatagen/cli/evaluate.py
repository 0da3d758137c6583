"""`mldatagen evaluate`."""

import argparse
import json

from mldatagen.cli import data_files
from mldatagen.cli.options import add_fields
from mldatagen.cli.progress_bar import progress_bar
from mldatagen.cli.tables import print_table
from mldatagen.evaluation.experiment import run_all
from mldatagen.evaluation.learner_choice import LearnerChoice
from mldatagen.evaluation.measures import MEASURES
from mldatagen.evaluation.plans import PLAN_FIELDS, read_plan
from mldatagen.evaluation.ranks import can_compare, ranks_table
from mldatagen.evaluation.scores import Table, tables
from mldatagen.inputs.fields import pick
from mldatagen.inputs.threads import THREADS, thread_count
from mldatagen.learners import LEARNERS
from mldatagen.messages.language import ENGLISH
from mldatagen.messages.problems import input_error
from mldatagen.reports.score_files import mean_and_deviation

EXAMPLES = """\
examples:
  mldatagen evaluate Hiperesferas_10_5_5.zip --truth
  mldatagen evaluate emotions-train.arff --test emotions-test.arff \\
      --learner brknn --learner mlknn:k=15 --json
  mldatagen evaluate Arts.mat Health.mat --learner mlcie --learner kelm

learners, with their parameters' defaults:
""" + "\n".join(
    f"  {LearnerChoice(name, {key: field.default for key, field in entry.fields.items()})}"
    for name, entry in LEARNERS.items()
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="file", help=data_files.READABLE_FORMATS)
    data_files.add_arguments(parser)
    add_fields(parser, PLAN_FIELDS | {"threads": THREADS})


def run(options: argparse.Namespace) -> None:
    plan = read_plan(pick(vars(options), PLAN_FIELDS))
    if options.test and len(options.files) > 1:
        raise input_error("one_training_file", "test")
    datasets = [data_files.read(path, options) for path in options.files]

    with progress_bar("fits") as progress:
        scores = run_all(datasets, plan, thread_count(options.threads), progress)
    if options.json:
        print(json.dumps([vars(score) for score in scores], indent=1))
        return
    for table in tables(scores):
        _print_scores(table)
        _print_ranks(table)


def _print_scores(table: Table) -> None:

    best = table.best()
    for dataset in table.datasets:
        columns = {learner: row for (name, learner), row in table.rows.items() if name == dataset}
        rows = [["", *columns]]
        for measure in MEASURES:
            scores = [column[measure] for column in columns.values()]
            rows.append(
                [measure, *(mean_and_deviation(s, ENGLISH, 4) + " *" * (s in best) for s in scores)]
            )
        print(f"{dataset}. {table.title(ENGLISH)}")
        print_table(rows)
        print()


def _print_ranks(table: Table) -> None:

    if can_compare(table):
        title, rows = ranks_table(table, MEASURES)
        print(title)
        print_table(rows)
        print()
