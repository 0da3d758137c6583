import re
import subprocess

import pytest

from mldatagen_site.environment import known_variables
from tests.processes import ROOT

pytestmark = pytest.mark.slow


def manage(processes, *arguments, **variables):
    command = ["python", ROOT / "manage.py", *arguments]
    environment = processes.environment | variables
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_every_variable_is_documented():
    documented = re.findall(r"^\| `(\w+)`", (ROOT / "docs/configuration.md").read_text(), re.M)
    assert set(documented) - {"PUBLISH_ON"} == known_variables - {"MLDATAGEN_REFERENCE_DATA"}


def test_the_https_configuration_passes_the_deployment_check(processes):
    done = manage(processes, "check", "--deploy", "--fail-level=WARNING", MLDATAGEN_HTTPS="true")
    assert done.stdout == "System check identified no issues (0 silenced).\n"


def test_the_migrations_match_the_models(processes):
    assert manage(processes, "makemigrations", "--check").returncode == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("MLDATAGEN_DISK_MB", "lots"),
        ("MLDATAGEN_HTTPS", "maybe"),
        ("MLDATAGEN_ALLOWED_HOSTS", "https://lab.example.org"),
        ("MLDATAGEN_BROKER_URL", "redis:6379"),
        ("DATABASE_URL", "oracle://user:hunter2@localhost/site"),
    ],
)
def test_a_bad_value_stops_the_start_with_one_line(processes, name, value):
    done = manage(processes, "check", **{name: value})
    [line] = done.stderr.splitlines()
    assert (done.returncode, name in line, "hunter2" in line) == (2, True, False)


def test_a_misspelt_variable_is_pointed_out(processes):
    assert (
        "Did you mean MLDATAGEN_DISK_MB?"
        in manage(processes, "check", MLDATAGEN_DISC_MB="1").stderr
    )
