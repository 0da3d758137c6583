"""Parquet, with a float64 column for each feature and an int8 one for each label."""

from contextlib import ExitStack

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mldatagen.formats.parts import Part
from mldatagen.formats.zip_writer import ZipWriter
from mldatagen.parallel import map_in_order
from mldatagen.synthesis.blueprint import Block
from mldatagen.synthesis.grid import UNIT

_VALUES_IN_A_ROW_GROUP = 1 << 22


def write(archive: ZipWriter, part: Part, suffix: str) -> None:
    parameters = part.parameters
    columns = [(name, pa.float64()) for name in parameters.feature_names]
    schema = pa.schema(columns + [(name, pa.int8()) for name in parameters.label_names])
    # Random fractions gain nothing from a dictionary or from compression.
    options = {"use_dictionary": parameters.label_names, "compression": "none"}

    def write_group(group: list[Block]) -> None:
        features = list(np.concatenate([block.features.T for block in group], axis=1) / UNIT)

        def write_copy(level: float) -> None:
            labels = np.concatenate([block.labels[level].T for block in group], axis=1)
            table = pa.table(
                [*features, *np.ascontiguousarray(labels).view(np.int8)], schema=schema
            )
            writers[level].write_table(table)

        list(map_in_order(write_copy, part.blueprint.levels, part.threads))
        group.clear()

    with ExitStack() as stack:
        files = {level: stack.enter_context(archive.spool()) for level in part.blueprint.levels}
        with ExitStack() as inner:
            writers = {
                level: inner.enter_context(pq.ParquetWriter(file, schema, **options))
                for level, file in files.items()
            }
            group: list[Block] = []
            for block in inner.enter_context(part.encoded(lambda block: block)):
                if sum(len(each.features) for each in group) * len(schema) > _VALUES_IN_A_ROW_GROUP:
                    write_group(group)
                group.append(block)
            write_group(group)
        for stem, file in zip(part.stems, files.values(), strict=True):
            archive.add_file(stem + suffix, file)
            file.close()
