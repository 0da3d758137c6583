import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.transforms import Affine2D
from scipy import sparse

from mldatagen import Dataset, generate, plots
from mldatagen.generation.blueprint import Blueprint
from mldatagen.plots.panels import FigureOptions
from mldatagen.plots.scatter_plot import draw_scatter
from tests.library.plots.looking import AWKWARD, check_legible


def strays(axes):
    """The points that lie in no outline of their colour."""
    [points] = axes.collections
    places, colours = (
        np.array(points.get_offsets()),
        np.array(list(map(to_hex, points.get_facecolors()))),
    )
    inside = np.zeros(len(places), bool)
    for outline in axes.patches:
        # In thousandths, to which the points are rounded.
        transform = outline.get_patch_transform() + Affine2D().scale(1000)
        within = outline.get_path().contains_points(1000 * places, transform, radius=4)
        inside |= within & (colours == to_hex(outline.get_edgecolor()))
    return set(colours[~inside])


@pytest.mark.parametrize("strategy", ["hyperspheres", "hypercubes"])
@pytest.mark.parametrize(("n_relevant", "n_labels"), [(1, 4), (2, 4), (1, 60), (3, 60)])
def test_points_lie_within_an_outline_of_their_colour(strategy, n_relevant, n_labels):
    data = generate(strategy, n_relevant=n_relevant, n_labels=n_labels, n_samples=700, seed=1)
    check_legible(figure := plots.scatter(data))
    [axes] = figure.axes
    x, y = np.array(axes.collections[0].get_offsets()).T
    assert (len(axes.patches), strays(axes)) == (n_labels, set())
    assert x == pytest.approx(data.X[:600, 0], abs=0.001)
    if n_relevant == 1:
        assert data.Y[np.arange(600), y.astype(int) - 1].all()


def test_points_whose_outlines_were_not_stored_keep_their_own_bands():
    data = generate("hypercubes", n_relevant=1, n_labels=60, n_samples=600, seed=1)
    sketch = Blueprint(data.parameters).model.preview()["sketch"]
    sketch |= {"radii": sketch["radii"][:30], "centers": [sketch["centers"][0][:30]]}
    figure = draw_scatter(sketch, FigureOptions())
    assert "Other labels" in check_legible(figure)
    bands = figure.axes[0].collections[0].get_offsets()[:, 1]
    assert (bands - 1).tolist() == sketch["owners"]
    assert len(strays(figure.axes[0])) == 1  # Grey.


def test_other_data_is_coloured_by_its_rarest_label():
    features = sparse.csr_array([[1e6, 0.001], [3e6, 0.002], [0, 0.004]])
    names = {"feature_names": AWKWARD[2:], "label_names": AWKWARD[:2]}
    figure = plots.scatter(Dataset(features, [[1, 1], [1, 0], [0, 0]], **names))
    assert {*AWKWARD[:2], "No label"} <= set(check_legible(figure))
    [points], keys = figure.axes[0].collections, figure.axes[0].get_legend().legend_handles
    assert points.get_offsets().tolist() == features.toarray().tolist()
    assert list(map(to_hex, points.get_facecolors())) == [keys[i].get_color() for i in (1, 0, 2)]
