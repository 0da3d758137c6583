import os
import pty
import signal
import subprocess
import sys
import termios
import time

import pytest

from tests.archives import manifest_of

COMMAND = [sys.executable, "-m", "mldatagen"]
SMALL = "generate hypercubes --relevant 2 --labels 3 --samples 20".split()  # noqa: SIM905
ENDLESS = [*COMMAND, *SMALL, "--samples", "1e9", "--threads", "1"]


def run(folder, *arguments):
    return subprocess.run([*COMMAND, *arguments], cwd=folder, capture_output=True, text=True)


def test_prints_the_path_and_the_drawn_seed(tmp_path):
    done = run(tmp_path, *SMALL, "--noise", "5%", "--noise", "0,1", "--out", "out")
    assert done.stdout == "out/Hipercubos_2_0_0.zip\n"
    parameters = manifest_of(tmp_path / done.stdout.strip())["parameters"]
    assert done.stderr == f"Seed: {parameters['seed']}\n"
    assert parameters["noise"] == [0.05, 0.1]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([*SMALL, "--labels", "1", "--noise", "2"], "--labels: Must be at least 2. --noise: Must"),
        ([*SMALL, "--colour", "red"], "--colour"),
        ([*SMALL, "--threads", "0"], "--threads: Must be at least 1."),
        ([*SMALL, "--out", __file__], "Not a directory"),
        (["generate"], "--relevant: A value is required."),
        ([], "COMMAND"),
    ],
)
@pytest.mark.slow
def test_bad_input_gets_one_line_and_exit_code_2(arguments, words, tmp_path):
    done = run(tmp_path, *arguments)
    [line] = done.stderr.splitlines()
    assert words in line
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (2, "", [])


@pytest.mark.slow
def test_replacing_takes_force(tmp_path):
    run(tmp_path, *SMALL)
    assert "--force" in run(tmp_path, *SMALL).stderr
    assert run(tmp_path, *SMALL, "--force").returncode == 0


@pytest.mark.slow
def test_a_long_run_shows_progress_and_cleans_up_when_stopped(tmp_path):
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with subprocess.Popen(ENDLESS, cwd=tmp_path, stderr=terminal) as process:
        shown, deadline = b"", time.monotonic() + 30
        while b"rows/s" not in shown and time.monotonic() < deadline:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGTERM)
    assert b"%|" in shown
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [])
    os.close(screen)
    os.close(terminal)


def test_generating_imports_nothing_heavy(tmp_path):
    script = f"import sys, mldatagen.cli.main as m; m.main({SMALL}); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "numpy" in modules.split()
    assert not {"matplotlib", "sklearn", "scipy", "django", "pandas", "pyarrow", "bs4"} & set(
        modules.split()
    )
