"""Each format in its usual reader, the stratified splits, and generating again from a manifest."""

import io
import json
import subprocess
import zipfile

import arff
import numpy as np
import pandas as pd
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

import mldatagen
from mldatagen import InputError
from mldatagen.cli.main import main
from mldatagen.data.stratification import IterativeStratifier
from mldatagen.generation import blocks, folds
from mldatagen.writing.formats import FORMATS, parquet
from tests import needs
from tests.archives import manifest_of, member, rows_of

KEYWORDS = {"strategy": "hyperspheres", "n_relevant": 3, "n_irrelevant": 1, "n_labels": 4}
KEYWORDS |= {"n_samples": 3000, "noise": 0.1, "seed": 3}
DATA = mldatagen.generate(**KEYWORDS)


def from_arff(file):
    found = arff.loads(file.read().decode())
    return pd.DataFrame(np.array(found["data"], float), columns=[a[0] for a in found["attributes"]])


def from_npz(file):
    with np.load(file) as arrays:
        names = [*arrays["feature_names"], *arrays["label_names"]]
        return pd.DataFrame(np.hstack([arrays["X"], arrays["Y"]]), columns=names)


def from_matlab(file):
    arrays = scipy.io.loadmat(file)
    return pd.DataFrame(np.hstack([arrays["X"], arrays["Y"]]), columns=DATA.to_frame().columns)


USUAL_READERS = {
    "mulan": from_arff,
    "meka": from_arff,
    "csv": pd.read_csv,
    "parquet": pd.read_parquet,
    "npz": from_npz,
    "mat": from_matlab,
}


@pytest.mark.parametrize("name", FORMATS)
def test_the_usual_reader_gets_equal_values(name, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "CELLS_PER_BLOCK", 3000)
    monkeypatch.setattr(parquet, "_VALUES_PER_ROW_GROUP", 7000)
    path = mldatagen.export(tmp_path, formats=name.upper(), test_size=0.25, **KEYWORDS)
    subprocess.run([needs.program("unzip"), "-tq", path], check=True)

    def read(stem):
        with zipfile.ZipFile(path) as archive:
            return USUAL_READERS[name](io.BytesIO(archive.read(stem + FORMATS[name].suffix)))

    for stem, noise in (("CD_Teste", 0), ("CD_Teste_noise_0.1", 0.1)):
        expected = DATA.to_frame(noise)
        pd.testing.assert_frame_equal(read(stem), expected, check_dtype=False, check_exact=True)
        parts = np.vstack([read(f"{stem}-train"), read(f"{stem}-test")])
        assert sorted(parts.tolist()) == sorted(expected.to_numpy().tolist())
    loaded = mldatagen.load(path)
    np.testing.assert_array_equal(np.hstack([loaded.X, loaded.noisy[0.1]]), parts)
    assert loaded.n_train == len(read("CD_Teste-train")) == pytest.approx(2250, abs=10)


def test_a_frame_has_named_columns():
    frame = DATA.to_frame(0.1)
    assert list(frame) == ["att1", "att2", "att3", "irrelevant_att4", "y1", "y2", "y3", "y4"]
    np.testing.assert_array_equal(frame, np.hstack([DATA.X, DATA.noisy[0.1]]))
    with pytest.raises(InputError, match=r"not one of: 0, 0\.1"):
        DATA.to_frame(0.3)


def test_meka_finds_its_labels_whatever_the_name(tmp_path):
    path = mldatagen.export(tmp_path, formats="meka", name="Bob's: -C 9", **KEYWORDS)
    with zipfile.ZipFile(path) as archive:
        file = archive.extract("Bob_s_-C_9.meka.arff", tmp_path)
    summary = subprocess.check_output(
        [*needs.weka_command(), "weka.core.Instances", file], text=True
    )
    assert "Relation Name:  Bob_s_-C_9: -C -4\nNum Instances:  3000" in summary
    np.testing.assert_array_equal(mldatagen.load(file).Y, DATA.Y)


