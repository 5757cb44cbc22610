"""What textsim predict copies from one file to another stays as the user had it."""

import csv
import datetime
import json
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import python_output

from textsim._cli import main
from textsim._tables import parquet
from textsim.datasets import load_word_benchmark, read_pairs

# What is stored, its number format, and its text in CSV.
CELLS = [
    (7, "00000", "00007"),
    (42, '"INV-"000\\-000', "INV-000-042"),
    (0.25, "0%", "25%"),
    (-0.256, "0%", "-25.6%"),
    (1, "0.0%", "100.0%"),
    (1.1, "0.00", "1.10"),
    (1234.5, "#,##0.00\\ [$€-407];[Red]\\-#,##0.00", "1,234.50 €"),
    (1234567, "#,##0", "1,234,567"),
    (12345.678, "0.00E+00", "12345.678"),
    (0.1234567890123456, "General", "0.1234567890123456"),
    (1234567890123456, "General", "1234567890123456"),
    (True, "General", "TRUE"),
    (datetime.datetime(2024, 3, 1), "dd/mm/yyyy", "2024-03-01"),
    (datetime.datetime(2024, 3, 1), "yyyy-mm-dd hh:mm", "2024-03-01 00:00:00"),
    (datetime.datetime(2024, 3, 1, 9, 30), "d mmm yy", "2024-03-01 09:30:00"),
    (datetime.time(9, 30), "h:mm", "09:30:00"),
    (datetime.timedelta(hours=26, minutes=5), "[h]:mm", "26:05:00"),
    (12.5, 'General" kg"', "12.5 kg"),
    (1234.5, openpyxl.styles.numbers.BUILTIN_FORMATS[44], "$1,234.50"),
    ("banner_x1080.png", "General", "banner_x1080.png"),
]
MOMENT = 1_700_000_000_123_456_789


def predict(source, target, *options):
    with pytest.raises(SystemExit) as stop:
        main(["predict", "paraphrase", source, "-o", target, *options])
    assert stop.value.code == 0
    return Path(target)


def save_workbook(header, cells):
    book = openpyxl.Workbook()
    book.active.append(header)
    for column, (value, number_format, *_) in enumerate(cells, 1):
        book.active.cell(2, column, value).number_format = number_format
    book.save("in.xlsx")
    return "in.xlsx"


@pytest.fixture
def workbook():
    header = [*(f"c{number}" for number in range(len(CELLS))), "text1", "text2"]
    return save_workbook(header, [*CELLS, ("A dog.", "@"), ("A cat.", "@")])


def test_excel_to_excel(workbook):
    copied = openpyxl.load_workbook(predict(workbook, "out.xlsx")).active[2][: len(CELLS)]
    assert [(cell.value, cell.number_format) for cell in copied] == [cell[:2] for cell in CELLS]


def test_excel_to_csv(workbook):
    _, row = csv.reader(predict(workbook, "out.csv").read_text(encoding="utf-8").splitlines())
    assert row[: len(CELLS)] == [text for *_, text in CELLS]


def test_excel_to_typed_formats(workbook):
    names = ["c0", "c2", "c7", "c11", "c12"]
    record = json.loads(predict(workbook, "out.jsonl").read_bytes())
    assert [record[name] for name in names] == ["00007", 0.25, 1234567, True, "2024-03-01"]
    (record,) = pq.read_table(predict(workbook, "out.parquet")).to_pylist()
    day = datetime.date(2024, 3, 1)
    assert [record[name] for name in names] == ["00007", 0.25, 1234567, True, day]


def test_texts_are_read_as_shown_and_figures_as_stored():
    cells = [(7, "000"), (0.5, "0%"), (1, "0%"), (0.256, "0%")]
    path = save_workbook(["text1", "text2", "label", "score"], cells)
    pairs, labels = read_pairs(path)
    assert (pairs, labels.tolist()) == ([("007", "50%")], [1])
    assert load_word_benchmark(path).ratings.tolist() == [0.256]


def test_formula_without_a_result_is_copied_as_text(capsys):
    path = save_workbook(["text1", "text2", "n"], [("A.", "@"), ("B.", "@"), ("=LEN(A2)", "0")])
    cell = openpyxl.load_workbook(predict(path, "out.xlsx")).active["C2"]
    assert (cell.value, cell.data_type) == ("=LEN(A2)", "s")
    assert "not stored, in 1 row (row 2: '=LEN(A2)')" in capsys.readouterr().err


@pytest.fixture
def typed():
    columns = {
        "moment": (MOMENT, pa.timestamp("ns", "UTC")),
        "round": (10**18, pa.timestamp("ns")),
        "clock": (1001, pa.time64("ns")),
        "span": (1001, pa.duration("ns")),
        "far": (10**15, pa.timestamp("ms")),
        "nested": ({"at": [MOMENT]}, pa.struct([("at", pa.list_(pa.timestamp("ns")))])),
        "big": (2**64 - 1, pa.uint64()),
        "small": (0.5, pa.float32()),
        "tags": ([("a", 1)], pa.map_(pa.string(), pa.int8())),
        "unset": (None, pa.int32()),
        "price": (Decimal("1.50"), pa.decimal128(20, 2)),
        "kind": ("x", pa.dictionary(pa.int32(), pa.string())),
        "text1": ("A dog.", pa.large_string()),
    }
    arrays = {name: pa.array([value] * 11, kind) for name, (value, kind) in columns.items()}
    arrays["text2"] = pa.array([None if n in (0, 3, 4, 5, 8) else f"{n} cats" for n in range(11)])
    pq.write_table(pa.table(arrays, metadata={"origin": "test"}), "in.parquet", row_group_size=5)
    return pq.read_table("in.parquet")


def test_parquet_to_parquet(typed, monkeypatch):
    monkeypatch.setattr(parquet, "_ROWS_READ_AT_ONCE", 2)
    monkeypatch.setattr(parquet, "_ROWS_WRITTEN_AT_ONCE", 4)
    copied = pq.read_table(predict("in.parquet", "out.parquet", "--missing", "skip"))
    assert copied.column_names == [*typed.column_names, "label", "probability"]
    assert copied.select(typed.column_names).equals(typed.take([1, 2, 6, 7, 9, 10]))
    assert copied.schema.metadata == {b"origin": b"test"}


def test_nanoseconds_are_read_without_pandas(typed):
    pq.write_table(typed.drop_columns("nested"), "flat.parquet")
    code = """if True:
        import sys
        class NoPandas:
            def find_spec(name, *_):
                if name == "pandas":
                    raise ModuleNotFoundError(name)
        sys.meta_path.insert(0, NoPandas)
        from textsim._tables import open_table
        with open_table("flat.parquet") as table:
            print(*table.sample[0].cells[:3], sep="|", end="|")
        try:
            open_table("in.parquet").__enter__()
        except ValueError as error:
            print("pandas" in str(error))
    """
    assert python_output(code).split("|") == [
        "2023-11-14 22:13:20.123456789Z",
        "2001-09-09 01:46:40",
        "00:00:00.000001001",
        "True",
    ]
