"""Members and an archive past 4 GiB, in three readers"""

import subprocess
import time
import zipfile
from pathlib import Path

import mldatagen
from benchmarks.timing import REPORT, duration


def run(scratch):
    started = time.perf_counter()
    path = mldatagen.export(scratch, "hypercubes", n_samples=32_000_000, **REPORT)
    print(
        f"Wrote {path.stat().st_size / 2**30:.2f} GiB in {duration(time.perf_counter() - started)}"
    )
    with zipfile.ZipFile(path) as archive:
        largest = max(member.file_size for member in archive.infolist())
        print(f"The largest member has {largest / 2**30:.2f} GiB")
        assert min(largest, path.stat().st_size) > 2**32
        assert archive.testzip() is None
    print("zipfile: every checksum is right", flush=True)
    subprocess.run(["unzip", "-tq", path], check=True)
    subprocess.run(["java", Path(__file__).with_name("ReadZip.java"), path], check=True)
