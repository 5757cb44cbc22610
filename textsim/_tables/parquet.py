"""Reading and writing Parquet, through pyarrow."""

import datetime
import json
import pickle
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from typing import IO, Any

from textsim._base.extras import import_extra
from textsim._tables.cells import as_text, plain
from textsim._tables.table import File, Row, Table, peek

_ROWS_READ_AT_ONCE = 1024
_ROWS_WRITTEN_AT_ONCE = 16_384
_UNREADABLE = "this is not a readable Parquet file ({})."


def parquet_table(stream: IO[bytes], file: File) -> Table:
    """Return the table in a Parquet file, with its values as Python objects."""
    arrow, parquet = _libraries(f"Reading {file.name}")
    with file.blamed(_UNREADABLE):
        opened = parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        columns = opened.schema_arrow.names
        sizes = [opened.metadata.row_group(i).total_byte_size for i in range(opened.num_row_groups)]
    file.check_unpacked(max(sizes, default=0), "Write the file again with smaller row groups.")

    def values() -> Iterator[tuple[Any, ...]]:
        with file.blamed(_UNREADABLE):
            for batch in opened.iter_batches(_ROWS_READ_AT_ONCE, use_threads=False):
                yield from zip(*(_values(arrow, column) for column in batch.columns), strict=True)

    rows = (Row(number, list(cells)) for number, cells in enumerate(values(), 1))
    return Table(file, "parquet", None, columns, True, *peek(rows), parquet_file=opened)


def _libraries(purpose: str) -> list[Any]:
    names = "pyarrow", "pyarrow.parquet"
    return [import_extra(name, extra="parquet", purpose=purpose) for name in names]


def class_names(table: Table, index: int) -> list[str]:
    """Return the names that Hugging Face's metadata gives the numbers in a column, if any."""
    try:
        features = json.loads(table.parquet_file.schema_arrow.metadata[b"huggingface"])
        return [str(name) for name in features["info"]["features"][table.columns[index]]["names"]]
    except (AttributeError, LookupError, TypeError, ValueError):
        return []


def _values(arrow: Any, column: Any) -> Any:
    """Return a column as Python's values, or with its times as text if Python cannot hold them."""
    # Inside lists or structs, times finer than a microsecond need pandas.
    if not arrow.types.is_temporal(kind := column.type):
        return column.to_pylist()
    if arrow.types.is_timestamp(kind):
        kind = arrow.timestamp("us", kind.tz)
    elif getattr(kind, "unit", None) == "ns":
        kind = arrow.time64("us") if arrow.types.is_time(kind) else arrow.duration("us")
    try:
        return column.cast(kind).to_pylist()
    except (ValueError, OverflowError):
        return column.cast(arrow.string()).to_pylist()


@contextmanager
def write_parquet(
    stream: IO[bytes], file: File, columns: Sequence[str], source: Any = None
) -> Iterator[Callable[[Sequence[Any]], None]]:
    """Yield a function that adds a row to a Parquet file, which is written at the end.

    With a ``source`` file, the first cell is the number of a row in it. That row's columns take
    the cell's place, without passing through Python's types.
    """
    arrow, parquet = _libraries(f"Writing {file.name}")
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
            batch.append(tuple(map(plain, cells)))
            if len(batch) == _ROWS_WRITTEN_AT_ONCE:
                set_aside()

        yield write
        if batch:
            set_aside()
        end = waiting.tell()
        waiting.seek(0)
        schema = arrow.schema(list(zip(columns, types, strict=True)))
        if source:
            copied = source.schema_arrow
            schema = arrow.schema([*copied, *schema.remove(0)], copied.metadata)
            take = _row_taker(arrow, source)
        try:
            with parquet.ParquetWriter(stream, schema) as writer:
                while waiting.tell() < end:
                    arrays = [
                        arrow.array(_as_texts(values) if kind == arrow.string() else values, kind)
                        for values, kind in zip(pickle.load(waiting), types, strict=True)
                    ]
                    if source:
                        arrays[:1] = take(arrays[0].to_pylist()).columns
                    writer.write_table(arrow.table(arrays, schema=schema))
        except (arrow.ArrowException, UnicodeError) as error:
            raise file.error(
                f"Parquet cannot hold these values ({error}). Write JSON Lines instead."
            ) from error


def with_cells_moved(table: Table, moves: dict[tuple[int, int], int]) -> Table:
    """Give some cells, by row number and column, the values of other rows. Types are kept."""
    arrow, parquet = _libraries(f"Reading {table.file.name}")
    whole, stream = table.parquet_file.read(), arrow.BufferOutputStream()
    columns = [
        column.take([moves.get((line, n), line) - 1 for line in range(1, len(whole) + 1)])
        for n, column in enumerate(whole.columns)
    ]
    parquet.write_table(arrow.table(columns, schema=whole.schema), stream)
    return replace(table, parquet_file=parquet.ParquetFile(stream.getvalue()))


def _row_taker(arrow: Any, opened: Any) -> Callable[[list[int]], Any]:
    """Return a function from row numbers, which only ever rise, to those rows of ``opened``."""
    batches = opened.iter_batches(_ROWS_READ_AT_ONCE, use_threads=False)
    batch: Any = ()
    first = 1

    def take(numbers: list[int]) -> Any:
        nonlocal batch, first
        pieces = []
        for _, run in groupby(enumerate(numbers), lambda item: item[1] - item[0]):
            consecutive = [number for _, number in run]
            start, stop = consecutive[0], consecutive[-1] + 1
            while start < stop:
                while start >= first + len(batch):
                    first, batch = first + len(batch), next(batches)
                pieces.append(batch[start - first : stop - first])
                start += len(pieces[-1])
        return arrow.Table.from_batches(pieces)

    return take


def _widened(arrow: Any, so_far: Any, values: Sequence[Any]) -> Any:
    """Return a type that also holds ``values``: text, if nothing else does."""
    if {datetime.date, datetime.datetime} <= set(map(type, values)):
        return arrow.string()  # Arrow would take the first one's type, and might drop the times.
    try:
        schemas = [arrow.schema([("value", kind)]) for kind in (so_far, arrow.array(values).type)]
        return arrow.unify_schemas(schemas, promote_options="permissive").types[0]
    except (arrow.ArrowException, OverflowError, UnicodeError):
        return arrow.string()


def _as_texts(values: Sequence[Any]) -> list[str | None]:
    return [None if value is None else as_text(value) for value in values]
