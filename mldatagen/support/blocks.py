"""Cutting a matrix into blocks of rows, so that temporary arrays stay small."""

VALUES_PER_BLOCK = 1 << 20


def row_blocks(n_rows: int, values_per_row: int) -> list[slice]:
    return slices(n_rows, max(1, VALUES_PER_BLOCK // max(1, values_per_row)))


def slices(count: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, count)) for start in range(0, count, step)]
