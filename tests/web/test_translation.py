"""The Portuguese catalogue covers every message in the source, and nothing else."""

import ast
import re
from pathlib import Path

import pytest
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po
from django.utils import translation
from django.utils.translation.template import templatize

ROOT = Path(__file__).parents[2]
CATALOGUE = ROOT / "generator/locale/pt_BR/LC_MESSAGES/django.po"
MARKERS = dict.fromkeys(["_", "gettext", "translatable", "translate"])


def source_messages():
    for package in ("mldatagen", "generator"):
        for source in (ROOT / package).rglob("*.py"):
            yield from (found[1] for found in extract_from_file("python", source, MARKERS))
    for template in (ROOT / "templates").rglob("*.html"):
        literals = re.findall(
            r"""(?:gettext|_)\(u?('.*?'|".*?")\)""", templatize(template.read_text())
        )
        yield from map(ast.literal_eval, literals)


@pytest.fixture(scope="module")
def portuguese():
    with CATALOGUE.open("rb") as file:
        return {message.id: message.string for message in read_po(file) if message.id}


def test_the_catalogue_matches_the_source(portuguese):
    assert set(portuguese) == set(source_messages())


def test_translations_keep_their_placeholders(portuguese):
    def placeholders(text):
        return set(re.findall(r"\{\w+\}|%\(\w+\)s", text))

    for english, translated in portuguese.items():
        assert translated, english
        assert placeholders(english) == placeholders(translated), english


def test_the_compiled_catalogue_is_current(portuguese):
    with translation.override("pt-br"):
        assert {english: translation.gettext(english) for english in portuguese} == portuguese
