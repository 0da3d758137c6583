"""As near to `docker compose up` as a machine without Docker can get."""

import os
import shlex
import shutil
import socket
import subprocess
import venv
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.archives import check_labels
from tests.processes import ROOT, free_port, wait_for
from tests.servers import SERVICES, Stack

pytestmark = pytest.mark.slow

INSTRUCTIONS = [
    line.split(" ", 1)
    for line in (ROOT / "Dockerfile").read_text().splitlines()
    if line[:1].isupper()
]


def copy_as_if_cloned_under_umask_077(source, target):
    if source.is_dir():
        ignored = (ROOT / ".dockerignore").read_text().replace("**/", "").split()
        shutil.copytree(source, target, ignore=shutil.ignore_patterns(*ignored))
    else:
        target = Path(shutil.copy(source, target))
    for path in (target, *target.rglob("*")):
        path.chmod(path.stat().st_mode & 0o700)


def build_image(folder, environment):
    """Run the Dockerfile's COPY and pip steps, with a new virtual environment as the image."""
    venv.create(folder / "python", with_pip=True)
    environment["PATH"] = f"{folder}/python/bin{os.pathsep}{os.environ['PATH']}"
    (app := folder / "app").mkdir()
    for instruction, argument in INSTRUCTIONS:
        if instruction == "COPY":
            *sources, target = shlex.split(argument)
            for name in sources:
                copy_as_if_cloned_under_umask_077(ROOT / name, app / target)
        elif instruction == "RUN" and "pip install" in argument:
            subprocess.run(argument, shell=True, cwd=app, env=environment, check=True)
    return app


def check_that_others_can_read_but_not_write(app):
    for path in (app, *app.rglob("*")):
        assert path.stat().st_mode & 0o006 == 0o004, path
        assert path.is_file() or path.stat().st_mode & 0o001, path
    if os.geteuid() == 0:  # Only root can act as another user.
        command = ["find", ".", "!", "-readable", "-o", "-writable"]
        stranger = {"user": "nobody", "group": 65534, "extra_groups": []}
        assert subprocess.check_output(command, cwd=app, **stranger) == b""


def test_the_image_and_services_go_from_form_to_zip(processes):
    stack = Stack(processes)
    stack.folder = build_image(processes.folder, processes.environment)
    check_that_others_can_read_but_not_write(stack.folder)
    visitor = stack.open()
    assert [stack.is_healthy(name) for name in ("redis", "web", "worker")] == [True, True, False]
    for _ in range(4):
        stack.start_worker()
    wait_for(lambda: '"workers": 4' in visitor.page("/health?only=database"))
    assert stack.is_healthy("worker")
    check_labels(visitor.archive(job := visitor.submit()))
    assert "Baixar CD Gerado" in visitor.page(job)
    assert visitor.read("/static/site.js") == (ROOT / "static/site.js").read_bytes()
    shutil.rmtree(processes.folder / "python")


def test_the_health_check_ignores_a_proxy(processes):
    stack, proxy = Stack(processes), f"http://127.0.0.1:{free_port()}"
    variables = {"http_proxy": proxy, "HTTP_PROXY": proxy, "no_proxy": "", "NO_PROXY": ""}
    assert not stack.is_healthy("web", **variables)
    stack.open()
    assert stack.is_healthy("web", **variables)


def test_only_the_site_is_published_and_nothing_runs_as_root():
    assert {name: each["ports"] for name, each in SERVICES.items() if "ports" in each} == {
        "web": ["${PUBLISH_ON:-127.0.0.1:8000}:8000"]
    }
    assert dict(INSTRUCTIONS)["USER"] not in ("root", "0")


def test_downloads_resume_and_stalled_ones_block_no_page(processes):
    stack = Stack(processes)
    visitor, _ = stack.open(), stack.start_worker()
    whole = visitor.archive(job := visitor.submit(n_samples=200_000)).read()
    with visitor.open(job + "download", headers={"Range": "bytes=1000-9999999"}) as response:
        assert response.read() == whole[1000:10_000_000]
    with ExitStack() as stalled:
        statuses = set()
        for _ in range(70):
            reader = stalled.enter_context(socket.create_connection(("127.0.0.1", stack.port), 20))
            reader.sendall(f"GET {job}download HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            statuses.add(reader.recv(12).split()[1])
        assert statuses == {b"200", b"429"}
        assert "Baixar CD Gerado" in visitor.page(job)
