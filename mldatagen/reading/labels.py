"""Which columns are labels, and what their values mean."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

from defusedxml import DefusedXmlException, ElementTree

from mldatagen.inputs.rules import Count
from mldatagen.messages.problems import excerpt, input_error, on_field
from mldatagen.reading.sources import Source

# How many columns at the end (or, if negative, at the start), or their names.
LabelChoice = int | list[str]


def read_label_choice(given: int | str | Sequence[str]) -> LabelChoice:
    if not isinstance(given, Iterable) or re.fullmatch(r"\s*[+-]?\d+\s*", str(given)):
        with on_field("labels"):
            return Count(2, 10**7).read(given)
    if isinstance(given, str):
        given = given.split(";" if ";" in given else ",")
    return [name.strip() for name in map(str, given) if name.strip()]


def names_in_xml(xml: Source) -> list[str]:
    with xml.named_in_problems():
        try:
            root = ElementTree.fromstring(xml.data.lstrip())
        except DefusedXmlException:
            raise input_error("xml_entities") from None
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise input_error("bad_xml", cause=excerpt(error)) from None
        elements = (each for each in root.iter() if each.tag.rpartition("}")[2].lower() == "label")
        if names := [each.get("name", "") for each in elements]:
            return names
        raise input_error("xml_without_labels")


def loosely(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def label_columns(names: list[str], choice: LabelChoice | None) -> list[int]:
    if choice is None:
        raise input_error("labels_unknown", "labels")
    if isinstance(choice, int):
        count, every = abs(choice), range(len(names))
        chosen = list(every[-choice:] if choice > 0 else every[:count])
    else:
        chosen = sorted(_find(choice, names))
        count = len(chosen)
    if not 2 <= count < len(names):
        raise input_error("label_count", value=count, columns=len(names))
    return chosen


def _find(wanted: list[str], names: list[str]) -> set[int]:
    exact = {name: index for index, name in enumerate(names)}
    loose = {loosely(name): index for index, name in enumerate(names)}
    exact_counts, loose_counts = Counter(names), Counter(map(loosely, names))
    found = set()
    for name in wanted:
        matches = exact_counts[name] or loose_counts[loosely(name)]
        if matches != 1:
            raise input_error("repeated_name" if matches else "label_not_found", name=excerpt(name))
        found.add(exact.get(name, loose[loosely(name)]))
    return found
