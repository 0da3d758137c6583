"""Redis, PostgreSQL, and the site as docker-compose.yml starts it, each as real processes."""

import os
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import yaml

from tests import needs
from tests.processes import ROOT, Visitor, free_port, wait_for

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def start_postgresql(processes):
    """Returns the URL of a new server, without a database's name."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")))
    programs = Path(needs.program(*debian, "initdb")).resolve().parent
    folder, port = tempfile.mkdtemp(), free_port()
    processes.callback(shutil.rmtree, folder, ignore_errors=True)
    options = {"cwd": folder}
    if os.geteuid() == 0:  # PostgreSQL will not run as root.
        shutil.chown(folder, "nobody")
        options["user"] = "nobody"
    initdb = [
        programs / "initdb",
        "-D",
        folder,
        "-U",
        "postgres",
        "-A",
        "trust",
        "-E",
        "UTF8",
        "-N",
    ]
    subprocess.run(initdb, check=True, capture_output=True, **options)
    command = [programs / "postgres", "-D", folder, "-p", port, "-h", "127.0.0.1", "-k", folder]
    server = processes.start_server(*command, port=port, **options)
    processes.callback(server.wait)
    processes.callback(server.send_signal, 3)  # Its children have process groups of their own.
    ready = [programs / "pg_isready", "-q", "-h", "127.0.0.1", "-p", str(port)]
    wait_for(lambda: subprocess.run(ready).returncode == 0)
    return f"postgres://postgres@127.0.0.1:{port}"


class Stack:
    """The compose file's services. Only their addresses and data folder are changed."""

    def __init__(self, processes, folder=ROOT):
        needs.program("redis-server")
        self.processes, self.folder = processes, folder
        self.port, self.redis_port = free_port(), free_port()
        self.data = Path(processes.environment["MLDATAGEN_DATA_DIR"])
        for name, value in SERVICES["web"]["environment"].items():
            default = value.partition(":-")[2].removesuffix("}") or value
            processes.environment[name] = self._moved(default)

    def _moved(self, text):
        if text == "/data":
            return str(self.data)
        text = text.replace("redis:6379", f"127.0.0.1:{self.redis_port}")
        return text.replace("0.0.0.0:", "127.0.0.1:").replace(":8000", f":{self.port}")

    def _words(self, command):
        return map(self._moved, shlex.split(command) if isinstance(command, str) else command)

    def start_redis(self):
        address = ["--bind", "127.0.0.1", "--port", self.redis_port]
        command = [*SERVICES["redis"]["command"], *address]
        self.redis = self.processes.start_server(*command, port=self.redis_port)

    def start_web(self):
        command = self._words(SERVICES["web"]["command"])
        self.web = self.processes.start_server(*command, port=self.port, cwd=self.folder)

    def start_worker(self, **options):
        command = self._words(SERVICES["worker"]["command"])
        return self.processes.start(*command, cwd=self.folder, **options)

    def is_healthy(self, service):
        _, *command = self._words(SERVICES[service]["healthcheck"]["test"])
        if service == "redis":
            command[1:1] = ["-p", self.redis_port]
        return self.processes.start(*command, cwd=self.folder).wait() == 0

    def open(self):
        """Start all but the workers, and return a visitor."""
        self.start_redis()
        self.start_web()
        return Visitor(self.port)

    def files(self):
        return sorted(file.name for file in (self.data / "jobs").rglob("*") if file.is_file())
