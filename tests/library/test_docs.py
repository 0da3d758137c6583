"""The examples in the documentation run as written."""

import os
import re
import subprocess
import sys

import pytest

from tests.processes import PROGRAMS, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    return [block for block in examples(page, "sh") if block.startswith("mldatagen ")]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p) or examples(p, "python")], ids=lambda page: page.name
)
def test_examples_run(page, tmp_path):
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    script = "\n".join(commands(page))
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, check=True)
    (tmp_path / "example.py").write_text("\n".join(examples(page, "python")))
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True)
