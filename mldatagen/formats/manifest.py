"""`manifest.json`: all that is needed to check the labels, or to generate the data again."""

import json
from collections.abc import Sequence
from typing import Any

from mldatagen.formats.rows_text import decimal_rows
from mldatagen.output import Output, read_request
from mldatagen.parameters import Parameters
from mldatagen.problems import InputError, refusal
from mldatagen.statistics import Statistics
from mldatagen.synthesis.blueprint import Blueprint
from mldatagen.typed_values import is_blank

FORMAT_VERSION = 1

Manifest = dict[str, Any]


def build_manifest(
    blueprint: Blueprint, output: Output, statistics: Sequence[Statistics]
) -> Manifest:
    return {
        "format_version": FORMAT_VERSION,
        "parameters": blueprint.parameters.as_json(),
        "output": output.as_json(),
        "centers": blueprint.shapes.centers,
        "radii": blueprint.shapes.radii.tolist(),
        "balance": blueprint.shapes.balance.tolist(),
        "redundant_sources": blueprint.redundant_sources.tolist(),
        "statistics": [vars(copy) for copy in statistics],
    }


def manifest_text(manifest: Manifest) -> str:
    """JSON with one line for each key, so that the parameters are easy to find."""
    centers = f"[[{'],['.join(decimal_rows(manifest['centers']))}]]"  # There may be millions.
    lines = [
        f' "{key}": {centers if key == "centers" else json.dumps(value)}'
        for key, value in manifest.items()
    ]
    return "{\n" + ",\n".join(lines) + "\n}\n"


def request_in(data: bytes) -> tuple[Parameters, Output]:
    try:
        manifest = json.loads(data)
        if (version := int(manifest["format_version"])) > FORMAT_VERSION:
            raise refusal("newer_manifest", value=version)
        if "sweep" in manifest:
            raise refusal("sweep_manifest")
        given = {**manifest["parameters"], **manifest.get("output", {})}
    except InputError:
        raise
    except (KeyError, OverflowError, RecursionError, TypeError, ValueError):
        raise refusal("not_a_manifest") from None
    if is_blank(given.get("seed")):
        raise refusal("not_a_manifest")
    return read_request(given)
