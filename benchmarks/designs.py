"""Targets, stratification and sweeps"""

import subprocess
import warnings
from functools import partial
from itertools import product
from statistics import median

import numpy as np

import mldatagen
from benchmarks.export import METHODS
from benchmarks.timing import REPORT, against, duration, empty, header, race, row, seconds
from mldatagen.data.stratification import IterativeStratifier
from mldatagen.generation.blueprint import Blueprint
from mldatagen.generation.parameters import read_parameters
from mldatagen.sweeps.grid import read_sweep
from tests.library.generation.test_targets import PROFILES
from tests.processes import PROGRAMS, Processes, Visitor, free_port


def targets():
    header("Profile", "Worst cardinality", "Worst MeanIR", "Solving, median", "Slowest")
    for name, (n_labels, cardinality, mean_ir) in PROFILES.items():
        goal, times, errors = {"cardinality": cardinality, "mean_ir": mean_ir}, [], []
        for method, n_relevant, seed in product(METHODS.values(), (2, 4, 12, 25, 50), (51, 52, 53)):
            keywords = {"n_relevant": n_relevant, "n_labels": n_labels, "n_samples": 50_000}
            keywords |= method | goal | {"seed": seed}
            times.append(seconds(partial(Blueprint, read_parameters(keywords))))
            found = vars(mldatagen.generate(**keywords).statistics[0])
            errors.append([abs(found[key] / value - 1) for key, value in goal.items()])
        worst = map("{:.1%}".format, np.max(errors, axis=0))
        row(name, *worst, duration(median(times)), duration(max(times)))


def stratification():
    with warnings.catch_warnings(action="ignore"):
        from skmultilearn.model_selection import IterativeStratification

    data = mldatagen.generate("hyperspheres", n_samples=10_000, **REPORT)
    times = race(
        lambda: IterativeStratifier([1] * 5, 10).assign(data.Y == 1),
        lambda: list(IterativeStratification(5).split(data.X, data.Y)),
    )
    print(
        f"\nStratifying 10,000 rows: {duration(times[0])}; scikit-multilearn-ng: {against(*times)}"
    )


def sweeps(scratch):
    grid = REPORT | {"strategy": "hyperspheres", "n_samples": 1000, "repetitions": 500}
    members = [read_sweep(grid).data_set(index).parameters.as_json() for index in range(500)]
    (out := scratch / "out").mkdir()
    options = "--relevant 10 --irrelevant 5 --redundant 5 --labels 10 --samples 1000 --seed 1"
    command = f"{PROGRAMS}/mldatagen sweep hyperspheres {options} --repetitions 500 --out {out}"

    def one_by_one():
        for number, keywords in enumerate(members):
            mldatagen.export(out, **keywords).rename(out / f"{number}.zip")

    with Processes(scratch) as processes:
        processes.local_server(port := free_port())
        visitor = Visitor(port)
        alone, *together = race(
            one_by_one,
            partial(mldatagen.sweep, out, **grid),
            partial(subprocess.run, command.split(), check=True, stdout=subprocess.DEVNULL),
            lambda: visitor.outcome(visitor.post("/sweep", **grid)),
            between=partial(empty, out),
        )
    print(f"\n500 report-sized sets, by 500 calls of `export`: {duration(alone)}")
    for name, taken in zip(("Python", "Command line", "Local site"), together, strict=True):
        print(f"{name}, as a sweep: {duration(taken)}, {taken / alone:.2f}× that")


def run(scratch):
    targets()
    stratification()
    sweeps(scratch)
