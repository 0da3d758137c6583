import pytest

from tests.processes import Processes, free_port
from tests.servers import start_postgresql


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as started:
        yield started
    if started.log.exists():
        print(started.log.read_text())  # Shown when the test fails.


@pytest.fixture(scope="session")
def site_port(tmp_path_factory):
    """The port of one `mldatagen-server`, with its real worker, that tests share."""
    with Processes(tmp_path_factory.mktemp("site")) as started:
        started.local_server(port := free_port())
        yield port
    assert "Traceback" not in started.log.read_text()


@pytest.fixture(scope="session")
def postgresql(tmp_path_factory):
    with Processes(tmp_path_factory.mktemp("postgresql")) as started:
        yield start_postgresql(started)