def test_folds_share_out_every_label_evenly(tmp_path, monkeypatch):
    monkeypatch.setattr(folds, "_LABELS_PER_PASS", 20_000)
    keywords = KEYWORDS | {"n_labels": 20, "cardinality": 1.6, "mean_ir": 40}
    path = mldatagen.export(tmp_path, folds=5, **keywords)
    whole = rows_of(path)
    tests = [rows_of(path, f"CD_Teste_fold{n}-test.arff") for n in range(1, 6)]
    assert sorted(np.vstack(tests).tolist()) == sorted(whole.tolist())
    train = rows_of(path, "CD_Teste_fold2-train.arff")
    assert sorted(np.vstack([train, tests[1]]).tolist()) == sorted(whole.tolist())
    noisy = rows_of(path, "CD_Teste_noise_0.1_fold2-test.arff")
    np.testing.assert_array_equal(noisy[:, :4], tests[1][:, :4])
    counts = np.array([test[:, 4:].sum(axis=0) for test in tests])
    assert np.ptp(counts, axis=0).max() <= 2
    assert np.ptp([len(test) for test in tests]) <= 15


@given(st.integers(0, 999), st.lists(st.integers(1, 9), min_size=2, max_size=6))
def test_the_rarest_label_is_dealt_in_proportion(seed, weights):
    chance = np.random.default_rng(seed)
    labels = chance.random((400, 5)) < chance.random(5) ** 2
    labels[~labels.any(axis=1), 0] = True
    assigned, shares = (
        IterativeStratifier(weights, 5).assign(labels),
        np.divide(weights, sum(weights)),
    )
    counts = labels.sum(axis=0)
    rarest = np.where(counts > 0, counts, 999).argmin()
    found = np.bincount(assigned[labels[:, rarest]], minlength=len(weights))
    assert np.abs(found - counts[rarest] * shares).max() < 1
    assert np.abs(np.bincount(assigned) / 400 - shares).max() < 0.03


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"formats": "xlsx"}, "formats: “xlsx” is not one of"),
        ({"folds": 3, "test_size": 0.2}, "not both"),
        ({"test_size": 30}, "thirty per cent is 30%"),
        ({"folds": 10, "n_samples": 5}, "would be empty"),
        ({"formats": "mat", "n_samples": 10**8}, "holds 2 GB"),
    ],
)
def test_bad_output_options_leave_no_file(options, words, tmp_path):
    with pytest.raises(InputError, match=words):
        mldatagen.export(tmp_path, **KEYWORDS | options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("extras", [{}, {"mean_ir": 3, "formats": list(FORMATS), "folds": 2}])
def test_a_manifest_or_zip_gives_the_same_zip_again(extras, tmp_path):
    first = mldatagen.export(tmp_path, **KEYWORDS | extras | {"seed": None})
    (manifest := tmp_path / "m.json").write_text(member(first, "manifest.json"), "utf-16")
    for source in (first, manifest):
        assert (
            main(["generate", "--from", str(source), "--out", str(tmp_path / "b"), "--force"]) == 0
        )
        assert (tmp_path / "b" / first.name).read_bytes() == first.read_bytes()
    np.testing.assert_array_equal(mldatagen.generate(from_=first).X, mldatagen.load(first).X)
    assert mldatagen.generate(from_=first, n_labels=30).Y.shape == (3000, 30)
    changed = mldatagen.export(tmp_path / "c", from_=first, test_size=0.5, max_radius=0.7)
    assert "folds" not in manifest_of(changed)["output"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [({"format_version": 2}, "needs a newer"), ({"parameters": {"n_labels": 3}}, "not a manifest")],
)
def test_a_manifest_that_cannot_repeat_the_data_is_refused(changes, words, tmp_path):
    manifest = manifest_of(mldatagen.export(tmp_path, **KEYWORDS)) | changes
    (path := tmp_path / "m.json").write_text(json.dumps(manifest))
    with pytest.raises(InputError, match=words):
        mldatagen.generate(from_=path)
