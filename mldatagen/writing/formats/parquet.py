"""Parquet, with a float64 column for each feature and an int32 one for each label."""

from contextlib import ExitStack

import numpy as np

from mldatagen.generation.blocks import Block
from mldatagen.generation.grid import UNIT
from mldatagen.support.threads import map_in_order
from mldatagen.writing.format import Format
from mldatagen.writing.subsets import Subset
from mldatagen.writing.zip_writer import ZipWriter

_VALUES_PER_ROW_GROUP = 1 << 22


def write(archive: ZipWriter, subset: Subset, suffix: str) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    parameters = subset.parameters
    columns = [(name, pa.float64()) for name in parameters.feature_names]
    schema = pa.schema(columns + [(name, pa.int32()) for name in parameters.label_names])
    # Random fractions gain nothing from a dictionary or from compression.
    options = {"use_dictionary": parameters.label_names, "compression": "none"}

    def write_group(group: list[Block]) -> None:
        features = list(np.concatenate([block.features.T for block in group], axis=1) / UNIT)

        def write_copy(level: float) -> None:
            labels = np.concatenate([block.labels[level].T for block in group], axis=1)
            table = pa.table([*features, *labels.astype(np.int32, order="C")], schema=schema)
            writers[level].write_table(table)

        list(map_in_order(write_copy, parameters.levels, subset.threads))
        group.clear()

    with ExitStack() as stack:
        files = {level: stack.enter_context(archive.spool()) for level in parameters.levels}
        with ExitStack() as inner:
            writers = {
                level: inner.enter_context(pq.ParquetWriter(file, schema, **options))
                for level, file in files.items()
            }
            group: list[Block] = []
            for block in inner.enter_context(subset.encoded(lambda block: block)):
                if sum(len(each.features) for each in group) * len(schema) > _VALUES_PER_ROW_GROUP:
                    write_group(group)
                group.append(block)
            write_group(group)
        for stem, file in zip(subset.stems, files.values(), strict=True):
            archive.add_file(stem + suffix, file)
            file.close()


FORMAT = Format("Parquet", ".parquet", write, bytes_per_feature=9)
