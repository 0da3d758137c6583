"""The compose file's services under load, on loopback"""

import random
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain, cycle, islice

import mldatagen
from benchmarks.timing import duration, seconds
from tests.archives import arff_checksum
from tests.processes import REPORT_FORM, Processes, Visitor, wait_for
from tests.servers import Stack

CLIENTS, JOBS = 50, 1000
SECONDS_BETWEEN_KILLS = SECONDS_BEFORE_CANCELLING = 4
LARGEST = [
    {"n_samples": 29 * 10**6},
    {"n_samples": 10**6, "noise": 0, "learners": "prior"},
    {"n_samples": 28_000, "noise": 0, "learners": "kelm"},
    {"n_samples": 500_000, "noise": 0, "learners": "brknn"},
]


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


def beside_a_hog(stack, visitor):
    """One visitor starts the largest jobs allowed, and cancels each after a few seconds."""
    start_workers(stack, visitor, 1)
    over, hog, started = threading.Event(), Visitor(stack.port), []

    def be_a_hog():
        for form in islice(cycle(LARGEST), 100):
            job = hog.submit(**form)
            if "learners" in form:
                hog.post(job + "cancel")
                job = hog.post("/evaluate", datasets=job.split("/")[2], learners=form["learners"])
            assert job.startswith("/jobs/"), "the evaluation was refused"
            over.wait(SECONDS_BEFORE_CANCELLING)
            started.append(hog.status(job)["state"] == "running")
            hog.post(job + "cancel")
            if over.is_set():
                return

    def be_a_client(n_samples):
        client, waits, pages = Visitor(stack.port), [], []
        while not over.is_set():
            waits.append(seconds(lambda: client.archive(client.submit(n_samples=n_samples))))
            pages += [seconds(partial(client.page, "/")) for _ in range(10)]
            over.wait(0.5)
        return waits, pages

    sizes = [1000, 1000, 1000, 200_000]
    with ThreadPoolExecutor(1 + len(sizes)) as pool:
        hogging, clients = pool.submit(be_a_hog), pool.map(be_a_client, sizes)
        over.wait(40)
        over.set()
        hogging.result()
        waits, pages = zip(*clients, strict=True)
    print(f"Beside a visitor who started and cancelled {sum(started)} of the largest jobs:")
    for n_samples, times in ((1000, [*chain(*waits[:-1])]), (sizes[-1], waits[-1])):
        middle, worst = duration(statistics.median(times)), duration(max(times))
        print(f"  all {len(times)} jobs of {n_samples:,} rows done: median {middle}, worst {worst}")
    print(f"  pages: p99 {duration(statistics.quantiles(chain(*pages), n=100)[-1])}")


def run(scratch):
    backlogs = (partial(throughput, n_workers=n) for n in (1, 2))
    experiments = [survive_kills, *backlogs, latency, beside_a_hog]
    room = {"MLDATAGEN_JOBS_PER_BROWSER": str(JOBS), "MLDATAGEN_JOBS_PER_ADDRESS": str(JOBS)}
    for number, experiment in enumerate(experiments):
        (folder := scratch / str(number)).mkdir()
        with Processes(folder, **(room if isinstance(experiment, partial) else {})) as processes:
            stack = Stack(processes)
            experiment(stack, stack.open())
