"""The report's form."""

import io
from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from generator.forms.base import JobForm, Typed, Upload, choice, localised
from generator.jobs.contract import Json, Order
from generator.kinds import generation
from generator.kinds.upload import EXPANSION
from generator.wording import current_language
from mldatagen.formats.titles import PARAMETER_TITLES, as_typed
from mldatagen.output import FORMATS, Output
from mldatagen.problems import refusal
from mldatagen.recipes import recorded_in
from mldatagen.synthesis.strategies import SAMPLINGS, STRATEGIES

_REQUIRED_ONLY_HERE = {"n_irrelevant": 0, "n_redundant": 0}


class GenerationForm(JobForm):
    more_options = ("seed", "sampling", "cardinality", "mean_ir", "formats", "test_size", "folds")

    strategy = choice(
        {"": _("Choose"), **{name: _(each.title) for name, each in STRATEGIES.items()}},
        required=True,
    )
    n_relevant = Typed("numeric", required=True, help_text=_("They decide the labels."))
    n_irrelevant = Typed("numeric", required=True, help_text=_("Pure chance. May be 0."))
    n_redundant = Typed("numeric", required=True, help_text=_("Exact copies. May be 0."))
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
    cardinality = Typed(
        "decimal", help_text=_("Labels in a row, on average. A solver sets the radii.")
    )
    mean_ir = Typed(
        "decimal", help_text=_("Imbalance: 1 means that all labels are equally common.")
    )
    formats = Typed(
        widget=forms.CheckboxSelectMultiple(
            choices=[(name, f.title) for name, f in FORMATS.items()]
        ),
        initial=list(Output().formats),
    )
    test_size = Typed(help_text=_("Such as 30%: adds stratified training and test files."))
    folds = Typed("numeric", help_text=_("Adds them for each of this many folds instead."))

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for name in PARAMETER_TITLES.keys() & self.fields.keys():
            self.fields[name].label = _(PARAMETER_TITLES[name])

    def clean_formats(self) -> list[str] | None:
        return self.cleaned_data["formats"] or None

    def order(self, given: dict[str, Any]) -> Order:
        return generation.order(given)


class RegenerationForm(JobForm):
    manifest = Upload(
        label=_("Manifest or zip"),
        help_text=_(
            "Choose one, or drop it on this page. From a large zip, send only manifest.json."
        ),
    )

    def order(self, given: dict[str, Any]) -> Order:
        if given["manifest"] is None:
            raise refusal("required", "manifest")
        file = io.BytesIO(given["manifest"].data)
        return generation.order(recorded_in(file, EXPANSION * settings.UPLOAD_MB * 10**6))


def form_values(parameters: Json) -> Json:
    """Parameters as they would be typed."""
    as_they_are = ("name", "formats", "learners", "protocol", "truth")
    return {
        name: value if name in as_they_are else current_language().digits(as_typed(value))
        for name, value in (_REQUIRED_ONLY_HERE | parameters).items()
    }
