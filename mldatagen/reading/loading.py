"""`load`: a data set from a file of any format that we know, told apart by content."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from mldatagen.data.dataset import Dataset
from mldatagen.data.file_names import MANIFEST_FILE, noise_suffix, safe_stem
from mldatagen.inputs.typed_values import is_blank
from mldatagen.messages.problems import excerpt, input_error
from mldatagen.reading.arff import is_arff, read_arff
from mldatagen.reading.delimited import read_delimited
from mldatagen.reading.labels import LabelChoice, names_in_xml, read_label_choice
from mldatagen.reading.manifest import parse_manifest
from mldatagen.reading.matrices import read_matlab, read_npz
from mldatagen.reading.parquet import read_parquet
from mldatagen.reading.sources import Limits, Source
from mldatagen.reading.tables import with_test_rows
from mldatagen.reading.zip_file import open_zip, read_member
from mldatagen.support.types import Json

File = str | os.PathLike[str]
GivenLabels = int | str | Sequence[str] | None

_DATA_SUFFIXES = (".arff", ".csv", ".tsv", ".mat", ".npz", ".parquet")
_PART = re.compile(r"[-_. ]?(train|test)$", re.IGNORECASE)


def load(
    path: File, *, xml: File | None = None, labels: GivenLabels = None, test: File | None = None
) -> Dataset:
    """Read a data set from Mulan's or MEKA's ARFF, CSV, Parquet, MATLAB, NumPy's .npz, or a zip.

    Parameters
    ----------
    path : str or path
    xml : str or path, optional
        Mulan's XML file. By default, the one beside an ARFF file, or else MEKA's `-C` is used.
    labels : int or list of str, optional
        How many columns at the end are labels, or the names of the label columns.
    test : str or path, optional
        A file of test rows. They come after the others, from row `n_train` on.

    Returns
    -------
    Dataset

    Raises
    ------
    InputError
        It names the file, the line and the cause.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "pets.csv").write_text("weight,cat,dog\\n4.2,1,0\\n31,0,1\\n")
    ...     load(Path(folder, "pets.csv"), labels=2)
    <Dataset 'pets': 2 rows, 1 features, 2 labels>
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
            raise input_error("labels_given_twice", "labels")
        choice = read_label_choice(labels)
    dataset = _read(source, choice, limits)
    if test:
        with test.named_in_problems():
            dataset = with_test_rows(dataset, _read(test, choice, limits))
        dataset = replace(dataset, name=_PART.sub("", dataset.name) or dataset.name)
    with source.named_in_problems():
        if isinstance(choice, int) and choice != dataset.Y.shape[1]:
            raise input_error("other_label_count", "labels", value=dataset.Y.shape[1])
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
        # A row has at least a feature and two labels, so this refuses a huge file before decoding.
        limits.check_shape(max(source.data.count(b"\n"), source.data.count(b"\r")), 3)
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
        raise input_error("unknown_format")
    if any(name.endswith(".npy") for name in paths):
        return read_npz(source.stem, archive, limits)
    if source.in_zip:
        raise input_error("unknown_format")

    def member(name: str) -> Source:
        return Source(name, read_member(archive, paths[name]), in_zip=True)

    if MANIFEST_FILE in paths:
        return _read_own_zip(parse_manifest(member(MANIFEST_FILE).data), paths, member, limits)

    files = sorted(name for name in paths if name.lower().endswith(_DATA_SUFFIXES))
    parts = {found[1].lower(): name for name in files if (found := _PART.search(Path(name).stem))}
    if not paths:
        raise input_error("empty_file")
    if len(files) == 1:
        first, test = files[0], None
    elif len(parts) == 2 and len(files) <= 3:  # Mulan's sets come whole, and split as well.
        first, test = parts["train"], member(parts["test"])
    else:
        raise input_error("zip_contents", value=excerpt(", ".join(paths)))
    xml = _xml_for(first, paths) if choice is None else None
    return read_sources(member(first), member(xml) if xml else None, test, choice, limits)


def _read_own_zip(
    manifest: Json, files: Collection[str], member: Callable[[str], Source], limits: Limits
) -> Dataset:
    parameters = manifest["parameters"]
    try:
        name, n_labels = str(parameters["name"]), int(parameters["n_labels"])
        levels = [float(level) for level in parameters["noise"] if level]
    except (KeyError, OverflowError, TypeError, ValueError):
        raise input_error("not_a_manifest") from None

    def read_copy(level: float, split: str) -> Dataset:
        stem = re.escape(safe_stem(name) + noise_suffix(level) + split)
        formats = (file for file in files if re.fullmatch(rf"{stem}(\.[a-z]+)+", file))
        first = min((file for file in formats if file.endswith(_DATA_SUFFIXES)), default="")
        return _read(member(first), n_labels, limits)

    def read_copies(split: str) -> Dataset:
        noisy = {level: read_copy(level, split).Y for level in levels}
        return replace(read_copy(0, split), name=name, noisy=noisy)

    if manifest["output"].get("test_size"):
        return with_test_rows(read_copies("-train"), read_copies("-test"))
    return read_copies("")
