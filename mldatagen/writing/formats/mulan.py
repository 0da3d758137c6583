"""Mulan's format: an ARFF file, and an XML file that says which attributes are labels."""

import re

from mldatagen.generation.parameters import Parameters
from mldatagen.writing.format import Format
from mldatagen.writing.subsets import Subset
from mldatagen.writing.text_rows import write_rows
from mldatagen.writing.zip_writer import ZipWriter


def _quoted(name: str) -> str:
    if re.fullmatch(r"[\w.-]+", name, re.ASCII):
        return name
    return "'" + re.sub(r"(['\\])", r"\\\1", name) + "'"


def arff_header(relation: str, parameters: Parameters) -> str:
    # liac-arff is of no help here: it leaves the quote in "Bob's" bare, which Weka rejects.
    lines = [
        f"@relation {_quoted(relation)}",
        "",
        *(f"@attribute {name} numeric" for name in parameters.feature_names),
        *(f"@attribute {name} {{0,1}}" for name in parameters.label_names),
        "",
        "@data",
    ]
    return "\n".join(lines) + "\n"


def labels_xml(parameters: Parameters) -> str:
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<labels xmlns="http://mulan.sourceforge.net/labels">',
        *(f'<label name="{name}"></label>' for name in parameters.label_names),
        "</labels>",
    ]
    return "\n".join(lines) + "\n"


def write(archive: ZipWriter, subset: Subset, suffix: str) -> None:
    parameters = subset.parameters
    headers = [arff_header(relation, parameters) for relation in subset.titles(parameters.name)]
    write_rows(archive, subset, suffix, headers)
    for stem in subset.stems:
        archive.add(f"{stem}.xml", labels_xml(parameters))


FORMAT = Format("Mulan (ARFF + XML)", ".arff", write)
