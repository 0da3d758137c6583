"""CSV with a header row, commas and decimal points."""

from mldatagen.formats.parts import Part
from mldatagen.formats.text_files import write_rows
from mldatagen.formats.zip_writer import ZipWriter


def write(archive: ZipWriter, part: Part, suffix: str) -> None:
    header = ",".join(part.parameters.feature_names + part.parameters.label_names) + "\n"
    write_rows(archive, part, suffix, [header] * len(part.stems))
