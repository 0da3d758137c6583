from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from mldatagen_site import local_server


class Command(BaseCommand):
    help = "Runs mldatagen-server. Django's own server has no worker, so jobs would never start."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("address", nargs="?", default="8000", help="PORT or HOST:PORT")
        parser.add_argument("--noreload", action="store_true", help="it never reloads")

    def handle(self, address: str, **_: Any) -> None:
        host, _colon, port = address.rpartition(":")
        local_server.main(["--host", host.strip("[]") or "127.0.0.1", "--port", port])
