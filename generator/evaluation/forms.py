"""Choosing data sets, learners and a protocol."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from generator.evaluation import work
from generator.jobs.kinds import JobRequest
from generator.models import Job
from generator.pages.forms import JobForm, Menu, RawField, form_field, form_values
from mldatagen.evaluation.learner_choice import read_named
from mldatagen.evaluation.plans import DEFAULT_LEARNER, PLAN_FIELDS
from mldatagen.inputs.fields import pick
from mldatagen.inputs.typed_values import is_blank
from mldatagen.learners import LEARNERS
from mldatagen.support.types import Json

_PROTOCOLS = [
    ("", _("5×2-fold, or the data's own split")),
    ("5x2", "5×2-fold"),
    *((f"{folds}-fold", f"{folds}-fold") for folds in (2, 3, 5, 10)),
    ("split", _("The data's own split")),
]


class PlanForm(JobForm):
    """The learners, each with a field for each of its parameters, and the protocol."""

    learners = RawField(widget=forms.CheckboxSelectMultiple)
    protocol = RawField(widget=Menu(choices=_PROTOCOLS), label=_(PLAN_FIELDS["protocol"].title))
    truth = form_field(PLAN_FIELDS["truth"])

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name, entry in LEARNERS.items():
            for key, field in entry.fields.items():
                self.fields[f"{name}.{key}"] = form_field(field)

    def learner_rows(self) -> Iterator[Json]:
        for name, entry in LEARNERS.items():
            yield {
                "name": name,
                "entry": entry,
                "chosen": name in (self["learners"].value() or ()),
                "fields": [self[f"{name}.{key}"] for key in entry.fields],
            }

    def take_learners(self, given: Json) -> list[str]:
        """Remove the learners' fields from `given`, and return them in the library's notation."""
        settings: dict[str, list[str]] = {}
        for name, entry in LEARNERS.items():
            texts = {key: given.pop(f"{name}.{key}") for key in entry.fields}
            settings[name] = [f"{key}={text}" for key, text in texts.items() if not is_blank(text)]
        return [
            f"{name}:{';'.join(settings.get(name, []))}" for name in given.pop("learners") or ()
        ]


class EvaluationForm(PlanForm):
    datasets = RawField(widget=forms.CheckboxSelectMultiple)
    seed = form_field(PLAN_FIELDS["seed"])

    def __init__(self, visible: QuerySet[Job], *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.initial = {"learners": [DEFAULT_LEARNER], "truth": True, **self.initial}
        self._visible = visible

    def prepare(self, given: Json) -> JobRequest:
        given["learners"] = self.take_learners(given)
        return work.prepare(given.pop("datasets") or [], self._visible, given)


def plan_values(plan: Json) -> Json:
    """The values of `PlanForm`'s fields for an earlier job."""
    values: Json = pick(plan, {"protocol", "truth"}) | {"learners": []}
    for learner in map(read_named, plan.get("learners", [])):
        values["learners"].append(learner.name)
        typed_settings = form_values(dict(learner.settings), LEARNERS[learner.name].fields)
        values |= {f"{learner.name}.{key}": text for key, text in typed_settings.items()}
    return values
