"""How the library's words and numbers reach a reader. It speaks English; the site translates."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Context, Decimal


def translatable(text: str) -> str:
    """Mark text for the message catalogue, to be translated when it is shown."""
    return text


def _english_number(number: float) -> str:
    return f"{Decimal(str(number)).normalize(Context(prec=50)):,f}"


@dataclass(frozen=True)
class Language:
    gettext: Callable[[str], str] = translatable
    decimal_comma: bool = False

    def digits(self, english: str) -> str:
        """Respell a number that was formatted in the English way."""
        return english.translate(str.maketrans(",.", ".,")) if self.decimal_comma else english

    def say(self, template: str, /, **values: object) -> str:
        shown = {
            name: self.digits(_english_number(value)) if isinstance(value, int | float) else value
            for name, value in values.items()
        }
        return self.gettext(template).format(**shown)


ENGLISH = Language()
