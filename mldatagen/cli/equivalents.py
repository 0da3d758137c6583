"""The command and the Python call that give the same data as some parameters."""

import shlex
from collections.abc import Mapping
from typing import Any

from mldatagen.cli.generate import OPTIONS
from mldatagen.formats.titles import as_typed
from mldatagen.output import OUTPUT_READERS
from mldatagen.recipes import beyond_defaults


def _options(parameters: Mapping[str, Any]) -> dict[str, Any]:
    needed = beyond_defaults(parameters)
    return {name: needed[name] for name in OPTIONS if name in needed}


def command_line(parameters: Mapping[str, Any]) -> str:
    words = ["mldatagen", "generate", parameters["strategy"]]
    for name, values in _options(parameters).items():
        option = OPTIONS[name][0]
        for text in map(as_typed, values if isinstance(values, list) else [values]):
            words += [f"{option}={text}"] if text.startswith("-") else [option, text]
    return shlex.join(words)


def python_call(parameters: Mapping[str, Any]) -> str:
    keywords = [f"{name}={value!r}" for name, value in _options(parameters).items()]
    arguments = ", ".join([repr(parameters["strategy"]), *keywords])
    if _options(parameters).keys() & OUTPUT_READERS:
        return f"import mldatagen\npath = mldatagen.export('.', {arguments})"
    return f"import mldatagen\ndata = mldatagen.generate({arguments})"
