"""`load`: a data set from a file of any format that we know, told apart by content."""

import io
import os
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from mldatagen.datasets import Dataset
from mldatagen.formats import names
from mldatagen.formats.manifest import request_in
from mldatagen.formats.zip_reader import open_zip, read_member
from mldatagen.output import FORMATS
from mldatagen.problems import excerpt, refusal
from mldatagen.reading.arff import is_arff, read_arff
from mldatagen.reading.delimited import read_delimited
from mldatagen.reading.labels import LabelChoice, names_in_xml, read_label_choice
from mldatagen.reading.matrices import read_matlab, read_npz
from mldatagen.reading.parquet import read_parquet
from mldatagen.reading.sources import Limits, Source
from mldatagen.reading.tables import with_test_rows
from mldatagen.typed_values import is_blank

File = str | os.PathLike[str]
GivenLabels = int | str | Sequence[str] | None

_DATA_SUFFIXES = (".arff", ".csv", ".tsv", ".mat", ".npz", ".parquet")
_PART = re.compile(r"[-_. ]?(train|test)$", re.IGNORECASE)


def load(
    path: File, *, xml: File | None = None, labels: GivenLabels = None, test: File | None = None
) -> Dataset:
    """Read Mulan's or MEKA's ARFF, CSV, Parquet, MATLAB, NumPy's .npz, or a zip.

    `labels` is the labels' names, or how many columns at the end they are; `xml` is Mulan's file.
    With neither, an ARFF file's labels come from the XML beside it, or from MEKA's `-C`.
    The rows of a `test` file come after the others, from row `n_train` on.

    Raises `InputError`, which names the file, the line and the cause.
    """
    path = Path(path).expanduser()
    source = Source.of(path)
    if xml is None and is_blank(labels):
        beside = _xml_for(path.name, os.listdir(path.parent))  # noqa: PTH208
        xml = beside and path.with_name(beside)
    xml_source, test_source = (Source.of(Path(f).expanduser()) if f else None for f in (xml, test))
    return read_sources(source, xml_source, test_source, labels, Limits())


def read_sources(
    source: Source, xml: Source | None, test: Source | None, labels: GivenLabels, limits: Limits
) -> Dataset:
    choice: LabelChoice | None = names_in_xml(xml) if xml else None
    if labels is not None and not is_blank(labels):
        if xml:
            raise refusal("labels_given_twice", "labels")
        choice = read_label_choice(labels)
    dataset = _read(source, choice, limits)
    if test:
        with test.named_in_problems():
            dataset = with_test_rows(dataset, _read(test, choice, limits))
        dataset = replace(dataset, name=_PART.sub("", dataset.name) or dataset.name)
    with source.named_in_problems():
        if isinstance(choice, int) and choice != dataset.Y.shape[1]:
            raise refusal("other_label_count", "labels", value=dataset.Y.shape[1])
        limits.check_shape(len(dataset.X), dataset.X.shape[1] + dataset.Y.shape[1])
    return dataset


def _xml_for(data_name: str, candidates: Iterable[str]) -> str | None:
    """The XML of the same name, or of that name without its "-train" or "-test"."""
    by_name = {name.lower(): name for name in candidates}
    stem = data_name.lower().rpartition(".")[0]
    return by_name.get(f"{stem}.xml") or by_name.get(f"{_PART.sub('', stem)}.xml")


def _read(source: Source, choice: LabelChoice | None, limits: Limits) -> Dataset:
    with source.named_in_problems():
        if source.data.startswith(b"MATLAB"):
            return read_matlab(source, limits)
        if source.data.startswith(b"PAR1"):
            return read_parquet(source, choice, limits)
        if source.data.startswith((b"PK\3\4", b"PK\5\6")):
            with open_zip(io.BytesIO(source.data)) as archive:
                return _read_zip(source, archive, choice, limits)
        limits.check_shape(source.data.count(b"\n") + source.data.count(b"\r"), 1)
        lines = source.lines()
        read = read_arff if is_arff(lines) else read_delimited
        return read(source.stem, lines, choice, limits)


def _read_zip(
    source: Source, archive: zipfile.ZipFile, choice: LabelChoice | None, limits: Limits
) -> Dataset:
    limits.check_bytes(sum(member.file_size for member in archive.infolist()))
    paths = {
        PurePosixPath(path).name: path for path in archive.namelist() if "__MACOSX" not in path
    }
    if "[Content_Types].xml" in paths or "mimetype" in paths:  # A spreadsheet.
        raise refusal("unknown_format")
    if any(name.endswith(".npy") for name in paths):
        return read_npz(source.stem, archive, limits)
    if source.in_zip:
        raise refusal("unknown_format")

    def member(name: str) -> Source:
        return Source(name, read_member(archive, paths[name]), in_zip=True)

    if names.MANIFEST in paths:
        parameters, output = request_in(member(names.MANIFEST).data)
        stem, suffix = names.safe_stem(parameters.name), FORMATS[output.formats[0]].suffix

        def read_copies(part: str) -> Dataset:
            files = (
                stem + names.noise_suffix(level) + part + suffix for level in parameters.levels
            )
            clean, *noisy = (_read(member(file), parameters.n_labels, limits) for file in files)
            copies = dict(zip(parameters.noisy_levels, (each.Y for each in noisy), strict=True))
            return replace(clean, name=parameters.name, noisy=copies)

        if output.test_size:
            return with_test_rows(read_copies("-train"), read_copies("-test"))
        return read_copies("")

    files = sorted(name for name in paths if name.lower().endswith(_DATA_SUFFIXES))
    parts = {found[1].lower(): name for name in files if (found := _PART.search(Path(name).stem))}
    if not paths:
        raise refusal("empty_file")
    if len(files) == 1:
        first, test = files[0], None
    elif len(parts) == 2 and len(files) <= 3:  # Mulan's sets come whole, and split as well.
        first, test = parts["train"], member(parts["test"])
    else:
        raise refusal("zip_contents", value=excerpt(", ".join(paths)))
    xml = _xml_for(first, paths) if choice is None else None
    return read_sources(member(first), member(xml) if xml else None, test, choice, limits)
