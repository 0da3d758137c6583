"""The report's form with lists in its fields, and learners to try on each set."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from generator.forms.base import Typed, choice
from generator.forms.evaluation import PlanForm
from generator.forms.generation import GenerationForm
from generator.jobs.contract import Order
from generator.kinds import sweep
from mldatagen.evaluation.measures import MEASURES
from mldatagen.formats.titles import as_typed
from mldatagen.sweeps.grid import DEFAULT_MEASURE, LISTS
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES


class SweepForm(GenerationForm, PlanForm):
    repetitions = Typed("numeric", "1", help_text=_("Each has its own seed."))
    measure = choice(
        {name: _(each.title) for name, each in MEASURES.items()},
        label=_("Measure to plot"),
        initial=DEFAULT_MEASURE,
    )
    truth = Typed(widget=forms.CheckboxInput)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["learners"].initial = []
        for name in LISTS:
            self.fields[name].widget.attrs.pop("inputmode", None)  # A keypad has no ";".
        for name, values in (("strategy", STRATEGIES), ("sampling", SAMPLINGS)):
            widget = self.fields[name].widget
            widget.choices = [*widget.choices, (as_typed(list(values)), _("Both"))]

    def main_fields(self) -> list[forms.BoundField]:
        names = [
            name for name in GenerationForm.base_fields if name not in ("click", *self.more_options)
        ]
        return [self[name] for name in (*names, "repetitions")]

    def order(self, given: dict[str, Any]) -> Order:
        given["learners"] = self.take_learners(given)
        return sweep.order(given)
