"""Sending a data set of one's own."""

from django import forms
from django.utils.translation import gettext_lazy as _

from generator.jobs.kinds import JobRequest
from generator.pages.forms import JobForm, RawField, UploadField
from generator.upload import work
from mldatagen.inputs.fields import pick
from mldatagen.messages.problems import input_error
from mldatagen.support.types import Json


class UploadForm(JobForm):
    file = UploadField(
        label=_("Data file"),
        required=True,
        help_text=_("ARFF (Mulan or MEKA), CSV, Parquet, MATLAB, NumPy, or a zip of them."),
    )
    xml = UploadField(label=_("Mulan's XML"), help_text=_("It names the labels of an ARFF file."))
    labels = RawField(
        label=_("Label columns"),
        help_text=_("Without an XML: how many come last, or their names, separated by commas."),
    )
    test = UploadField(
        label=_("Test file"), help_text=_("If the data comes split in training and test.")
    )

    def main_fields(self) -> list[forms.BoundField]:
        return self.visible_fields()

    def prepare(self, given: Json) -> JobRequest:
        if given["file"] is None:
            raise input_error("required", "file")
        return work.prepare(
            {role: given[role] for role in ("file", "xml", "test") if given[role]},
            pick(given, {"labels"}),
        )
