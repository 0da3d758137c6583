"""`export` beside the baselines"""

import zipfile
import zlib
from functools import partial

import mldatagen
from benchmarks import baselines
from benchmarks.timing import REPORT, against, duration, empty, header, race, row, seconds
from mldatagen.generation.parameters import read_parameters
from mldatagen.writing.zip_writer import deflate

MILLION = REPORT | {"n_samples": 10**6}
SHAPES = {
    "1,000,000 rows, 10/5/5, q = 10": MILLION,
    "Wide: 20,000 rows, 1,000 relevant": {"n_relevant": 1000, "n_labels": 10, "n_samples": 20_000},
    "Many labels: 50,000 rows, q = 1,000": REPORT | {"n_labels": 1000, "n_samples": 50_000},
    "Narrow: 2,000,000 rows, 2 relevant": {"n_relevant": 2, "n_labels": 10, "n_samples": 2 * 10**6},
    "Five noise levels: 400,000 rows": REPORT
    | {"n_samples": 400_000, "noise": "1% 5% 10% 20% 30%"},
}
METHODS = {
    "spheres, paper": {"strategy": "hyperspheres"},
    "spheres, uniform": {"strategy": "hyperspheres", "sampling": "uniform"},
    "cubes": {"strategy": "hypercubes"},
}
PIECE_BYTES = 2 << 20
PIECES_SAMPLED = 4


def text_of(path):
    """The members' text in pieces, and the zip's size over that of zipfile's default level."""
    pieces, default_size = [], 0
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            with archive.open(member) as file:
                its_pieces = list(iter(partial(file.read, PIECE_BYTES), b""))
            sample = b"".join(its_pieces[:PIECES_SAMPLED])  # Rows are shuffled: any will do.
            default_size += len(zlib.compress(sample)) * member.file_size / len(sample)
            pieces += its_pieces
    return pieces, path.stat().st_size / default_size


def compare(scratch, shapes):
    header("Work", "Method", "Ours", "Hand-tuned", "Over the floor", "Size")
    for title, shape in shapes.items():
        for method, choices in METHODS.items():
            parameters = read_parameters({"seed": 1} | shape | choices)
            export = partial(mldatagen.export, scratch, **parameters.as_json())
            empty(scratch)
            pieces, size = text_of(export())
            ours, tuned, floor = race(
                export,
                partial(baselines.hand_tuned, scratch / "tuned.zip", parameters),
                partial(baselines.floor, pieces, deflate),
                between=partial(empty, scratch),
            )
            ratios = f"{ours / floor:.2f}×", f"{size:.2f}×"
            row(title, method, duration(ours), against(ours, tuned), *ratios)


def run(scratch):
    compare(scratch, SHAPES)
    parameters = read_parameters(MILLION | {"strategy": "hyperspheres"})
    stock = seconds(partial(baselines.stock, scratch / "stock.zip", parameters))
    export = partial(mldatagen.export, scratch, **parameters.as_json())
    [ours] = race(export, between=partial(empty, scratch))
    print(f"\nStock, for the million rows: {against(ours, stock)}")
