"""Command-line options made from fields."""

import argparse

from mldatagen.inputs.fields import Field, Fields, flag_of
from mldatagen.inputs.rules import Choice, Switch
from mldatagen.inputs.threads import THREADS
from mldatagen.inputs.typed_values import as_typed
from mldatagen.support.types import Json


def add_fields(parser: argparse._ActionsContainer, fields: Fields, *, sweep: bool = False) -> None:
    """Values stay text, so that the library's rules read them as they read a form's."""
    for name, field in fields.items():
        options: Json = {"metavar": field.rule.placeholder}
        if isinstance(field.rule, Switch):
            options = {"action": "store_const", "const": True}
        elif sweep and (field.sweepable or field.rule.is_list):
            options |= {"action": "extend", "nargs": "+"}
        elif field.rule.is_list:
            options |= {"action": "append"}
        parser.add_argument(flag_of(name, field), dest=name, help=_help_text(field), **options)


def _help_text(field: Field) -> str:
    sentences = [(field.help or field.title).removesuffix(".") + "."]
    if isinstance(field.rule, Choice):
        sentences.append(f"Choices: {', '.join(field.rule.titles)}.")
    if field.rule.is_list:
        sentences.append("Repeatable.")
    if field.required:
        sentences.append("Required.")
    elif field.default not in (None, ()) and not isinstance(field.rule, Switch):
        sentences.append(f"Default: {as_typed(field.default)}.")
    return " ".join(sentences).replace("%", "%%")


def add_zip_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", default=".", metavar="DIR", help="Default: the current folder.")
    parser.add_argument("--force", action="store_true", help="Replace a zip of the same name.")
    add_fields(parser, {"threads": THREADS})
