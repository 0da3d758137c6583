"""The compose file's services under load, on loopback"""

import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import mldatagen
from benchmarks.timing import duration, seconds
from tests.archives import arff_checksum
from tests.processes import REPORT_FORM, Processes, Visitor, wait_for
from tests.servers import Stack

CLIENTS, JOBS = 50, 1000
SECONDS_BETWEEN_KILLS = 4


def start_workers(stack, visitor, count):
    workers = [stack.start_worker() for _ in range(count)]
    wait_for(lambda: f'"workers": {count}' in visitor.page("/health?only=database"))
    return workers


def survive_kills(stack, visitor):
    """Any status of 400 or more raises in a client, and so ends the benchmark."""
    workers, over, kills = start_workers(stack, visitor, 2), threading.Event(), []

    def kill_workers():
        choices = random.Random(0)
        while not over.wait(SECONDS_BETWEEN_KILLS) and len(kills) < 100:
            kills.append(victim := workers.pop(choices.choice([0, 0, 1])))
            stack.processes.kill(victim)
            workers.append(stack.start_worker())

    def be_a_client(first_seed):
        client, checksums = Visitor(stack.port), {}
        for seed in range(first_seed, JOBS, CLIENTS):
            job = client.submit(seed=seed)
            wait_for(lambda job=job: not client.status(job)["active"], seconds=300, pause=1)
            checksums[seed] = arff_checksum(client.archive(job))
        return checksums

    started = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS + 1) as pool:
        pool.submit(kill_workers)
        try:
            found = [
                pair for each in pool.map(be_a_client, range(CLIENTS)) for pair in each.items()
            ]
        finally:
            over.set()
    taken = time.perf_counter() - started
    export = partial(mldatagen.export, stack.processes.folder, force=True, **REPORT_FORM)
    right = sum(checksum == arff_checksum(export(seed=seed)) for seed, checksum in found)
    wait_for(lambda: len(stack.files()) == JOBS)
    reruns = sum(not name.endswith(".1.zip") for name in stack.files())
    print(f"{right} of {JOBS} zips right, in {duration(taken)}, with no error status or stray file")
    print(f"{len(kills)} workers were killed, and {reruns} jobs ran again")


def throughput(stack, visitor, n_workers):
    """A backlog, so that the clients do not take the cores from the workers."""
    jobs = [visitor.submit() for _ in range(JOBS)]
    for _ in range(n_workers):
        stack.start_worker()
    visitor.outcome(jobs[JOBS // 5])  # By now every worker has started.
    started = time.perf_counter()
    wait_for(lambda: not visitor.status(jobs[-1])["active"], pause=0.1)
    rate = 0.8 * JOBS / (time.perf_counter() - started)
    print(f"{n_workers} worker(s): {rate:.0f} report-sized jobs a second")


def latency(stack, visitor):
    start_workers(stack, visitor, 1)
    visitor.outcome(small := visitor.submit())
    huge = visitor.submit(n_samples=10**7, n_relevant=40)
    wait_for(lambda: visitor.status(huge)["progress"] > 0)
    times = [seconds(partial(visitor.page, path)) for path in ["/", small, huge] * 300]
    assert visitor.status(huge)["state"] == "running"
    middle, worst = statistics.median(times), statistics.quantiles(times, n=100)[-1]
    print(f"Pages during a huge job: median {duration(middle)}, p99 {duration(worst)}")


def run(scratch):
    experiments = [survive_kills, *(partial(throughput, n_workers=n) for n in (1, 2)), latency]
    room = {"MLDATAGEN_JOBS_PER_BROWSER": str(JOBS), "MLDATAGEN_JOBS_PER_ADDRESS": str(JOBS)}
    for number, experiment in enumerate(experiments):
        (folder := scratch / str(number)).mkdir()
        with Processes(folder, **(room if isinstance(experiment, partial) else {})) as processes:
            stack = Stack(processes)
            experiment(stack, stack.open())
