"""A seed's data is fixed for good. If a checksum fails, mend the code: never the checksum."""

import subprocess

import pytest

import mldatagen
from mldatagen.cli.generate import OPTIONS
from mldatagen.synthesis import blueprint
from tests.archives import arff_checksum
from tests.processes import PROGRAMS, REPORT_FORM, Visitor

REPORT = REPORT_FORM | {"seed": 7}
CASES = {
    "report spheres": REPORT,
    "report cubes": REPORT | {"strategy": "hypercubes"},
    "uniform": REPORT | {"sampling": "uniform", "n_relevant": 7, "noise": "0.1;0.25"},
    "many blocks": REPORT | {"n_samples": 200_003, "seed": 2**100},
    "wide": REPORT | {"n_relevant": 301, "n_labels": 70, "n_samples": 4000, "max_radius": 0.5},
}
CHECKSUMS = {
    "report spheres": "5cd38bf7515708e43750b8441fffe62c252e6f361515c795fd68123e25b5a93e",
    "report cubes": "8afeff17ff51ae3714ce617683a5aa75f2eea2070641c974c06d910bacdd90b8",
    "uniform": "7f82af22c95a581a8481e43ee2c40ec6af2ca569b88838fe5875ae60213ed841",
    "many blocks": "04a48ea56539bd2a73f90562c4b88e11dcb15b825fd92ba482453264daa82343",
    "wide": "0f1a39bdd45b1ff47c71beb9710b0abd30f9220163b164811af4b5e41859b044",
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("threads", [1, 3])
def test_python(case, threads, tmp_path):
    archive = mldatagen.export(tmp_path, threads=threads, **CASES[case])
    assert arff_checksum(archive) == CHECKSUMS[case]


@pytest.mark.parametrize("case", CASES)
def test_python_with_other_blocks(case, tmp_path, monkeypatch):
    monkeypatch.setattr(blueprint, "CELLS_PER_BLOCK", 9973)
    assert arff_checksum(mldatagen.export(tmp_path, **CASES[case])) == CHECKSUMS[case]


@pytest.mark.parametrize("case", CASES)
def test_command_line(case, tmp_path):
    given = CASES[case]
    options = [f"{OPTIONS[name][0]}={value}" for name, value in given.items() if name in OPTIONS]
    command = [PROGRAMS / "mldatagen", "generate", given["strategy"], "--out", tmp_path, *options]
    assert arff_checksum(subprocess.check_output(command, text=True).strip()) == CHECKSUMS[case]


@pytest.mark.parametrize("case", CASES)
def test_site(case, site_port):
    visitor = Visitor(site_port)
    assert arff_checksum(visitor.archive(visitor.submit(**CASES[case]))) == CHECKSUMS[case]
