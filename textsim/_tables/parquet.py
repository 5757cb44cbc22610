"""Reading and writing Parquet, through pyarrow."""

import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from textsim._base.extras import import_extra
from textsim._base.limits import MAX_UNPACKED_BYTES
from textsim._tables.cells import as_text
from textsim._tables.table import Origin, Row, Table, peek

_ROWS_READ_AT_ONCE = 1024
_ROWS_WRITTEN_AT_ONCE = 16_384


def parquet_table(stream: IO[bytes], origin: Origin) -> Table:
    """Return the table in a Parquet file, with its values as Python objects."""
    purpose = f"Reading {origin.name}"
    arrow = import_extra("pyarrow", extra="parquet", purpose=purpose)
    parquet = import_extra("pyarrow.parquet", extra="parquet", purpose=purpose)

    @contextmanager
    def blaming_the_file() -> Iterator[None]:
        try:
            yield
        except (arrow.ArrowException, OSError, ValueError, OverflowError) as error:
            cause = str(error).strip()
            raise origin.error(f"this is not a readable Parquet file ({cause}).") from error

    with blaming_the_file():
        file = parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        columns = file.schema_arrow.names
        sizes = [file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups)]
    if max(sizes, default=0) > MAX_UNPACKED_BYTES:
        raise origin.error(
            f"unpacked, a row group is over the limit of {MAX_UNPACKED_BYTES >> 30} GiB. Write "
            "the file again with smaller row groups."
        )

    def values() -> Iterator[tuple[Any, ...]]:
        with blaming_the_file():
            for batch in file.iter_batches(_ROWS_READ_AT_ONCE, use_threads=False):
                yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)

    rows = (Row(number, list(cells)) for number, cells in enumerate(values(), 1))
    return Table(origin, "parquet", None, columns, True, *peek(rows))


@contextmanager
def write_parquet(
    stream: IO[bytes], origin: Origin, columns: Sequence[str]
) -> Iterator[Callable[[Sequence[Any]], None]]:
    """Yield a function that adds a row to a Parquet file, which is written at the end."""
    purpose = f"Writing {origin.name}"
    arrow = import_extra("pyarrow", extra="parquet", purpose=purpose)
    parquet = import_extra("pyarrow.parquet", extra="parquet", purpose=purpose)
    # A column's type is known only after its last value, so batches wait in a private file.
    with tempfile.TemporaryFile() as waiting:
        types = [arrow.null()] * len(columns)
        batch: list[Sequence[Any]] = []

        def set_aside() -> None:
            by_column = list(zip(*batch, strict=True))
            for index, values in enumerate(by_column):
                types[index] = _widened(arrow, types[index], values)
            pickle.dump(by_column, waiting)
            batch.clear()

        def write(cells: Sequence[Any]) -> None:
            batch.append(tuple(cells))
            if len(batch) == _ROWS_WRITTEN_AT_ONCE:
                set_aside()

        yield write
        if batch:
            set_aside()
        end = waiting.tell()
        waiting.seek(0)
        schema = arrow.schema(list(zip(columns, types, strict=True)))
        try:
            with parquet.ParquetWriter(stream, schema) as writer:
                while waiting.tell() < end:
                    arrays = [
                        arrow.array(_as_texts(values) if kind == arrow.string() else values, kind)
                        for values, kind in zip(pickle.load(waiting), types, strict=True)
                    ]
                    writer.write_batch(arrow.record_batch(arrays, schema=schema))
        except (arrow.ArrowException, UnicodeError) as error:
            raise origin.error(
                f"Parquet cannot hold these values ({error}). Write JSON Lines instead."
            ) from error


def _widened(arrow: Any, so_far: Any, values: Sequence[Any]) -> Any:
    """Return a type that also holds ``values``: text, if nothing else does."""
    try:
        schemas = [arrow.schema([("value", kind)]) for kind in (so_far, arrow.array(values).type)]
        return arrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except (arrow.ArrowException, OverflowError, UnicodeError):
        return arrow.string()


def _as_texts(values: Sequence[Any]) -> list[str | None]:
    return [None if value is None else as_text(value) for value in values]
