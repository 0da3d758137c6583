"""The package, installed away from the checkout."""

import shutil
import site
import subprocess
import sys

import pytest

from tests import needs
from tests.archives import check_labels
from tests.processes import ROOT, Visitor, free_port

pytestmark = pytest.mark.slow

PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.fixture
def repository(tmp_path):
    """The files that git would hand out, as they are now."""
    git, copy = needs.program("git"), tmp_path / "repository"
    shutil.copytree(
        ROOT, copy, ignore=shutil.ignore_patterns(".[a-fh-z]*", ".git", "*.mo", "*-data")
    )
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Copy"]):
        subprocess.run([git, *step], cwd=copy, check=True, capture_output=True)
    return copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_both_commands_work(source, repository, processes, tmp_path):
    package, target = f"git+{repository.as_uri()}", tmp_path / "installed"
    if source == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "-w", tmp_path, repository], check=True)
        [package] = tmp_path.glob("*.whl")
    subprocess.run([*PIP, "install", *OFFLINE, "--target", target, package], check=True)
    shutil.rmtree(repository)
    # With -S, Python sees the dependencies but not the link to the checkout that lies among them.
    processes.environment["PYTHONPATH"] = ":".join([str(target), *site.getsitepackages()])
    python, port = [sys.executable, "-S"], free_port()

    arguments = ["generate", "hypercubes", "--relevant=2", "--labels=3", "--samples=9"]
    assert processes.start(*python, target / "bin/mldatagen", *arguments).wait() == 0
    check_labels(tmp_path / "Hipercubos_2_0_0.zip")

    processes.start_server(*python, target / "bin/mldatagen-server", "--port", port, port=port)
    visitor = Visitor(port)
    job = visitor.submit()
    check_labels(visitor.archive(job))
    assert "Baixar CD Gerado" in visitor.page(job)
    assert visitor.read("/static/site.css") == (ROOT / "static/site.css").read_bytes()
