"""Parameters as a page shows them."""

from generator.jobs.contract import Json
from generator.wording import current_language
from mldatagen.formats.log import PARAMETER_TITLES, as_typed
from mldatagen.output import FORMATS
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES

_CHOICES = {
    "strategy": {name: strategy.title for name, strategy in STRATEGIES.items()},
    "sampling": SAMPLINGS,
    "formats": {name: each.title for name, each in FORMATS.items()},
}


def shown(name: str, value: object) -> str:
    language = current_language()
    if isinstance(value, list):
        return "; ".join(shown(name, each) for each in value)
    if name in _CHOICES:
        return language.say(_CHOICES[name][str(value)])
    if name in ("name", "seed"):
        return str(value)
    return language.digits(
        f"{value:,}" if isinstance(value, int) else as_typed(float(f"{value:.6g}"))
    )


def parameter_rows(parameters: Json) -> list[tuple[str, str]]:
    titles = ((name, title) for name, title in PARAMETER_TITLES.items() if name in parameters)
    return [
        (current_language().say(title), shown(name, parameters[name])) for name, title in titles
    ]
