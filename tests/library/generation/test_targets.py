import re

import numpy as np
import pytest

import mldatagen
from mldatagen import InputError, generate
from mldatagen.cli.main import main
from tests import needs
from tests.archives import check_labels, labels_by_the_rule, manifest_of, member

PROFILES = {
    "emotions": (6, 1.87, 1.48),
    "scene": (6, 1.07, 1.25),
    "yeast": (14, 4.24, 7.2),
    "long tail": (45, 1.25, 50),
}
METHODS = [("hyperspheres", "paper"), ("hyperspheres", "uniform"), ("hypercubes", "paper")]
SIZES = {"n_relevant": 5, "n_labels": 6, "n_samples": 5000, "seed": 1}


def expect_profile(labels, cardinality, mean_ir):
    counts = labels.sum(axis=0)
    if cardinality:
        assert labels.sum(axis=1).mean() == pytest.approx(cardinality, rel=0.02)
    if mean_ir:
        assert np.mean(counts.max() / counts) == pytest.approx(mean_ir, rel=0.1)


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize(("strategy", "sampling"), METHODS)
@pytest.mark.parametrize("n_relevant", [2, 7, 20, 50])
@pytest.mark.slow
def test_real_profiles_are_met_by_true_shapes(profile, strategy, sampling, n_relevant):
    n_labels, cardinality, mean_ir = PROFILES[profile]
    sizes = {"n_relevant": n_relevant, "n_labels": n_labels, "n_samples": 50_000}
    targets = {"cardinality": cardinality, "mean_ir": mean_ir}
    data = generate(strategy, sampling=sampling, seed=100 + n_relevant, **sizes, **targets)
    expect_profile(data.Y, cardinality, mean_ir)
    expected = labels_by_the_rule(strategy, data.X[:3000], data.centers, data.radii)
    np.testing.assert_array_equal(data.Y[:3000], expected)
    norm = 2 if strategy == "hyperspheres" else np.inf
    assert (np.linalg.norm(data.centers, norm, axis=1) + data.radii <= 1).all()
    assert data.Y.any(axis=1).all()
    assert (data.Y.sum(axis=0) >= data.balance).all()


@pytest.mark.parametrize(
    ("cardinality", "mean_ir", "n_samples"),
    [
        (3, None, 5000),
        (None, 20, 5000),
        (1, 1, 600),
        (6, None, 5000),
        (2, 1, 5000),
        (1.5, 900, 10**6),
    ],
)
def test_one_target_alone_and_the_edges(cardinality, mean_ir, n_samples):
    sizes = SIZES | {"n_samples": n_samples}
    data = generate("hyperspheres", cardinality=cardinality, mean_ir=mean_ir, **sizes)
    expect_profile(data.Y, cardinality, mean_ir)


def test_other_features_and_noise_leave_the_solution_alone():
    plain = generate("hypercubes", cardinality=2, **SIZES)
    other = generate("hypercubes", cardinality=2, n_irrelevant=300, noise=0.3, threads=1, **SIZES)
    np.testing.assert_equal((plain.X, plain.Y), (other.X[:, :5], other.Y))


def test_the_log_sets_asked_beside_achieved(tmp_path):
    archive = mldatagen.export(tmp_path, "hyperspheres", cardinality=1.87, mean_ir=1.48, **SIZES)
    log = member(archive, "log.txt")
    assert "The solver set the radii and the balance" in log
    assert f"Cardinality: Asked 1.87 | Achieved {check_labels(archive).sum() / 5000:.4f}" in log
    assert "(MeanIR): Asked 1.48 | Achieved 1.4" in log


def test_radius_bounds_do_not_go_with_targets():
    with pytest.raises(
        InputError, match=r"max_radius: Leave it blank.* min_radius: Leave it blank"
    ):
        generate("hypercubes", mean_ir=2, min_radius=0.1, max_radius=0.8, **SIZES)


@pytest.mark.slow
def test_a_target_out_of_reach_gets_a_range_that_can_be_met(tmp_path):
    with pytest.raises(InputError, match="would be 6, and the solver may reach less"):
        generate("hypercubes", cardinality=7, **SIZES)
    with pytest.raises(InputError, match="mean_ir: Out of reach") as caught:
        mldatagen.export(tmp_path, "hypercubes", cardinality=5.5, mean_ir=30, **SIZES)
    assert not list(tmp_path.iterdir())
    for bound in map(float, re.search(r"about (\S+) to (\S+)\.", str(caught.value)).groups()):
        expect_profile(
            generate("hypercubes", cardinality=5.5, mean_ir=bound, **SIZES).Y, 5.5, bound
        )


@pytest.mark.parametrize("name", ["emotions", "yeast", "medical"])
@pytest.mark.slow
def test_like_a_real_data_set(name):
    path = needs.reference_data(f"mulan/{name}-train.arff")
    real, made = mldatagen.load(path), generate("hyperspheres", like=path, n_irrelevant=2, seed=1)
    assert (made.X.shape, made.Y.shape) == (real.X.shape, real.Y.shape)
    expect_profile(made.Y, real.statistics[0].cardinality, real.statistics[0].mean_ir)


def test_like_a_csv_on_the_command_line(tmp_path, capsys):
    generate("hypercubes", **SIZES).to_frame().to_csv(model := tmp_path / "real.csv", index=False)
    command = ["generate", "hypercubes", "--like", str(model), "--out", str(tmp_path)]
    assert main(command) == 2
    assert "--labels: real.csv: Say which columns" in capsys.readouterr().err
    assert main([*command, "--labels", "6", "--samples", "900"]) == 0
    assert manifest_of(tmp_path / "Hipercubos_5_0_0.zip")["parameters"]["n_samples"] == 900
