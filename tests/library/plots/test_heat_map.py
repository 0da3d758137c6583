from xml.etree import ElementTree

import numpy as np

from mldatagen.data.statistics import describe_labels
from mldatagen.messages.language import ENGLISH
from mldatagen.plots.heat_map import cooccurrence


def test_each_cell_is_as_dark_as_its_share():
    labels = np.array([[1, 1, 0], [1, 0, 0], [1, 0, 1], [1, 1, 0]], bool)
    figure = ElementTree.fromstring(cooccurrence([vars(describe_labels(labels))], ENGLISH))
    cells = [float(cell.get("fill-opacity")) for cell in figure.findall("{*}rect[@fill-opacity]")]
    assert cells == [1, 0.5, 0.25, 1, 1, 0, 1, 0, 1]
