"""Each option for studies beside the plain export"""

import time
from functools import partial

import mldatagen
from benchmarks.export import MILLION
from benchmarks.timing import duration, empty, header, in_new_process, race, row

OPTIONS = [
    {"irrelevant_model": "decoy"},
    {"redundant_noise": 0.2},
    {"shuffle_columns": True},
    {"features_per_label": 3},
    {"unlabelled": 0.2},
    *({"noise_model": name} for name in ("missing", "extra", "swap", "boundary")),
]
STRATEGIES = ("hyperspheres", "hypercubes")


def cpu_seconds(scratch, strategy, option):
    """Those of the plain export and of the option. Other programs disturb CPU time least."""
    plain = partial(mldatagen.export, scratch, strategy, **MILLION)
    between = partial(empty, scratch)
    return race(plain, partial(plain, **option), between=between, clock=time.process_time)


def peak_megabytes(scratch, strategy, keywords):
    empty(scratch)
    call = f"mldatagen.export({str(scratch)!r}, {strategy!r}, **{keywords})"
    return in_new_process("import mldatagen", call)[1]


def run(scratch):
    header("Option", "Method", "CPU time", "Over plain", "1,000,000 rows", "10,000,000 rows")
    for option in [{}, *OPTIONS]:
        title = "".join(f"`{name}={value!r}`" for name, value in option.items()) or "None"
        for strategy in STRATEGIES:
            plain, taken = cpu_seconds(scratch, strategy, option)
            peaks = [
                peak_megabytes(scratch, strategy, MILLION | option | {"n_samples": n_rows})
                for n_rows in (10**6, 10**7)
            ]
            memory = (f"{peak:.0f} MB" for peak in peaks)
            row(title, strategy, duration(taken), f"{taken / plain:.2f}×", *memory)
