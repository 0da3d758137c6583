import subprocess
import urllib.error

import psutil
import pytest

from tests.archives import check_labels
from tests.processes import ROOT, Visitor, free_port


def test_defaults_are_safe_and_a_restart_loses_nothing(processes):
    server = processes.local_server(port := free_port())
    visitor = Visitor(port)
    listening = [c.laddr.ip for c in server.net_connections() if c.status == psutil.CONN_LISTEN]
    assert listening == ["127.0.0.1"]
    with pytest.raises(urllib.error.HTTPError) as missing:
        visitor.read("/nowhere")
    with missing.value as response:
        assert "Página não encontrada" in response.read().decode()
    secret_file = processes.folder / "data/secret_key"
    secret, job = secret_file.read_text(), visitor.submit()
    archive = visitor.archive(job).read()
    assert secret_file.stat().st_mode & 0o077 == 0

    processes.kill(server)
    processes.local_server(port)
    assert visitor.archive(job).read() == archive
    assert job in visitor.page("/")
    assert secret_file.read_text() == secret


def test_a_taken_port_or_data_folder_gets_one_line(processes):
    processes.local_server(port := free_port())
    clashes = {
        "Another server is using": ["--port", str(free_port())],
        "Cannot listen on": ["--port", str(port), "--data-dir", processes.folder / "other"],
    }
    for words, options in clashes.items():
        done = subprocess.run(
            ["mldatagen-server", *options],
            env=processes.environment,
            capture_output=True,
            text=True,
        )
        [line] = done.stderr.splitlines()
        assert (words in line, done.returncode) == (True, 2)


def test_runserver_has_a_worker_too(processes):
    port = free_port()
    processes.start_server("python", ROOT / "manage.py", "runserver", port, port=port)
    visitor = Visitor(port)
    check_labels(visitor.archive(visitor.submit()))
