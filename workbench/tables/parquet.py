"""Parquet, whose columns keep the types that the file gives them."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from workbench.core import files
from workbench.tables.cells import codes
from workbench.tables.grid import check_cells

MAGIC = b"PAR1"


def read(content: bytes, name: str, unknown: set[str]) -> pd.DataFrame:
    """Text is trimmed, and is missing where it is blank or in ``unknown``."""
    with files.reading(name, "valid Parquet"):
        file = pq.ParquetFile(pa.BufferReader(content))
        check_cells(name, file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read().to_pandas()
        frame = frame.reset_index(
            drop=frame.index.names == [None] and frame.index.dtype.kind == "i"
        )
    for place, (_, column) in enumerate(frame.items()):
        if isinstance(column.dtype, pd.StringDtype):
            cells = column.str.strip()
            frame.isetitem(place, cells.mask(cells.str.lower().isin(["", *unknown])))
        elif codes(unknown):
            frame.isetitem(place, column.mask(column.isin(codes(unknown))))
    return frame
