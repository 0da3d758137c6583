import os
import subprocess
import sys

from mldatagen.cli.main import main


def test_redirected_output_survives_a_narrow_code_page(tmp_path):
    (path := tmp_path / "greek.csv").write_text("a,α,β\n1,0,1\n2,1,1\n", encoding="utf-8")
    command = [sys.executable, "-m", "mldatagen", "describe", path, "--labels", "2"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "\\u03b1" in subprocess.check_output(command, env=environment).decode("cp1252")


def test_label_sets_go_by_their_names(tmp_path, capsys):
    (path := tmp_path / "pets.csv").write_text("a,cat,dog,fish\n1,1,0,1\n2,1,0,1\n3,0,1,0\n")
    assert main(["describe", str(path), "--labels", "3"]) == 0
    assert capsys.readouterr().out.splitlines()[-1].split() == ["{cat,", "fish}", "2"]


def test_it_shows_the_first_rows_and_each_column_and_takes_answers(tmp_path, capsys):
    (path := tmp_path / "d.csv").write_text(
        "id;renda;z;p;q\n7;1.500;a;1;0\n3;;b;0;1\n9;850;c;1;1\n"
    )
    assert main(["describe", str(path), "--labels", "2"]) == 2
    assert "--decimal: d.csv, line 2" in capsys.readouterr().err
    assert main(["describe", str(path), "--labels", "2", "--decimal", ",", "--ignore", "z"]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    expected = [
        "Separator Semicolon",
        "1 1500 1 0",
        "2 ? 0 1",
        "id identifier, left out",
        "z ignored",
    ]
    assert {*expected, "renda feature numeric 850 to 1500 1"} <= set(lines)
