"""Values as people type them, or as programs pass them."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal
from itertools import pairwise
from numbers import Integral, Real

from mldatagen.messages.problems import excerpt, input_error

MAX_NUMBER_LENGTH = 60
_DECIMAL = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,3})?")
_GROUPED = re.compile(r"([+-]?[1-9]\d{0,2}([ .,_'])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,]0+)?")
_NOT_FINITE = re.compile(r"[+-]?(nan|inf|infinity|∞)")


def is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _tidy(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-").strip().lower()


def _decimal(value: object) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, str | Real | Decimal):
        raise input_error("not_a_number", value=excerpt(value))
    text = _tidy(str(value))
    if len(text) > MAX_NUMBER_LENGTH:
        raise input_error("too_long", limit=MAX_NUMBER_LENGTH)
    if not _DECIMAL.fullmatch(text):
        code = "not_finite" if _NOT_FINITE.fullmatch(text) else "not_a_number"
        raise input_error(code, value=excerpt(value))
    return Decimal(text.replace(",", "."))


def read_count(value: object) -> int:
    """A whole number. `1.000`, `1,000`, `1 000` and `1e3` are all one thousand."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        return int(value)
    if isinstance(value, str):
        if grouped := _GROUPED.fullmatch(_tidy(value)):
            value = grouped[1].replace(grouped[2], "")
        elif re.fullmatch(r"\d+[.,]0{2,}", _tidy(value)):
            raise input_error("ambiguous_count", value=excerpt(value))
    number = _decimal(value)
    if number != number.to_integral_value():
        raise input_error("not_whole", value=excerpt(value))
    return int(number)


def read_number(value: object) -> float:
    """A finite number. `0,05`, `0.05` and `5%` are the same."""
    if isinstance(value, str) and value.strip().endswith("%"):
        number = float(_decimal(value.strip()[:-1]) / 100)
    else:
        number = float(_decimal(value))
    if not math.isfinite(number):
        raise input_error("not_finite", value=excerpt(value))
    return number + 0.0  # Turns -0.0 into 0.0.


def read_list(value: object) -> list[object]:
    """The numbers of a collection, or of text that separates them with `;` or spaces."""
    if isinstance(value, str):
        items = re.sub(r"\s+%", "%", value).replace(";", " ").split()
        # In "0.05, 0.1" the comma can only separate; in "0, 1" or "0,05,0,1" it need not.
        items = [re.sub(r"^(.*[.,].+|.+%),$", r"\1", item) for item in items]
        for item in items:
            if "," in item and not re.fullmatch(r"[^.,%]*,[^.,]+", item):
                raise input_error("ambiguous_list", value=excerpt(value))
        return list(items)
    if isinstance(value, Iterable):
        return [item for part in value for item in read_list(part)]
    return [value]


def read_choice(value: object, choices: Collection[str]) -> str:
    choice = _tidy(str(value))
    if choice not in choices:
        raise input_error("not_a_choice", value=excerpt(value), choices=", ".join(choices))
    return choice


def read_line(value: object, limit: int) -> str:
    """Printable text, with each run of white space as one space."""
    if not isinstance(value, str):
        raise input_error("not_text")
    text = " ".join(unicodedata.normalize("NFC", value).split())
    if len(text) > limit:
        raise input_error("too_long", limit=limit)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise input_error("not_text")
    return text


def plain_number(number: float) -> str:
    """The shortest exact spelling with no exponent: 0.05, 1, 0.00001."""
    return f"{Decimal(repr(number)).normalize():f}"


def read_switch(value: object) -> bool:
    words = {"true": True, "yes": True, "on": True, "1": True}
    words |= {"false": False, "no": False, "off": False, "0": False}
    return words[read_choice(value, words)]


def as_typed(value: object) -> str:
    """A value as text that reads back to it."""
    if isinstance(value, list | tuple):
        return "; ".join(map(as_typed, value))
    return plain_number(value) if isinstance(value, float) else str(value)


def read_words(value: object) -> list[str]:
    """The words of a text, or of each text in a collection."""
    texts = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return [word for text in texts for word in re.findall(r"[^\s,;]+", str(text))]


def read_count_list(value: object) -> list[object]:
    """Items for `read_count`, whose commas and spaces may also group thousands."""
    if not isinstance(value, str):
        if isinstance(value, Iterable):
            return [item for part in value for item in read_count_list(part)]
        return [value]
    if ";" in value:
        return [item for item in value.split(";") if item.strip()]
    if grouped := _GROUPED.fullmatch(_tidy(value)):
        if grouped[2] in " ," and f"{grouped[2]}0" not in grouped[1]:
            raise input_error("ambiguous_counts", value=excerpt(value))
        return [value]
    parts = [part.strip(",") for part in value.split()]
    if len(parts) > 1 and any(_GROUPED.fullmatch(part) and "," in part for part in parts):
        if all(",0" in part or "," not in part for part in parts):  # As in "1,000 5,000".
            return list(parts)
        raise input_error("ambiguous_counts", value=excerpt(value))
    if _may_hide_thousands(items := read_words(value)):
        raise input_error("ambiguous_counts", value=excerpt(value))
    return list(items)


def _may_hide_thousands(items: list[str]) -> bool:
    """As "1 000" does, and "2 500 5 500", which as four numbers would be out of order."""
    if any(re.fullmatch(r"0\d\d", item) for item in items):
        return True
    if not all(re.fullmatch(r"\d{1,18}", item) for item in items):
        return False
    numbers = list(map(int, items))
    could_join = any(len(a) <= 3 and len(b) == 3 for a, b in pairwise(items))
    return could_join and numbers not in (sorted(numbers), sorted(numbers, reverse=True))
