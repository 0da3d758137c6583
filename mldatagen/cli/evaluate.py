"""Evaluate learners on one or more data sets."""

import argparse
import json
from typing import TYPE_CHECKING

from mldatagen.cli import data_files
from mldatagen.cli.progress_bar import progress_bar
from mldatagen.cli.tables import print_table
from mldatagen.language import ENGLISH
from mldatagen.learner_table import LEARNERS
from mldatagen.parallel import thread_count
from mldatagen.problems import refusal

if TYPE_CHECKING:
    from mldatagen.evaluation.scores import Table

EXAMPLES = """\
examples:
  mldatagen evaluate Hiperesferas_10_5_5.zip --truth
  mldatagen evaluate emotions-train.arff --test emotions-test.arff \\
      --learner brknn --learner mlknn:k=15 --json
  mldatagen evaluate Arts.mat Health.mat --learner mlcie --learner kelm

learners, with their parameters' defaults:
""" + "\n".join(
    f"  {name}:{','.join(f'{key}={value}' for key, value in entry.defaults.items())}".rstrip(":")
    for name, entry in LEARNERS.items()
)


def add_plan_arguments(parser: argparse.ArgumentParser, default_learner: str) -> None:
    parser.add_argument(
        "--learner",
        dest="learners",
        action="append",
        metavar="NAME[:KEY=VALUE,...]",
        help=f"repeatable (default: {default_learner})",
    )
    parser.add_argument(
        "--protocol", help="5x2, 10-fold or split (default: the data's own split, else 5x2)"
    )
    parser.add_argument(
        "--truth",
        action="store_true",
        help="for noisy copies, also score against the clean labels, and show the ceiling",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="file", help=data_files.FORMATS)
    data_files.add_arguments(parser)
    add_plan_arguments(parser, "brknn-b")
    parser.add_argument("--seed", metavar="N", help="of the splits (default 0)")
    parser.add_argument("--threads", metavar="N", help="default: one for each core, up to 8")


def run(options: argparse.Namespace) -> None:
    from mldatagen.evaluation.plans import read_plan
    from mldatagen.evaluation.scores import tables

    plan = read_plan(
        {key: getattr(options, key) for key in ("learners", "protocol", "seed", "truth")}
    )
    if options.test and len(options.files) > 1:
        raise refusal("one_training_file", "test")
    datasets = [data_files.read(path, options) for path in options.files]

    from mldatagen.evaluation.experiment import run_all

    with progress_bar("fits") as progress:
        scores = run_all(datasets, plan, thread_count(options.threads), progress)
    if options.json:
        print(json.dumps([vars(score) for score in scores], indent=1))
        return
    for table in tables(scores):
        _print_scores(table)
        _print_ranks(table)


def _print_scores(table: "Table") -> None:
    from mldatagen.evaluation.documents import mean_and_deviation
    from mldatagen.evaluation.measures import MEASURES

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


def _print_ranks(table: "Table") -> None:
    from mldatagen.evaluation.measures import MEASURES
    from mldatagen.evaluation.ranks import can_compare, ranks_table

    if can_compare(table):
        title, rows = ranks_table(table, MEASURES)
        print(title)
        print_table(rows)
        print()
