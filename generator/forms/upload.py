"""Sending a data set of one's own."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from generator.forms.base import JobForm, Typed, Upload
from generator.jobs.contract import Order
from generator.kinds import upload
from mldatagen.problems import refusal


class UploadForm(JobForm):
    file = Upload(
        label=_("Data file"),
        required=True,
        help_text=_("ARFF (Mulan or MEKA), CSV, Parquet, MATLAB, NumPy, or a zip of them."),
    )
    xml = Upload(label=_("Mulan's XML"), help_text=_("It names the labels of an ARFF file."))
    labels = Typed(
        label=_("Label columns"),
        help_text=_("Without an XML: how many come last, or their names, separated by commas."),
    )
    test = Upload(
        label=_("Test file"), help_text=_("If the data comes split in training and test.")
    )

    def order(self, given: dict[str, Any]) -> Order:
        if given["file"] is None:
            raise refusal("required", "file")
        return upload.order(upload.read(**given))
