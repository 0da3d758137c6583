"""`--estimator`: a user's own learner, named on the command line."""

import argparse
import re
import sys
from pkgutil import resolve_name
from typing import Any

from mldatagen.messages.problems import input_error


def add_estimator_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--estimator",
        dest="estimators",
        action="append",
        metavar="MODULE:NAME",
        help="A scikit-learn estimator, or a class or function that makes one. Repeatable.",
    )


def chosen_learners(options: argparse.Namespace) -> list[Any] | None:
    return [*(options.learners or ()), *map(_import_estimator, options.estimators or ())] or None


def _import_estimator(reference: str) -> Any:
    if "" not in sys.path:
        sys.path.insert(0, "")  # As `python -m` does, so that a module in this folder is found.
    try:
        found = resolve_name(re.sub(r"\.py:", ":", reference))
        return found if hasattr(found, "fit") and not isinstance(found, type) else found()
    except (AttributeError, ImportError, TypeError, ValueError) as error:
        raise input_error(
            "estimator_not_found", "estimators", value=reference, cause=str(error)
        ) from None
