import os
import subprocess
import sys


def test_redirected_output_survives_a_narrow_code_page(tmp_path):
    (path := tmp_path / "greek.csv").write_text("a,α,β\n1,0,1\n2,1,1\n", encoding="utf-8")
    command = [sys.executable, "-m", "mldatagen", "describe", path, "--labels", "2"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "\\u03b1" in subprocess.check_output(command, env=environment).decode("cp1252")
