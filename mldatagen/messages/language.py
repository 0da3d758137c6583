"""Translating text and formatting numbers. The library uses English; the site passes its own."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal
from typing import TypeGuard


def translatable(text: str) -> str:
    """Mark text for the message catalogue, to be translated when it is shown."""
    return text


def _english_number(number: float) -> str:
    return f"{Decimal(str(number)).normalize(Context(prec=50)):,f}"


def _is_number(value: object) -> TypeGuard[int | float]:
    return isinstance(value, int | float) and not isinstance(value, bool)


@dataclass(frozen=True)
class Language:
    gettext: Callable[[str], str] = translatable
    decimal_comma: bool = False

    def localize(self, english: str) -> str:
        """Convert a number formatted in English to this language's decimal and group marks."""
        return english.translate(str.maketrans(",.", ".,")) if self.decimal_comma else english

    def translate(self, template: str, /, **values: object) -> str:
        """Translate the template, and fill it in with localized values."""
        shown = {
            name: self.localize(_english_number(value)) if _is_number(value) else value
            for name, value in values.items()
        }
        return self.gettext(template).format(**shown)


ENGLISH = Language()
