"""`export` at ten times the rows"""

from statistics import median

from benchmarks.timing import REPORT, duration, empty, header, in_new_process, row

CASES = {"10/5/5, q = 10": REPORT, "10/5/5, q = 100": REPORT | {"n_labels": 100}}


def measure(scratch, keywords):
    runs = []
    for _ in range(3):
        call = f"mldatagen.export({str(scratch)!r}, 'hyperspheres', **{keywords})"
        runs.append(in_new_process("import mldatagen", call))
        empty(scratch)
    return [median(values) for values in zip(*runs, strict=True)]


def run(scratch):
    header("Work", "1,000,000 rows", "10,000,000 rows", "Time", "Peak memory")
    for title, keywords in CASES.items():
        small, large = (measure(scratch, keywords | {"n_samples": n}) for n in (10**6, 10**7))
        row(
            title,
            *(f"{duration(taken)}, {memory:.0f} MB" for taken, memory in (small, large)),
            *(f"{after / before:.2f}×" for before, after in zip(small, large, strict=True)),
        )
