"""Reads our zips with the standard library alone, and restates the labelling rule."""

import hashlib
import json
import zipfile

import numpy as np


def member(archive, name):
    with zipfile.ZipFile(archive) as opened:
        return opened.read(name).decode()


def manifest_of(archive):
    return json.loads(member(archive, "manifest.json"))


def rows_of(archive, name="CD_Teste.arff"):
    lines = member(archive, name).split("@data\n")[1].splitlines()
    return np.array([line.split(",") for line in lines], float)


def arff_checksum(archive):
    with zipfile.ZipFile(archive) as opened:
        names = sorted(name for name in opened.namelist() if name.endswith(".arff"))
        return hashlib.sha256(b"".join(map(opened.read, names))).hexdigest()


def labels_by_the_rule(strategy, points, centers, radii):
    norm = {"hyperspheres": 2, "hypercubes": np.inf}[strategy]
    distances = [np.linalg.norm(points - center, norm, axis=1) for center in np.array(centers)]
    return np.column_stack(distances) <= np.array(radii)


def check_labels(archive):
    """Recompute every clean label from the ARFF and the manifest alone; return the labels."""
    manifest = manifest_of(archive)
    parameters = manifest["parameters"]
    rows = rows_of(archive, f"{parameters['name']}.arff")
    points, written = rows[:, : parameters["n_relevant"]], rows[:, -parameters["n_labels"] :]
    expected = labels_by_the_rule(
        parameters["strategy"], points, manifest["centers"], manifest["radii"]
    )
    assert len(rows) == parameters["n_samples"]
    np.testing.assert_array_equal(written, expected)
    return expected
