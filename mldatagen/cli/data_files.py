"""The options and the reading that the commands on data files share."""

import argparse
import sys

from mldatagen.data.dataset import Dataset
from mldatagen.reading.loading import load

READABLE_FORMATS = "ARFF (Mulan or MEKA), CSV, Parquet, MATLAB, NumPy or zip"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--xml", metavar="FILE", help="Mulan's XML (default: the one beside)")
    parser.add_argument("--labels", metavar="N|NAMES", help="the last N columns, or a,b,c")
    parser.add_argument("--test", metavar="FILE", help="test rows, to go with the training file")
    parser.add_argument("--json", action="store_true", help="print JSON, not a table")


def read(path: str, options: argparse.Namespace) -> Dataset:

    dataset = load(path, xml=options.xml, labels=options.labels, test=options.test)
    for remark in dataset.remarks():
        print(f"{dataset.name}: {remark.message()}", file=sys.stderr)
    return dataset
