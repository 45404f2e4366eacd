"""Parquet, whose columns keep the types that the file gives them."""

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from workbench.core import files
from workbench.tables.grid import check_cells


def read(content: bytes, name: str) -> pd.DataFrame:
    with files.reading(name, "valid Parquet"):
        file = pq.ParquetFile(pa.BufferReader(content))
        check_cells(name, file.metadata.num_rows, file.metadata.num_columns)
        frame = file.read().to_pandas()
        return frame.reset_index(drop=frame.index.names == [None] and frame.index.dtype.kind == "i")
