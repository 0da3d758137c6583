"""`manifest.json`: all that is needed to check the labels, or to generate the data again."""

import json
from collections.abc import Sequence
from typing import Any

from mldatagen.formats.rows_text import decimal_rows
from mldatagen.parameters import Parameters, read_parameters
from mldatagen.problems import refusal
from mldatagen.statistics import Statistics
from mldatagen.synthesis.blueprint import Blueprint

FORMAT_VERSION = 1

Manifest = dict[str, Any]


def build_manifest(blueprint: Blueprint, statistics: Sequence[Statistics]) -> Manifest:
    return {
        "format_version": FORMAT_VERSION,
        "parameters": blueprint.parameters.as_json(),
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


def parameters_in(data: bytes) -> Parameters:
    try:
        manifest = json.loads(data)
        version, given = int(manifest["format_version"]), dict(manifest["parameters"])
    except (KeyError, RecursionError, TypeError, ValueError):
        raise refusal("not_a_manifest") from None
    if version > FORMAT_VERSION:
        raise refusal("newer_manifest", value=version)
    if given.get("seed") is None:
        raise refusal("not_a_manifest")
    return read_parameters(given)
