"""The table of formats. Each imports its heavy libraries only when it writes."""

from mldatagen.writing.formats import mat, meka, mulan, npz, parquet, plain_csv

FORMATS = {
    "mulan": mulan.FORMAT,
    "meka": meka.FORMAT,
    "csv": plain_csv.FORMAT,
    "npz": npz.FORMAT,
    "mat": mat.FORMAT,
    "parquet": parquet.FORMAT,
}
