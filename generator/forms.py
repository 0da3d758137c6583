"""Forms pass what was typed to the library's rules, and put each problem on its field."""

import secrets
from collections.abc import Mapping
from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.functional import lazy
from django.utils.translation import gettext_lazy as _

from generator.jobs.contract import Order
from generator.jobs.submitting import submit
from generator.kinds import generation
from generator.models import Job
from generator.visitors import digest, visitor_of
from generator.wording import current_language
from mldatagen.formats.log import PARAMETER_TITLES
from mldatagen.problems import InputError, Problems
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES
from mldatagen.typed_values import is_blank


def _respell(english_number: str) -> str:
    return current_language().digits(english_number)


localised = lazy(_respell, str)


class Typed(forms.Field):
    """Text as it was typed. Django's number fields would read `1.000` as 1."""

    def __init__(self, mode: str = "text", placeholder: Any = "", **options: Any) -> None:
        attributes = {"inputmode": mode, "placeholder": placeholder, "autocomplete": "off"}
        super().__init__(**{"required": False, "widget": forms.TextInput(attributes), **options})

    def validate(self, value: object) -> None:
        """The form reports a missing value, together with the library's problems."""


def choice(titles: Mapping[str, Any], **options: Any) -> Typed:
    return Typed(widget=forms.Select(choices=list(titles.items())), **options)


class JobForm(forms.Form):
    """A form whose `order` method raises `InputError` for whatever is wrong."""

    more_options: tuple[str, ...] = ()

    click = Typed(widget=forms.HiddenInput, initial=lambda: secrets.token_hex(8))

    def order(self, given: dict[str, Any]) -> Order:
        raise NotImplementedError

    def clean(self) -> None:
        given = {name: value for name, value in self.cleaned_data.items() if name != "click"}
        problems = Problems()
        for name, value in given.items():
            if self.fields[name].required and is_blank(value):
                problems.add("required", name)
        with problems.on():
            self._order = self.order(given)
        self._show(InputError(*problems))

    def _show(self, error: InputError) -> None:
        for problem in error.problems:
            field = problem.field if problem.field in self.fields else None
            if not (field and self.has_error(field, problem.code)):
                message = problem.message(current_language())
                self.add_error(field, forms.ValidationError(message, problem.code))

    def submit(self, request: HttpRequest) -> Job | None:
        """The new job, or None when the form has errors to show."""
        if not self.is_valid():
            return None
        visitor, typed = visitor_of(request), self.cleaned_data
        click = digest(f"{visitor.owner} {typed}") if typed["click"] else None
        try:
            return submit(self._order, visitor, click)
        except InputError as error:
            self._show(error)
            return None

    def main_fields(self) -> list[forms.BoundField]:
        return [field for field in self.visible_fields() if field.name not in self.more_options]

    def more_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.more_options]

    def more_is_in_use(self) -> bool:
        return any(
            field.errors or field.value() not in (None, "", field.field.initial)
            for field in self.more_fields()
        )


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
