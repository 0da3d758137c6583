"""Notes that several readers make."""

from collections.abc import Sequence

from mldatagen.messages.problems import Problem, excerpt

_NAMES_LISTED = 20


def listed(names: Sequence[object]) -> str:
    """Names for a message. If there are too many, it says how many are left out."""
    text = ", ".join(map(excerpt, names[:_NAMES_LISTED]))
    return text if len(names) <= _NAMES_LISTED else f"{text}, … (+{len(names) - _NAMES_LISTED})"


def note_on(code: str, names: Sequence[object], field: str = "") -> list[Problem]:
    return [Problem(field, code, {"names": listed(names)})] if names else []


def skipped_lines(lines: Sequence[tuple[int, str]]) -> list[Problem]:
    """From each skipped line's number and text."""
    if not lines:
        return []
    values = {"lines": listed([number for number, _ in lines]), "text": excerpt(lines[0][1])}
    return [Problem("", "skipped_lines", values)]
