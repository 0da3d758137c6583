"""The command and the Python call that give the same data as some parameters."""

import shlex
from collections.abc import Mapping
from typing import Any

from mldatagen.cli.generate import OPTIONS
from mldatagen.formats.log import as_typed
from mldatagen.parameters import DEFAULTS, default_min_radius


def beyond_defaults(parameters: Mapping[str, Any]) -> dict[str, Any]:
    defaults = DEFAULTS | {
        "noise": list(DEFAULTS["noise"]),
        "min_radius": default_min_radius(parameters["n_labels"]),
    }
    return {
        name: parameters[name] for name in OPTIONS if parameters.get(name) != defaults.get(name)
    }


def command_line(parameters: Mapping[str, Any]) -> str:
    words = ["mldatagen", "generate", parameters["strategy"]]
    for name, values in beyond_defaults(parameters).items():
        option = OPTIONS[name][0]
        for text in map(as_typed, values if isinstance(values, list) else [values]):
            words += [f"{option}={text}"] if text.startswith("-") else [option, text]
    return shlex.join(words)


def python_call(parameters: Mapping[str, Any]) -> str:
    keywords = [f"{name}={value!r}" for name, value in beyond_defaults(parameters).items()]
    arguments = ", ".join([repr(parameters["strategy"]), *keywords])
    return f"import mldatagen\ndata = mldatagen.generate({arguments})"
