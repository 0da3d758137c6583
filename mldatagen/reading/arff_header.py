"""ARFF's quoting, comments and declarations.

Quoted text is first *flattened*: its quotes go, and each character that could separate values
becomes a stand-in from Unicode's private use area. After that, plain splitting is safe.
"""

import re
from dataclasses import dataclass

from mldatagen.messages.problems import excerpt, input_error

_SPECIAL = " \t\n\r,;{}%?'\""
_HIDE = {ord(character): 0xF0000 + ord(character) for character in _SPECIAL}
_SHOW = {stand_in: code for code, stand_in in _HIDE.items()} | {0xF0000: None}
_EMPTY = chr(0xF0000)
_QUOTED_OR_COMMENT = re.compile(
    r"""(?<![^\s,;{])(?:'((?:[^'\\]|\\.)*+)'|"((?:[^"\\]|\\.)*+)")|%.*"""
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_ATTRIBUTE = re.compile(r"@attribute\s+([^\s{]+)\s*(\{.*\}|\w+).*", re.IGNORECASE)


@dataclass(frozen=True)
class Attribute:
    name: str
    values: list[str] | None  # None if it is numeric.


@dataclass(frozen=True)
class Header:
    relation: str
    attributes: list[Attribute]
    n_lines: int


def _flatten_one(found: re.Match[str]) -> str:
    if found.lastindex is None:
        return ""
    text = re.sub(
        r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), found[found.lastindex]
    )
    return text.translate(_HIDE) or _EMPTY


def flatten(line: str) -> str:
    if "'" in line or '"' in line or "%" in line:
        line = _QUOTED_OR_COMMENT.sub(_flatten_one, line).replace('"', '"'.translate(_HIDE))
    return line.strip()


def unflatten(text: str) -> str:
    return text.translate(_SHOW)


def read_header(lines: list[str]) -> Header:
    relation, attributes = "", list[Attribute]()
    for number, line in enumerate(map(flatten, lines), 1):
        keyword = line.lower().split(maxsplit=1)[0] if line else ""
        if keyword == "@data":
            return Header(relation, attributes, number)
        if keyword == "@relation":
            relation = unflatten(line[len(keyword) :].strip())
        elif declared := _ATTRIBUTE.fullmatch(line):
            attributes.append(_attribute(unflatten(declared[1]), declared[2], number))
        elif line and (attributes or line.startswith("@")):  # Other text on top is a title.
            raise input_error("bad_declaration", line=number, value=excerpt(lines[number - 1]))
    raise input_error("no_data_section")


def _attribute(name: str, kind: str, line: int) -> Attribute:
    if kind.startswith("{"):
        values = kind[1:-1].split(",") if "," in kind else kind[1:-1].replace(";", " ").split()
        return Attribute(name, [unflatten(value.strip()) for value in values if value.strip()])
    if kind.lower() not in ("numeric", "real", "integer"):
        raise input_error("unsupported_type", line=line, name=excerpt(name), value=excerpt(kind))
    return Attribute(name, None)
