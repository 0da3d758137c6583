"""The zip and its members, read by the programs that users read them with."""

import io
import re
import subprocess
import zipfile
from collections import Counter
from xml.etree import ElementTree

import arff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import mldatagen
from mldatagen.generation.decimal_text import RowsText
from mldatagen.writing import zip_writer
from mldatagen.writing.estimates import bytes_to_write
from mldatagen.writing.formats import FORMATS
from mldatagen.writing.output import read_request
from tests import needs
from tests.archives import check_labels, manifest_of, member, rows_of

SMALL = {"n_relevant": 2, "n_irrelevant": 1, "n_redundant": 1, "n_labels": 3, "n_samples": 50}
AWKWARD_NAMES = [
    *("Coração 2", "Bob's set", "a/b", "../../up", 'say "hi"', "50% {x}, y", "back\\slash\\"),
    *("<b>&", "?", "NUL", "日本語" * 33, "@data", "-C 2"),
]


def export(folder, **changes):
    return mldatagen.export(folder, "hyperspheres", **(SMALL | {"seed": 7} | changes))


def test_names_and_members(tmp_path):
    archive = export(tmp_path / "new" / "folder", noise=[0, 0.05, 1])
    assert archive.name == "Hiperesferas_2_1_1.zip"
    stems = ["CD_Teste", "CD_Teste_noise_0.05", "CD_Teste_noise_1"]
    expected = [f"{stem}.{kind}" for stem in stems for kind in ("arff", "xml")]
    with zipfile.ZipFile(archive) as opened:
        assert sorted(opened.namelist()) == sorted([*expected, "log.txt", "manifest.json"])
    assert re.findall(r"@attribute (.*)", member(archive, "CD_Teste.arff")) == [
        *("att1 numeric", "att2 numeric", "irrelevant_att3 numeric", "redundant_att4 numeric"),
        *("y1 {0,1}", "y2 {0,1}", "y3 {0,1}"),
    ]
    labels = ElementTree.fromstring(member(archive, "CD_Teste_noise_1.xml"))
    found = labels.findall("{http://mulan.sourceforge.net/labels}label")
    assert [label.get("name") for label in found] == ["y1", "y2", "y3"]


def test_log_gives_each_shape_then_the_statistics(tmp_path):
    archive = export(tmp_path)
    log, manifest = member(archive, "log.txt"), manifest_of(archive)
    centers = [[*map(float, text.split(";"))] for text in re.findall(r"Centre: \((.*)\)", log)]
    assert centers == manifest["centers"]
    assert [*map(float, re.findall(r"  Radius: (.*)", log))] == manifest["radii"]
    assert [*map(int, re.findall(r"Balance: (.*)", log))] == manifest["balance"]
    cardinality = check_labels(archive).sum() / 50
    assert log.index("Balance") < log.index(f"Cardinality: {cardinality:.4f}")


@pytest.mark.parametrize("name", AWKWARD_NAMES)
@pytest.mark.slow
def test_weka_and_liac_arff_read_any_name(name, tmp_path):
    with zipfile.ZipFile(export(tmp_path, name=name)) as opened:
        for file_name in opened.namelist():
            assert re.fullmatch(r"\w[\w.-]*", file_name)
            assert len(file_name.encode()) < 255
        text = opened.read(opened.namelist()[0])
    data = mldatagen.generate("hyperspheres", seed=7, **SMALL)
    expected = np.hstack([data.X, data.Y])
    np.testing.assert_array_equal(np.array(arff.loads(text.decode())["data"], float), expected)

    (tmp_path / "data.arff").write_bytes(text)
    command = [*needs.weka_command(), "weka.core.converters.ArffLoader", tmp_path / "data.arff"]
    echoed = subprocess.run(command, capture_output=True, check=True).stdout.decode()
    header, rows = echoed.split("\n@data\n")
    relation = header.splitlines()[0].removeprefix("@relation ")
    assert re.sub(r"\\(.)", r"\1", relation.removeprefix("'").removesuffix("'")) == name
    np.testing.assert_array_equal(np.loadtxt(io.StringIO(rows), delimiter=","), expected)


