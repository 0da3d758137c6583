"""Which Python `make run` uses. A stand-in for pip's work keeps these tests off the network."""

import os
import shutil
import subprocess
import sys

import pytest

from tests import needs
from tests.processes import ROOT

# Like a real interpreter, it makes environments whose `python` is itself.
PYTHON = """#!/bin/sh
case "$2" in
  venv)
    mkdir -p .venv/bin
    [ -e .venv/bin/python ] && exit
    cp "$0" .venv/bin/python
    echo 'echo installing; exit {pip_status}' > .venv/bin/pip
    echo 'echo served by {name}' > .venv/bin/mldatagen-server
    chmod +x .venv/bin/* ;;
  *)
    exec "{real}" -S -c "import sys; sys.base_prefix = '{name}'; sys.version_info = {version}; $2"
esac
"""


@pytest.fixture
def make_run(tmp_path):
    for name in ("Makefile", "requirements.txt", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for name, version, pip_status in [
        ("python3", (3, 11, 0), 0),
        ("newer", (3, 15, 0), 0),
        ("failing", (3, 15, 0), 1),
        ("too-old", (3, 10, 9), 0),
    ]:
        (tmp_path / name).write_text(
            PYTHON.format(name=name, version=version, pip_status=pip_status, real=sys.executable)
        )
        (tmp_path / name).chmod(0o755)

    def run(*arguments):
        return subprocess.run(
            [needs.program("make"), "--silent", "run", *arguments],
            cwd=tmp_path,
            env={"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ).stdout

    return run


def test_after_a_failed_install_the_python_given_is_used(make_run):
    assert "served" not in make_run("PYTHON=failing")
    assert make_run("PYTHON=newer") == "installing\nserved by newer\n"


def test_the_python_given_replaces_a_working_one_and_is_kept(make_run):
    assert make_run() == "installing\nserved by python3\n"
    assert make_run("PYTHON=newer") == "installing\nserved by newer\n"
    assert make_run("PYTHON=newer") == make_run() == "served by newer\n"


def test_an_environment_left_without_pip_is_made_again(make_run, tmp_path):
    """Debian's Python leaves one when the package python3-venv is missing."""
    make_run("PYTHON=failing")
    (tmp_path / ".venv/bin/pip").unlink()
    assert make_run() == "installing\nserved by python3\n"


@pytest.mark.parametrize("python", ["too-old", "misspelt"])
def test_an_unusable_python_is_refused_and_the_environment_stays(make_run, python):
    make_run()
    assert f"{python} is not Python 3.11 or newer" in make_run(f"PYTHON={python}")
    assert make_run() == "served by python3\n"
