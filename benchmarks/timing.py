import statistics
import subprocess
import sys
import time

REPORT = {"n_relevant": 10, "n_irrelevant": 5, "n_redundant": 5, "n_labels": 10, "seed": 1}


def seconds(action, clock=time.perf_counter):
    started = clock()
    action()
    return clock() - started


def race(*actions, rounds=3, between=lambda: None, clock=time.perf_counter):
    """The median time of each action. They take turns, so that all meet the same disturbances."""
    times = [[] for _ in actions]
    for _ in range(rounds):
        for action, its_times in zip(actions, times, strict=True):
            between()
            its_times.append(seconds(action, clock))
    return [statistics.median(its_times) for its_times in times]


def empty(folder):
    for file in folder.iterdir():
        file.unlink()


def duration(time_taken):
    return f"{time_taken:.2f} s" if time_taken >= 0.5 else f"{1000 * time_taken:.3g} ms"


def against(ours, theirs):
    return f"{duration(theirs)} ({theirs / ours:.1f}×)"


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*titles):
    row(*titles)
    print("|" + "---|" * len(titles))


def in_new_process(setup, statement):
    """The statement's seconds, and the process's peak resident megabytes (on Linux)."""
    script = [
        setup,
        "import re, time; started = time.perf_counter()",
        statement,
        "print(time.perf_counter() - started)",
        r"print(re.search(r'VmHWM:\s+(\d+)', open('/proc/self/status').read())[1])",
    ]
    taken, kilobytes = subprocess.check_output([sys.executable, "-c", "\n".join(script)]).split()
    return float(taken), int(kilobytes) * 1024 / 1e6
