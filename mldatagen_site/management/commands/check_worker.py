import socket
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from generator.jobs.recovery import live_workers


class Command(BaseCommand):
    help = "Fails unless a worker on this host has checked in lately."
    requires_system_checks = []

    def handle(self, **_: Any) -> None:
        if not live_workers().filter(name__startswith=f"{socket.gethostname()}-").exists():
            raise CommandError("No worker on this host has checked in.")
