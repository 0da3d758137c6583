"""The report's form."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from generator.forms.base import JobForm, Typed, choice, localised
from generator.jobs.contract import Order
from generator.kinds import generation
from mldatagen.formats.log import PARAMETER_TITLES
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES


class GenerationForm(JobForm):
    more_options = ("seed", "sampling")

    strategy = choice(
        {"": _("Choose"), **{name: _(each.title) for name, each in STRATEGIES.items()}},
        required=True,
    )
    n_relevant = Typed("numeric", required=True, help_text=_("They decide the labels."))
    n_irrelevant = Typed("numeric", required=True, help_text=_("Pure chance. May be 0."))
    n_redundant = Typed("numeric", required=True, help_text=_("Copies of relevant ones. May be 0."))
    n_labels = Typed("numeric", required=True, help_text=_("One shape for each; at least 2."))
    n_samples = Typed("numeric", required=True, help_text=_("At least q."))
    noise = Typed(
        placeholder=localised("0.05"),
        help_text=_("The chance of flipping each label. Separate several levels with “;”."),
    )
    max_radius = Typed("decimal", localised("0.8"), help_text=_("The default is also the limit."))
    min_radius = Typed("decimal", help_text=_("Default and limit: (q/10 + 1)/q"))
    name = Typed(placeholder="CD_Teste")
    seed = Typed("numeric", help_text=_("The same seed gives the same data. Blank draws one."))
    sampling = choice(
        {name: _(title) for name, title in SAMPLINGS.items()},
        initial="paper",
        help_text=_("The report's method crowds points at the surface of a sphere."),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name, title in PARAMETER_TITLES.items():
            self.fields[name].label = _(title)

    def order(self, given: dict[str, Any]) -> Order:
        return generation.order(given)
