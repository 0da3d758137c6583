"""Generate a data set for each combination of values, and optionally evaluate them all."""

import argparse
import sys

from mldatagen.cli.evaluate import add_plan_arguments
from mldatagen.cli.generate import OPTIONS, add_options
from mldatagen.cli.progress_bar import progress_bar
from mldatagen.parameters import draw_seed
from mldatagen.synthesis.strategies import STRATEGIES

EXAMPLES = """\
examples:
  mldatagen sweep hyperspheres hypercubes --relevant 5 10 20 --labels 10 \\
      --samples 1000 --repetitions 5 --seed 7
  mldatagen sweep hyperspheres --relevant 10 --irrelevant 0 10 20 40 --labels 10 \\
      --samples 1000 --repetitions 10 --learner brknn-b --learner mlknn

The zip holds each set's own zip and index.csv; with a learner, results.csv and plot.svg."""

_SINGLE = ("name", "seed", "test_size", "folds")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("strategy", nargs="*", help=", ".join(STRATEGIES) + " or both")
    add_options(parser, lists=OPTIONS.keys() - _SINGLE)
    parser.add_argument("--repetitions", metavar="N", help="seeds for each combination (default 1)")
    add_plan_arguments(parser, "none")
    parser.add_argument("--measure", metavar="NAME", help="to plot (default micro_f_measure)")


def run(options: argparse.Namespace) -> None:
    from mldatagen.sweeps.running import sweep

    own = (
        "strategy",
        "repetitions",
        "learners",
        "protocol",
        "truth",
        "measure",
        "force",
        "threads",
    )
    given = {name: getattr(options, name) for name in (*OPTIONS, *own)}
    given["seed"] = options.seed or draw_seed()
    with progress_bar("parts") as progress:
        path = sweep(options.out, progress=progress, **given)
    if not options.seed:
        print(f"Seed: {given['seed']}", file=sys.stderr)
    print(path)
