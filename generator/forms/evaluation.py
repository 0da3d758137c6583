"""Choosing data sets, learners and a protocol."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from generator.forms.base import JobForm, Typed, choice, localised
from generator.jobs.contract import Json, Order
from generator.kinds import evaluation
from generator.models import Job
from mldatagen.formats.titles import as_typed
from mldatagen.learner_table import DEFAULT_LEARNER, LEARNERS, read_learner
from mldatagen.typed_values import is_blank

PARAMETER_TITLES = {
    "k": _("Neighbours (k)"),
    "smoothing": _("Smoothing (s)"),
    "regularization": _("Regularization (U)"),
    "gamma": _("Kernel (γ)"),
    "alpha": _("Margin (α)"),
}


class PlanForm(JobForm):
    """The learners, each with a field for each of its parameters, and the protocol."""

    learners = Typed(widget=forms.CheckboxSelectMultiple, initial=[DEFAULT_LEARNER])
    protocol = choice(
        {
            "": _("5×2-fold, or the data's own split"),
            "5x2": "5×2-fold",
            **{f"{folds}-fold": f"{folds}-fold" for folds in (2, 3, 5, 10)},
            "split": _("The data's own split"),
        },
        label=_("Protocol"),
    )

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name, entry in LEARNERS.items():
            for key, default in entry.defaults.items():
                field = Typed("decimal", localised(str(default)), label=PARAMETER_TITLES[key])
                self.fields[f"{name}.{key}"] = field

    def learner_rows(self) -> Iterator[Json]:
        for name, entry in LEARNERS.items():
            yield {
                "name": name,
                "entry": entry,
                "chosen": name in (self["learners"].value() or ()),
                "fields": [self[f"{name}.{key}"] for key in entry.defaults],
            }

    def take_learners(self, given: dict[str, Any]) -> list[str]:
        """Remove the learners' fields from `given`, and spell them as the library does."""
        settings: dict[str, list[str]] = {}
        for name, entry in LEARNERS.items():
            typed = {key: given.pop(f"{name}.{key}") for key in entry.defaults}
            settings[name] = [f"{key}={text}" for key, text in typed.items() if not is_blank(text)]
        return [
            f"{name}:{';'.join(settings.get(name, []))}" for name in given.pop("learners") or ()
        ]


class EvaluationForm(PlanForm):
    datasets = Typed(widget=forms.CheckboxSelectMultiple)
    seed = Typed("numeric", "0", label=_("Seed of the splits"))
    truth = Typed(widget=forms.CheckboxInput, initial=True)

    def __init__(self, visible: QuerySet[Job], *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._visible = visible

    def order(self, given: dict[str, Any]) -> Order:
        given["learners"] = self.take_learners(given)
        return evaluation.order(given.pop("datasets") or [], self._visible, given)


def learner_values(plan: Json) -> Json:
    """What was typed in the learners' fields for an earlier job."""
    values: Json = {"learners": []}
    for learner in map(read_learner, plan.get("learners", [])):
        values["learners"].append(learner.name)
        values |= {f"{learner.name}.{key}": as_typed(value) for key, value in learner.given.items()}
    return values
