"""The cores and the memory of this machine."""

import os


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def available_memory() -> int:
    import psutil  # Imported here so that generating, which does not need it, starts quickly.

    return int(psutil.virtual_memory().available)
