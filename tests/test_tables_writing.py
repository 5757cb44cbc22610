import datetime
import io
import json
import sys
from decimal import Decimal

import numpy as np
import openpyxl
import pytest

from textsim._tables import open_table, open_writer, parquet
from textsim._tables.writer import OUTPUT_FORMATS

FORMULAS = ["=1+1", "+SUM(A1)", "-2+A1", "@A1", "\t=1", "-2+3+cmd|' /C calc'!A0", "+1 SUM(A1)"]
HARMLESS = ["-0.5", "-1e-3", "-", "+44 20 7946 0000", "+1 (555) 010-0199 x12", "-£1,200", "-5 kg"]


def written(path, columns, rows, **options):
    with open_writer(path, columns, **options) as writer:
        writer.write_all(rows)
    return path


def cells_of(path):
    with open_table(path, header=True) as table:
        return [row.cells for row in table]


@pytest.mark.parametrize("format", ["csv", "tsv"])
def test_formulas_are_guarded_and_negative_numbers_are_not(tmp_path, format):
    texts = [*FORMULAS, *HARMLESS]
    path = written(tmp_path / f"out.{format}", ["text"], [[text] for text in texts])
    lines = path.read_text(encoding="utf-8-sig").replace('"', "").splitlines()
    assert lines == ["text", *(f"'{text}" for text in FORMULAS), *HARMLESS]
    assert cells_of(path) == [[text] for text in texts]


def test_line_break_in_xlsx_is_a_line_feed(tmp_path):
    path = written(tmp_path / "out.xlsx", ["text"], [["a\r\nb"]])
    assert openpyxl.load_workbook(path).active["A2"].value == "a\nb"


def test_formulas_are_text_in_xlsx(tmp_path):
    path = written(tmp_path / "out.xlsx", ["=name", "n"], [[text, -0.5] for text in FORMULAS])
    page = openpyxl.load_workbook(path).active
    assert [(cell.value, cell.data_type) for cell in page["A"]] == [
        (text, "s") for text in ["=name", *FORMULAS]
    ]
    assert page["B2"].value == -0.5


@pytest.mark.parametrize("format", ["jsonl", "parquet"])
def test_values_keep_their_types(tmp_path, format):
    row = [2**60, 0.25, True, None, "007", [1, 2], {"key": "value"}, np.int64(3), np.str_("a")]
    [cells] = cells_of(written(tmp_path / f"out.{format}", list("abcdefghi"), [row]))
    assert repr(cells) == repr([*row[:-2], 3, "a"])


def test_parquet_column_takes_a_type_that_fits_every_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "_ROWS_WRITTEN_AT_ONCE", 1)
    day = datetime.date(2020, 1, 2)
    path = written(tmp_path / "out.parquet", list("abc"), [[None, 1, 1], [day, 1.5, "x"]])
    assert cells_of(path) == [[None, 1.0, "1"], [day, 1.5, "x"]]


def test_json_lines_are_valid_and_lose_no_column(tmp_path):
    path = written(tmp_path / "out.jsonl", ["label", "label", ""], [[1, float("nan"), "\ud83d"]])
    assert json.loads(path.read_bytes()) == {"label": 1, "label_2": None, "column3": "\ud83d"}


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_interruption_leaves_the_old_file(tmp_path, format):
    path = tmp_path / f"out.{format}"
    path.write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), open_writer(path, ["text"]) as writer:
        writer.write(["new"])
        raise KeyboardInterrupt
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [b"old"]


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_standard_output_ignores_the_locale(monkeypatch, format):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    written("-", ["text1", "text2"], [["café", "猫"]], format=format)
    assert cells_of(io.BytesIO(sys.stdout.buffer.getvalue())) == [["café", "猫"]]


def test_csv_file_is_marked_as_utf8_and_keeps_the_input_style(tmp_path):
    with open_table(io.BytesIO("é;-25%".encode()), header=False) as table:
        path = written(tmp_path / "OUT.CSV", ["c"], [["é", "-25%", 1]], copying=table)
    assert path.read_bytes() == "é;-25%;1\n".encode("utf-8-sig")


def test_what_xlsx_would_damage_is_stored_as_text(tmp_path):
    exact = [0.1 + 0.2, 10**15 - 1, datetime.datetime(1900, 3, 1), "banner_x1080.png"]
    texts = [Decimal("0.12345678901234567891"), 10**15 + 1, datetime.date(1850, 1, 2)]
    texts.append(datetime.datetime(2020, 1, 2, microsecond=7))
    path = written(tmp_path / "out.xlsx", list("abcdefgh"), [exact + texts])
    assert [cell.value for cell in openpyxl.load_workbook(path).active[2]] == [
        *exact,
        *("0.12345678901234567891", "1000000000000001", "1850-01-02", "2020-01-02T00:00:00.000007"),
    ]


def test_xlsx_has_a_limit_on_columns(tmp_path):
    with pytest.raises(ValueError, match="at most 16,384 columns"):
        written(tmp_path / "out.xlsx", ["a"] * 16_385, [])


@pytest.mark.parametrize(
    ("name", "row", "message"),
    [
        ("out.doc", ["a"], "cannot write the format 'doc'"),
        ("out.csv", ["\ud83d"], "row 1: .*surrogate"),
        ("out.xlsx", ["a" * 40_000], "row 2: .*at most 32,767 characters"),
    ],
)
def test_what_cannot_be_written_is_refused(tmp_path, name, row, message):
    with pytest.raises(ValueError, match=message):
        written(tmp_path / name, ["text"], [row])
    assert not list(tmp_path.iterdir())
