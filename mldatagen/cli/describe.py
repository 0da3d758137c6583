"""`mldatagen describe`."""

import argparse
import json

from mldatagen.cli import data_files
from mldatagen.cli.tables import print_table
from mldatagen.data.dataset import SIZE_TITLES
from mldatagen.messages.language import ENGLISH
from mldatagen.reports.tables import label_tables, statistics_rows

EXAMPLES = """\
examples:
  mldatagen describe yeast-train.arff --xml yeast.xml --json
  mldatagen describe survey.csv --labels 6"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", help=data_files.READABLE_FORMATS)
    data_files.add_arguments(parser)


def run(options: argparse.Namespace) -> None:
    dataset = data_files.read(options.file, options)
    sizes, copies = dataset.sizes(), [vars(copy) for copy in dataset.statistics.values()]
    if options.json:
        print(
            json.dumps(
                sizes | copies[0] | {"label_names": dataset.label_names, "noisy": copies[1:]}
            )
        )
        return
    print_table([(title, str(sizes[key])) for key, title in SIZE_TITLES.items() if sizes[key]])
    print()
    print_table(statistics_rows(copies, ENGLISH))
    for rows in label_tables(copies[0], dataset.label_names, ENGLISH):
        print()
        print_table(rows)
