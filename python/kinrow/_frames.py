"""Data frames of pandas and Polars, and Arrow tables. They reach the native half as Parquet."""

import io
from collections.abc import Iterable
from typing import Any

Frame = Any
Column = Any
"""None of the three libraries has to be installed."""


def library_of(table: object) -> str | None:
    """None if it is no frame."""
    kinds = {(kind.__module__.partition(".")[0], kind.__name__) for kind in type(table).__mro__}
    frames = [("pandas", "DataFrame"), ("polars", "DataFrame"), ("pyarrow", "Table")]
    return next((library for library, name in frames if (library, name) in kinds), None)


def as_parquet(frame: Frame) -> bytes:
    """Without any index."""
    file, library = io.BytesIO(), library_of(frame)
    if library == "polars":
        frame.write_parquet(file)
        return file.getvalue()
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError as error:
        raise ImportError("a frame of pandas needs pyarrow; install kinrow[arrow]") from error

    def array(column: Column) -> Column:
        try:
            return pa.array(column, from_pandas=True)
        except (pa.ArrowException, OverflowError):
            # Objects of mixed types, such as a model's 4 and "column 4".
            return pa.array(column.map(str, na_action="ignore"), pa.string(), from_pandas=True)

    if library == "pandas":
        arrays = [array(column) for _, column in frame.items()]
        frame = pa.table(arrays, names=[str(name) for name in frame.columns])
    pq.write_table(frame, file)
    return file.getvalue()


def with_labels(frame: Frame, labelled: bytes) -> Frame:
    """The columns that `label` has added, and then the frame's own, as they were."""
    file, library, width = io.BytesIO(labelled), library_of(frame), frame.shape[1]
    if library == "polars":
        import polars as pl

        names = list(pl.read_parquet_schema(io.BytesIO(labelled)))
        ours, own_names = names[:-width], new_names(frame.columns, names[-width:])
        own = frame.rename(dict(zip(frame.columns, own_names, strict=True)))
        return pl.read_parquet(file, columns=ours).hstack(own)
    import pyarrow as pa
    import pyarrow.parquet as pq

    stored = pq.ParquetFile(file)
    names = stored.schema_arrow.names
    labels = stored.read(names[:-width])
    if library == "pyarrow":
        own = frame.rename_columns(new_names(frame.column_names, names[-width:]))
        schema = pa.schema([*labels.schema, *own.schema], own.schema.metadata)
        return pa.table([*labels.columns, *own.columns], schema=schema)
    import pandas as pd

    integers = {pa.int8(): pd.Int8Dtype(), pa.int32(): pd.Int32Dtype()}
    own = frame.reset_index(drop=True).set_axis(new_names(frame.columns, names[-width:]), axis=1)
    both = pd.concat([labels.to_pandas(types_mapper=integers.get), own], axis=1)
    return both.set_axis(frame.index)


def new_names(names: Iterable[Any], written: list[str]) -> list[Any]:
    """A name stays as it is, even one that is no text, unless it was taken."""
    return [
        old if str(old).strip() == new else new for old, new in zip(names, written, strict=True)
    ]
