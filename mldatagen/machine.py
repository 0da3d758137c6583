"""What this machine has to offer."""

import os


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def available_memory() -> int:
    import psutil  # Generating never asks, and should start quickly.

    return int(psutil.virtual_memory().available)
