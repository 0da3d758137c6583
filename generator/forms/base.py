"""Forms pass what was typed to the library's rules, and put each problem on its field."""

import secrets
from collections.abc import Mapping
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest
from django.utils.functional import lazy

from generator.jobs.contract import Order
from generator.jobs.submitting import submit
from generator.models import Job
from generator.visitors import digest, visitor_of
from generator.wording import current_language, upload_too_large
from mldatagen.problems import InputError, Problems
from mldatagen.reading.sources import Source
from mldatagen.typed_values import is_blank


def _respell(english_number: str) -> str:
    return current_language().digits(english_number)


localised = lazy(_respell, str)


class Typed(forms.Field):
    """Text as it was typed. Django's number fields would read `1.000` as 1."""

    def __init__(self, mode: str = "text", placeholder: Any = "", **options: Any) -> None:
        attributes = {"inputmode": mode, "placeholder": placeholder}
        super().__init__(**{"required": False, "widget": forms.TextInput(attributes), **options})

    def validate(self, value: object) -> None:
        """The form reports a missing value, together with the library's problems."""


class Upload(forms.Field):
    """A file, as the library's readers take it."""

    def __init__(self, **options: Any) -> None:
        limit = {
            "data-most-bytes": settings.UPLOAD_MB * 10**6,
            "data-too-large": lazy(upload_too_large, str)(),
        }
        super().__init__(**{"required": False, "widget": forms.FileInput(limit), **options})

    def clean(self, value: object) -> Source | None:
        return Source(value.name or "", value.read()) if isinstance(value, UploadedFile) else None


class _Menu(forms.Select):
    """The API allows more than a menu offers, and reopening one of its jobs should lose nothing."""

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        if value and value not in dict(self.choices):
            self.choices = [*self.choices, (value, value)]
        return super().get_context(name, value, attrs)


def choice(titles: Mapping[str, Any], **options: Any) -> Typed:
    return Typed(widget=_Menu(choices=list(titles.items())), **options)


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
        visitor, sent = visitor_of(request), (request.POST, request.FILES)
        click = digest(f"{visitor.owner} {sent}") if self.cleaned_data["click"] else None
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
            field.errors or field.value() not in (None, "", [], field.field.initial)
            for field in self.more_fields()
        )
