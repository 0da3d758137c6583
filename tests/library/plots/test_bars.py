from xml.etree import ElementTree

import numpy as np

from mldatagen.data.statistics import describe_labels
from mldatagen.messages.language import ENGLISH
from mldatagen.plots.bars import rows_by_label_count


def test_label_counts_start_at_zero():
    statistics = vars(describe_labels(np.array([[0, 0], [1, 0], [1, 1]], bool)))
    figure = ElementTree.fromstring(rows_by_label_count([statistics], ENGLISH))
    assert [text.text for text in figure.findall("{*}text") if text.text.isdigit()] == [
        "0",
        "1",
        "2",
    ]
