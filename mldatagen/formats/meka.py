"""MEKA's ARFF. The relation says how many labels there are; a negative count puts them last."""

from mldatagen.formats.mulan import arff_header
from mldatagen.formats.parts import Part
from mldatagen.formats.text_files import write_rows
from mldatagen.formats.zip_writer import ZipWriter


def write(archive: ZipWriter, part: Part, suffix: str) -> None:
    # The safe name, as MEKA reads whatever follows a colon as options.
    relations = (f"{stem}: -C -{part.parameters.n_labels}" for stem in part.stems)
    write_rows(archive, part, suffix, [arff_header(each, part.parameters) for each in relations])
