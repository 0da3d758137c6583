"""What release 1.0.0 stored still opens whole, and still gives the same data."""

import csv
import html
import io
import json
import re
import shutil
import zipfile

import numpy as np
import pytest

import mldatagen
from tests.archives import arff_checksum, manifest_of
from tests.processes import ROOT, Processes, Visitor, free_port

RELEASE = ROOT / "tests/fixtures/release-1.0.0"
JOBS = json.loads((RELEASE / "jobs.json").read_text())
ZIPS = sorted((RELEASE / "zips").iterdir())


@pytest.fixture(scope="module")
def owner(tmp_path_factory):
    """The jobs' owner, visiting today's server on a copy of the old data folder."""
    folder = tmp_path_factory.mktemp("upgraded")
    shutil.copytree(RELEASE / "site", folder / "data")
    with Processes(folder) as processes:
        processes.local_server(port := free_port())
        yield Visitor(port, cookie="fixture")
    assert "Traceback" not in processes.log.read_text()


def path_of(name):
    return f"/jobs/{JOBS[name]['id']}/"


def checksums_in(sweep):
    with zipfile.ZipFile(sweep) as archive:
        names = [name for name in archive.namelist() if name.endswith(".zip")]
        return [arff_checksum(io.BytesIO(archive.read(name))) for name in names]


def scores_in(text):
    keys = ("dataset", "learner", "measure", "train_noise", "test_noise")
    return {
        (*map(row.get, keys), column): float(row[column])
        for row in csv.DictReader(text.splitlines())
        for column in ("mean", "std")
    }


@pytest.mark.slow
@pytest.mark.parametrize("name", JOBS)
def test_every_page_figure_and_download_opens(owner, name):
    job, stored = path_of(name), JOBS[name]
    assert owner.outcome(job) == stored["state"].replace("queued", "done")
    for language in ("pt-br", "en"):
        owner.post("/language", language=language)
        links = set(re.findall(r'(?:href|src)="(/[^"#]*)', owner.page(job)))
        assert len(links) > 5
        for link in links:
            assert owner.read(html.unescape(link))
    assert json.loads(owner.read(f"/api/jobs/{stored['id']}"))["id"] == stored["id"]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in JOBS if len(JOBS[name]) > 2])
def test_generated_data_is_what_the_release_gave(owner, name):
    job, stored = path_of(name), JOBS[name]
    owner.post(job)  # Runs it again if it was cancelled or its file was removed.
    if "arff_checksum" in stored:
        assert arff_checksum(owner.archive(job)) == stored["arff_checksum"]
    else:
        assert checksums_in(owner.archive(job)) == stored["arff_checksums"]


@pytest.mark.slow
@pytest.mark.parametrize("file", sorted((RELEASE / "scores").iterdir()), ids=lambda file: file.stem)
def test_scores_are_what_the_release_gave(owner, file):
    job = path_of(file.stem.replace("-", " "))
    assert owner.outcome(job) == "done"
    assert scores_in(owner.page(job + "results.csv")) == pytest.approx(scores_in(file.read_text()))


@pytest.mark.slow
def test_a_failure_keeps_its_explanation(owner):
    owner.post("/language", language="en")
    assert "MeanIR can be from" in owner.page(path_of("failed"))


@pytest.mark.parametrize("stored", ZIPS, ids=lambda path: path.stem)
def test_a_zip_loads_and_regenerates(stored, tmp_path):
    again = mldatagen.export(tmp_path, from_=stored)
    old, new = mldatagen.load(stored), mldatagen.load(again)
    np.testing.assert_equal((old.X, old.Y, old.noisy), (new.X, new.Y, new.noisy))
    assert old.Y.sum() == round(len(old.X) * manifest_of(stored)["statistics"][0]["cardinality"])
    assert arff_checksum(again) == arff_checksum(stored)
    assert manifest_of(again).items() >= manifest_of(stored).items()


def test_a_manifest_regenerates(tmp_path):
    again = mldatagen.export(tmp_path, from_=RELEASE / "manifest.json")
    assert arff_checksum(again) == arff_checksum(RELEASE / "zips/targets.zip")


@pytest.mark.slow
def test_a_sweep_regenerates(tmp_path):
    again = mldatagen.sweep(tmp_path, **manifest_of(RELEASE / "sweep.zip")["sweep"])
    assert checksums_in(again) == checksums_in(RELEASE / "sweep.zip")
