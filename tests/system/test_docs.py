"""The examples in the documentation run as written."""

import json
import os
import re
import subprocess
import sys

import pytest

from tests import needs
from tests.archives import check_labels
from tests.processes import PROGRAMS, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def commands(page):
    return [block for block in examples(page, "sh") if block.startswith("mldatagen ")]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if commands(p) or examples(p, "python")], ids=lambda page: page.name
)
@pytest.mark.slow
def test_examples_run(page, tmp_path):
    environment = os.environ | {"PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    script = "\n".join(commands(page))
    subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, check=True)
    (tmp_path / "example.py").write_text("\n".join(examples(page, "python")))
    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True)


@pytest.mark.slow
def test_the_curl_example_runs(site_port, tmp_path):
    needs.program("curl")
    [script] = examples(ROOT / "docs/api.md", "sh")
    environment = os.environ | {"SITE": f"http://127.0.0.1:{site_port}", "no_proxy": "*"}
    printed = subprocess.check_output(["sh", "-ec", script], cwd=tmp_path, env=environment)
    assert json.loads(printed)["kind"] == "evaluation"
    check_labels(tmp_path / "data.zip")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text()):
        assert (page.parent / name).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", (page.parent / name).read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w ]", "", each).lower().replace(" ", "-") for each in headings
            ]
