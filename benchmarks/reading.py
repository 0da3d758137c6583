"""`load` beside the usual readers"""

import zipfile
from functools import partial

import arff
import pandas as pd
import scipy.io

import mldatagen
from benchmarks.timing import REPORT, against, duration, header, race, row


def run(scratch):
    header("File", "Ours", "Peer", "Its time")
    for n_samples in (2000, 200_000):
        keywords = REPORT | {"strategy": "hyperspheres", "n_samples": n_samples}
        data = mldatagen.generate(**keywords)
        with zipfile.ZipFile(mldatagen.export(scratch, force=True, **keywords)) as archive:
            archive.extractall(scratch)
        files = {suffix: scratch / f"CD_Teste.{suffix}" for suffix in ("arff", "csv", "mat")}
        names = ",".join(data.feature_names + data.label_names)
        files["csv"].write_text(names + files["arff"].read_text().split("@data")[1])
        scipy.io.savemat(files["mat"], {"X": data.X, "Y": data.Y}, do_compression=True)
        peers = {
            "arff": ("liac-arff", lambda path: arff.loads(path.read_text())),
            "csv": ("pandas", pd.read_csv),
            "mat": ("SciPy", scipy.io.loadmat),
        }
        for suffix, (peer, read) in peers.items():
            path = files[suffix]
            times = race(partial(mldatagen.load, path, labels=10), partial(read, path))
            row(f"{suffix}, {n_samples:,} rows", duration(times[0]), peer, against(*times))
