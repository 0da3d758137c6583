"""Small files in memory, and reading them."""

import io
import zipfile

import pytest

from mldatagen.inputs.fields import omit, pick
from mldatagen.messages.problems import InputError
from mldatagen.reading.loading import COMPANION_FILES, read_sources
from mldatagen.reading.options import READ_FIELDS, ReadSettings, read_options
from mldatagen.reading.sources import Limits, Source

X, Y = [[0.5, -1250.25], [3.0, 1.125], [0.001, 7.0]], [[1, 0], [0, 1], [1, 1]]
LABELS = "@attribute p {0,1}\n@attribute q {0,1}\n"
NUMBERS = "@attribute a numeric\n@attribute b numeric\n@attribute c numeric\n"
CSV = "ação,b,p,q\n0.5,-1250.25,1,0\n3,1.125,0,1\n0.001,7,1,1\n"
ARFF = (
    f"@relation r\n@attribute ação real\n@attribute b real\n{LABELS}@data\n" + CSV.split("\n", 1)[1]
)


def read(content, labels=2, sparse=False, **given):
    """`given` holds companion files, options and limits."""
    files = {"file": content} | pick(given, COMPANION_FILES)
    sources = {
        role: Source(
            {"file": "data", "xml": "l.xml"}.get(role, role),
            data.encode() if isinstance(data, str) else data,
        )
        for role, data in files.items()
    }
    options = read_options(
        pick(given, READ_FIELDS) | {"labels": None if "xml" in given else labels}
    )
    limits = Limits(**omit(given, {*COMPANION_FILES, *READ_FIELDS}))
    return read_sources(sources, ReadSettings(options, limits, sparse))


def complaint(*arguments, **options):
    with pytest.raises(InputError) as caught:
        read(*arguments, **options)
    return str(caught.value)


def notes_of(data):
    return " ".join(note.message() for note in data.notes)


def arff_of(attributes, rows, relation="r"):
    return f"@relation {relation}\n{attributes}@data\n{rows}\n"


def xml_of(*names):
    labels = "".join(f'<label name="{name}"/>' for name in names)
    return f'<labels xmlns="http://mulan.sourceforge.net/labels">{labels}</labels>'


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
