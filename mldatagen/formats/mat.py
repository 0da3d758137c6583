"""MATLAB's v5 .mat, with X and Y. It stores column after column, so it is built in memory."""

import numpy as np
from scipy.io import savemat

from mldatagen.formats.parts import Part
from mldatagen.formats.zip_writer import ZipWriter

_DESCRIPTION = b"MATLAB 5.0 MAT-file, written by Mldatagen".ljust(116)


def write(archive: ZipWriter, part: Part, suffix: str) -> None:
    parameters, n_rows, start = part.parameters, part.n_rows, 0
    features = np.empty((n_rows, parameters.n_features), order="F")
    copies = [np.empty((n_rows, parameters.n_labels), np.bool_) for _ in part.stems]
    with part.encoded(lambda block: block) as blocks:
        for block in blocks:
            place = slice(start, start := start + len(block.features))
            block.values(out=features[place])
            for copy, labels in zip(copies, block.labels.values(), strict=True):
                copy[place] = labels
    for stem, labels in zip(part.stems, copies, strict=True):
        with archive.spool() as file:
            savemat(file, {"X": features, "Y": labels})
            file.seek(0)
            # SciPy's own description holds the time, and equal data should be equal bytes.
            file.write(_DESCRIPTION)
            archive.add_file(stem + suffix, file)