@pytest.mark.parametrize("zip64_threshold", [zip_writer.ZIP64_THRESHOLD, 2000])
def test_zipfile_and_unzip_accept_the_zip(zip64_threshold, tmp_path, monkeypatch):
    monkeypatch.setattr(zip_writer, "ZIP64_THRESHOLD", zip64_threshold)
    archive = export(tmp_path, n_samples=200_000, noise=[0.1, 0.2], name="Coração")
    assert (b"PK\6\6" in archive.read_bytes()[-200:]) == (zip64_threshold == 2000)
    with zipfile.ZipFile(archive) as opened:
        assert opened.testzip() is None
    subprocess.run([needs.program("unzip"), "-tq", archive], check=True)


@given(arrays(np.int32, (7, 3), elements=st.integers(-(10**6), 10**6)), arrays(bool, (7, 2)))
def test_rows_are_spelled_as_python_spells_them(features, labels):
    expected = "".join(
        ",".join([*(f"{value / 1e6:.6f}" for value in row), *(f"{on:d}" for on in marks)]) + "\n"
        for row, marks in zip(features.tolist(), labels.tolist(), strict=True)
    )
    assert bytes(RowsText(features, 2).with_labels(labels)).decode() == expected


def test_a_zip_is_replaced_only_on_request(tmp_path):
    archive = export(tmp_path)
    with pytest.raises(FileExistsError):
        export(tmp_path, seed=8)
    assert manifest_of(archive)["parameters"]["seed"] == 7
    export(tmp_path, seed=8, force=True)
    assert manifest_of(archive)["parameters"]["seed"] == 8


def test_an_interrupted_export_leaves_only_the_old_zip(tmp_path):
    def interrupt(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    old = export(tmp_path).read_bytes()
    with pytest.raises(KeyboardInterrupt):
        export(tmp_path, n_samples=400_000, force=True, progress=interrupt)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [old]


def test_the_log_names_the_column_that_each_redundant_one_copies(tmp_path):
    archive = export(tmp_path, n_relevant=6, n_redundant=5)
    rows = rows_of(archive)
    pairs = re.findall(r"redundant_att(\d+) = att(\d+)", member(archive, "log.txt"))
    assert [int(copy) for copy, _ in pairs] == [8, 9, 10, 11, 12]
    for copy, source in pairs:
        np.testing.assert_array_equal(rows[:, int(copy) - 1], rows[:, int(source) - 1])


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize(
    "sizes",
    [
        {"n_relevant": 20},
        {"n_labels": 200, "noise": 0.5, "folds": 2},
        {"n_irrelevant": 1000, "n_samples": 6, "folds": 3},
        {"n_samples": 50, "folds": 10},
    ],
)
def test_the_disk_estimate_covers_the_zip_without_much_excess(name, sizes, tmp_path):
    given = SMALL | {"strategy": "hypercubes", "n_samples": 4000, "formats": name} | sizes
    size = mldatagen.export(tmp_path, **given).stat().st_size
    assert size <= bytes_to_write(*read_request(given)) <= 8 * size


def test_the_log_counts_each_label_and_label_set(tmp_path):
    archive = export(tmp_path, noise=0)
    log, labels = member(archive, "log.txt"), check_labels(archive)
    frequencies = [float(text) for text in re.findall(r"  y\d: (\S+)", log)]
    assert frequencies == pytest.approx(labels.mean(axis=0))
    sets = Counter(", ".join(f"y{j + 1}" for j in np.flatnonzero(row)) for row in labels)
    repeated = {names: str(rows) for names, rows in sets.items() if rows > 1}
    assert dict(re.findall(r"\{(.*)\}: (\d+)", log)) == repeated
