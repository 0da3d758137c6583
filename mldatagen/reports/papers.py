"""The experiments of the report and of the MLCIE paper, and the figures that they published."""

from pathlib import Path

import numpy as np

from mldatagen.evaluation.experiment import evaluate, run_all
from mldatagen.evaluation.measures import REPORT_MEASURES
from mldatagen.evaluation.plans import read_plan
from mldatagen.evaluation.ranks import ranks_table
from mldatagen.evaluation.scores import tables
from mldatagen.generation.generate import generate
from mldatagen.generation.presets import PRESETS
from mldatagen.inputs.threads import thread_count
from mldatagen.messages.problems import input_error
from mldatagen.reading.loading import load
from mldatagen.support.types import Progress

Tables = dict[str, list[list[str]]]

# The report's Table 6, then its Table 8. Our copy lacks that table's row for CD_F.
REPORT_FIGURES = {
    "CD_A": (1.885, 0.195, 0.058, 0.476, 0.542, 0.368, 0.486, 0.565, 0.522, 0.292),
    "CD_B": (1.649, 0.155, 0.123, 0.529, 0.749, 0.472, 0.523, 0.714, 0.603, 0.729),
    "CD_C": (2.371, 0.200, 0.077, 0.553, 0.660, 0.453, 0.566, 0.685, 0.620, 0.362),
    "CD_D": (2.238, 0.165, 0.101, 0.602, 0.813, 0.521, 0.603, 0.764, 0.674, 0.750),
    "CD_E": (3.995, 0.186, 0.124, 0.676, 0.802, 0.606, 0.732, 0.845, 0.784, 0.781),
    "CD_F": (3.597,),
}
# Average precision in the MLCIE paper's Table 4: its MLCIE, ML-KELM and ML-KNN columns.
MLCIE_LEARNERS = ("mlcie", "kelm", "mlknn:k=15")
MLCIE_FIGURES = {
    "Arts": (0.6249, 0.6143, 0.5697),
    "Business": (0.8896, 0.8829, 0.8822),
    "Computers": (0.7112, 0.7009, 0.6620),
    "Education": (0.6474, 0.6379, 0.6082),
    "Entertainment": (0.6921, 0.6847, 0.6218),
    "Health": (0.7934, 0.7824, 0.7562),
    "Recreation": (0.6341, 0.6287, 0.5613),
    "Reference": (0.7173, 0.7087, 0.6820),
    "Science": (0.5964, 0.5968, 0.5489),
    "Social": (0.7743, 0.7719, 0.7555),
    "Society": (0.6458, 0.6364, 0.6181),
}
_MLCIE_MEASURES = ("average_precision", "one_error", "ranking_loss", "coverage", "hamming_loss")


def _one_draw(name: str, seed: int) -> list[float]:
    """Table 8's columns after the cardinality, then Table 7's shares of rows by label count."""
    data = generate(**PRESETS[name], noise=0, seed=seed)
    means = {score.measure: score.mean for score in evaluate(data, "brknn-b", seed=seed)}
    statistics = data.statistics[0]
    shares = [rows / len(data.X) for rows in statistics.rows_by_label_count[1:]]
    return [statistics.cardinality, *(means[measure] for measure in REPORT_MEASURES), *shares]


def rerun_report(n_seeds: int, progress: Progress) -> Tables:
    draws = []
    for seed in range(n_seeds):
        draws.append([_one_draw(name, seed) for name in PRESETS])
        progress(seed + 1, n_seeds)
    columns = ["cardinality", *REPORT_MEASURES]
    figures = [["", "", *columns]]
    label_counts = [["", *map(str, range(1, 11))]]
    for name, values in zip(PRESETS, np.swapaxes(draws, 0, 1), strict=True):
        means, deviations = values.mean(axis=0), values.std(axis=0, ddof=1)
        ours = [f"{means[i]:.3f} ({deviations[i]:.3f})" for i in range(len(columns))]
        published = [*map("{:.3f}".format, REPORT_FIGURES[name]), *["-"] * len(columns)]
        figures += [[name, "ours", *ours], ["", "report", *published[: len(columns)]]]
        label_counts.append([name, *map("{:.1%}".format, means[len(columns) :])])
    return {
        f"BRkNN-b, k = 11, 5x2-fold: mean (deviation) over {n_seeds} seeds": figures,
        "Rows by number of labels": label_counts,
    }


def rerun_mlcie(folder: str, progress: Progress) -> Tables:
    files = [file for name in MLCIE_FIGURES if (file := Path(folder, f"{name}.mat")).exists()]
    if len(files) < 2:
        raise input_error("yahoo_not_found", "data", names=", ".join(MLCIE_FIGURES))
    plan = read_plan({"learners": MLCIE_LEARNERS})
    [table] = tables(run_all(list(map(load, files)), plan, thread_count(None), progress))
    precisions = [["", *MLCIE_LEARNERS]]
    for name in table.datasets:
        ours = [table.rows[name, learner]["average_precision"].mean for learner in MLCIE_LEARNERS]
        precisions.append([name, *map("{:.4f} [{:.4f}]".format, ours, MLCIE_FIGURES[name])])
    ranks_title, ranks = ranks_table(table, _MLCIE_MEASURES)
    return {"Average precision: ours [the paper's]": precisions, ranks_title: ranks}
