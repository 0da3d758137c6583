"""`export` on shapes outside the targets"""

from benchmarks.export import compare
from benchmarks.timing import REPORT


def sizes(n_samples, n_relevant, n_labels, **more):
    return {"n_samples": n_samples, "n_relevant": n_relevant, "n_labels": n_labels, **more}


SHAPES = {
    "1,000 rows, 10/5/5, q = 10": REPORT | {"n_samples": 1000},
    "20,000 rows, 10/5/5, q = 10": REPORT | {"n_samples": 20_000},
    "200,000 rows, 50 relevant, q = 50, no noise": sizes(200_000, 50, 50, noise=0),
    "5,000 rows, 1,000 relevant, q = 1,000": sizes(5000, 1000, 1000),
    "1,000 rows, 10,000 relevant, q = 20": sizes(1000, 10_000, 20),
    "30,000 rows, 3/200/100, q = 4": sizes(30_000, 3, 4, n_irrelevant=200, n_redundant=100),
    "10,000 rows, 2 relevant, q = 5,000": sizes(10_000, 2, 5000),
}


def run(scratch):
    compare(scratch, SHAPES)
