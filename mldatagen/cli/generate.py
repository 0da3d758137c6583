"""Generate a multi-label data set and write it as a zip."""

import argparse
import sys

from mldatagen.cli.progress_bar import progress_bar
from mldatagen.exporting import export
from mldatagen.parameters import READERS, read_parameters
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES

EXAMPLES = """\
examples:
  mldatagen generate hyperspheres --relevant 10 --irrelevant 5 --redundant 5 \\
      --labels 10 --samples 1000 --seed 7 --out out
  mldatagen generate hypercubes --relevant 20 --labels 10 --samples 1e6 \\
      --noise 5% --noise 10%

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
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("strategy", nargs="?", help=" or ".join(STRATEGIES))
    for name, (option, placeholder, meaning) in OPTIONS.items():
        action = "append" if name == "noise" else "store"
        parser.add_argument(option, dest=name, metavar=placeholder, help=meaning, action=action)
    parser.add_argument("--out", default=".", metavar="DIR", help="folder (default: this one)")
    parser.add_argument("--force", action="store_true", help="replace a zip of the same name")
    parser.add_argument("--threads", metavar="N", help="default: one for each core, up to 8")


def run(options: argparse.Namespace) -> None:
    parameters = read_parameters({name: getattr(options, name) for name in READERS})
    with progress_bar("rows") as progress:
        path = export(
            options.out,
            force=options.force,
            threads=options.threads,
            progress=progress,
            **parameters.as_json(),
        )
    if options.seed is None:
        print(f"Seed: {parameters.seed}", file=sys.stderr)
    print(path)
