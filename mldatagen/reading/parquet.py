"""Parquet files of numeric columns."""

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mldatagen.data.dataset import Dataset
from mldatagen.messages.problems import InputError, excerpt, input_error
from mldatagen.reading.labels import LabelChoice, label_columns
from mldatagen.reading.sources import Limits, Source
from mldatagen.reading.tables import assemble
from mldatagen.support.types import Floats

_NUMERIC = (pa.types.is_floating, pa.types.is_integer, pa.types.is_boolean)


def read_parquet(source: Source, choice: LabelChoice | None, limits: Limits) -> Dataset:
    try:
        file = pq.ParquetFile(pa.BufferReader(source.data))
        groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
        limits.check_shape(sum(group.num_rows for group in groups), len(file.schema_arrow))
        limits.check_bytes(sum(group.total_byte_size for group in groups))
        # pandas stores an index that is not a plain range as a column.
        index = (file.schema_arrow.pandas_metadata or {}).get("index_columns", [])
        fields = [each for each in file.schema_arrow if each.name not in index]
        for each in fields:
            if not any(is_of_kind(each.type) for is_of_kind in _NUMERIC):
                raise input_error("not_numeric", name=excerpt(each.name))
        table = file.read([each.name for each in fields])
    except InputError:
        raise
    except (pa.ArrowException, AttributeError, OSError, TypeError, ValueError):
        raise input_error("damaged_file", format="Parquet") from None
    names = table.column_names

    def column(index: int) -> Floats:
        values: Floats = table[index].cast(pa.float64(), safe=False).to_numpy()
        if np.isinf(values).any():
            raise input_error("bad_number", value="inf", name=excerpt(names[index]))
        return values

    return assemble(source.stem, names, label_columns(names, choice), {}, len(table), column)
