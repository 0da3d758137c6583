"""The memory and the time that the formats declare."""

import io
import subprocess
import sys
import zipfile

import numpy as np
import pyarrow.parquet as pq
import pytest

import mldatagen
from mldatagen.sweeps.grid import read_sweep
from mldatagen.writing.estimates import seconds_if_successful, seconds_to_write
from mldatagen.writing.formats import FORMATS, parquet
from mldatagen.writing.output import read_request

SMALL = {"strategy": "hypercubes", "n_relevant": 5, "n_labels": 5, "n_samples": 100, "seed": 1}
SMALL |= {"noise": 0, "formats": "parquet"}
BYTES_OF_BLOCKS = 50 * 10**6  # What generating holds, whatever the format.


def peak_memory(folder, given):
    script = f"""
import mldatagen, pathlib
mldatagen.export({str(folder)!r}, threads=2, force=True, **{given})
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
"""
    return 1024 * int(subprocess.check_output([sys.executable, "-c", script]))


@pytest.mark.slow
@pytest.mark.parametrize(
    "sizes",
    [
        {"n_irrelevant": 19_995, "n_samples": 3000},
        {"n_irrelevant": 5000, "n_samples": 3000, "noise": [0.1, 0.2, 0.3]},
        {"n_irrelevant": 1000, "n_samples": 15_000, "formats": "mat"},
    ],
)
def test_the_declared_memory_covers_the_peak_without_much_excess(sizes, tmp_path):
    parameters, output = read_request(SMALL | sizes)
    declared = FORMATS[output.formats[0]].memory(parameters, parameters.n_samples)
    at_rest = peak_memory(tmp_path, SMALL | {"formats": output.formats})
    assert (
        declared / 2 < peak_memory(tmp_path, SMALL | sizes) - at_rest < declared + BYTES_OF_BLOCKS
    )


@pytest.mark.parametrize("n_samples", [600, 601, 2400])
def test_parquet_has_about_twice_the_groups_for_four_times_the_rows(
    n_samples, tmp_path, monkeypatch
):
    monkeypatch.setattr(parquet, "_VALUES_PER_ROW_GROUP", 1)
    keywords = SMALL | {"n_irrelevant": 2000, "n_samples": n_samples}
    with zipfile.ZipFile(mldatagen.export(tmp_path, **keywords)) as archive:
        file = pq.ParquetFile(io.BytesIO(archive.read("CD_Teste.parquet")))
    assert file.num_row_groups == pytest.approx(2 * (n_samples / 600) ** 0.5, abs=1)
    del keywords["formats"]
    data = mldatagen.generate(**keywords)
    np.testing.assert_array_equal(file.read().to_pandas(), np.hstack([data.X, data.Y]))


@pytest.mark.parametrize("name", ["parquet", "mat"])
def test_the_rows_that_fit_are_the_most_within_the_memory(name):
    parameters, _ = read_request(SMALL | {"n_irrelevant": 19_995, "n_samples": 10_000})
    file_format, memory = FORMATS[name], 300 * 10**6
    n_rows = file_format.rows_that_fit(parameters, memory)
    assert (
        file_format.memory(parameters, n_rows)
        <= memory
        < file_format.memory(parameters, n_rows + 1)
    )
    assert FORMATS["csv"].rows_that_fit(parameters, memory) == 10_000


def test_the_time_counts_each_column_of_each_file(tmp_path):
    given = SMALL | {"folds": 3, "noise": [0.1, 0.2], "n_samples": 6}
    with zipfile.ZipFile(mldatagen.export(tmp_path, **given)) as archive:
        n_files = sum(name.endswith(".parquet") for name in archive.namelist())
    narrow, wide = (seconds_to_write(*read_request(given | {"n_irrelevant": n})) for n in (0, 5000))
    expected = 5000 * n_files * FORMATS["parquet"].seconds_per_column
    assert wide - narrow == pytest.approx(expected, rel=0.01)


def test_a_failing_search_counts_for_one_data_set_but_not_for_each_of_a_sweep():
    request = read_request(given := SMALL | {"cardinality": 2})
    assert seconds_to_write(*request) > 10 * (usual := seconds_if_successful(*request))
    assert read_sweep(given | {"repetitions": 50}).estimate_seconds() == pytest.approx(50 * usual)
