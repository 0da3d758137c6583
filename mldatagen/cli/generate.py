"""Generate a multi-label data set and write it as a zip."""

import argparse
import sys
from collections.abc import Collection
from typing import Any

from mldatagen.cli.progress_bar import progress_bar
from mldatagen.exporting import export
from mldatagen.output import FORMATS, read_request
from mldatagen.recipes import with_files
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES

EXAMPLES = """\
examples:
  mldatagen generate hyperspheres --relevant 10 --irrelevant 5 --redundant 5 \\
      --labels 10 --samples 1000 --seed 7 --out out
  mldatagen generate hypercubes --relevant 20 --labels 10 --samples 1e6 \\
      --noise 5% --noise 10% --format csv --test-size 30%
  mldatagen generate hypercubes --relevant 5 --labels 14 --samples 50000 \\
      --cardinality 4.24 --mean-ir 7.2
  mldatagen generate hyperspheres --like yeast.arff
  mldatagen generate --from out/Hiperesferas_10_5_5.zip --out again

The zip's path goes to standard output, and a drawn seed to standard error."""

# Parameter: option, placeholder, help.
OPTIONS = {
    "n_relevant": ("--relevant", "N", "features that decide the labels (required)"),
    "n_irrelevant": ("--irrelevant", "N", "features of pure chance (default 0)"),
    "n_redundant": ("--redundant", "N", "copies of relevant features (default 0)"),
    "n_labels": ("--labels", "Q", "labels, at least 2 (required)"),
    "n_samples": ("--samples", "N", "rows, at least Q (required)"),
    "noise": ("--noise", "LEVEL", "chance of flipping a label; repeatable (default 0.05)"),
    "max_radius": ("--max-radius", "R", "largest radius or half-edge (default and limit 0.8)"),
    "min_radius": ("--min-radius", "R", "smallest one (default and limit (Q/10 + 1)/Q)"),
    "name": ("--name", "TEXT", "name of the files inside the zip (default CD_Teste)"),
    "seed": ("--seed", "N", "the same seed gives the same data (default: drawn)"),
    "sampling": ("--sampling", "|".join(SAMPLINGS), "how points fill a sphere (default paper)"),
    "cardinality": ("--cardinality", "C", "solve the shapes for this many labels a row"),
    "mean_ir": ("--mean-ir", "R", "solve the shapes for this mean imbalance ratio"),
    "formats": ("--format", "NAME", f"{', '.join(FORMATS)}; repeatable (default mulan)"),
    "test_size": ("--test-size", "SHARE", "add stratified training and test files"),
    "folds": ("--folds", "K", "add them for each of K folds"),
}
_REPEATABLE = ("noise", "formats")


def add_options(parser: argparse.ArgumentParser, lists: Collection[str] = ()) -> None:
    for name, (option, placeholder, meaning) in OPTIONS.items():
        taking: dict[str, Any] = {"action": "append"} if name in _REPEATABLE else {}
        if name in lists:
            taking = {"action": "extend", "nargs": "+"}
        parser.add_argument(option, dest=name, metavar=placeholder, help=meaning, **taking)
    parser.add_argument("--out", default=".", metavar="DIR", help="folder (default: this one)")
    parser.add_argument("--force", action="store_true", help="replace a zip of the same name")
    parser.add_argument("--threads", metavar="N", help="default: one for each core, up to 8")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("strategy", nargs="?", help=" or ".join(STRATEGIES))
    add_options(parser)
    parser.add_argument("--from", dest="from_", metavar="FILE", help="repeat a manifest or a zip")
    parser.add_argument("--like", metavar="FILE", help="take sizes and targets from a data set")
    parser.add_argument("--xml", metavar="FILE", help="Mulan's XML for --like, if not beside it")


def run(options: argparse.Namespace) -> None:
    given = {name: getattr(options, name) for name in ("strategy", "from_", "like", *OPTIONS)}
    if options.like and options.xml:
        from mldatagen.reading.loading import load

        given["like"] = load(options.like, xml=options.xml)
    given = with_files(given)
    parameters, output = read_request(given)
    with progress_bar("rows") as progress:
        path = export(
            options.out,
            force=options.force,
            threads=options.threads,
            progress=progress,
            **parameters.as_json(),
            **output.as_json(),
        )
    if "seed" not in given:
        print(f"Seed: {parameters.seed}", file=sys.stderr)
    print(path)
