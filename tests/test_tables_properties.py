"""Seeded random tables read back equal, and seeded random bytes never crash the reader."""

import csv
import gzip
import io
import random
import re
import warnings

import pytest

from textsim._tables import open_table, open_texts, open_writer
from textsim._tables.writer import OUTPUT_FORMATS
from textsim.datasets import load_word_benchmark, read_pairs

WESTERN = [*'ab ,;|\t\n\r"=+-@#\\1', "\r\n", '""', "NA", "null", "café ", "_x000D_", "text1"]
ANY_SCRIPT = [*WESTERN, "猫", "🙂", "\u2028", "\x85", "\x0c", "\x1b"]
COLUMNS = ["text1", "text2", "label", "note"]


def read_ratings(path, **options):
    benchmark = load_word_benchmark(path, **options)
    return benchmark.pairs, benchmark.ratings


def random_rows(rng, pieces, width):
    def cell():
        return "".join(rng.choices(pieces, k=rng.randint(1, 6)))

    rows = [[cell() for _ in range(width)] for _ in range(rng.randint(1, 6))]
    return [cells for cells in rows if "".join(cells).strip()] or [["a"] * width]


def cases(format):
    return range(12 if format in ("xlsx", "parquet") else 100)


@pytest.mark.parametrize("format", OUTPUT_FORMATS)
def test_what_we_write_reads_back_equal(tmp_path, monkeypatch, format):
    monkeypatch.setattr("os.fsync", lambda _: None)
    path = tmp_path / f"table.{format}"
    for seed in cases(format):
        rng = random.Random(seed)
        columns = COLUMNS[: rng.randint(2, 4)]
        rows = random_rows(rng, ANY_SCRIPT, len(columns))
        with open_writer(path, columns) as writer:
            writer.write_all(rows)
        if format == "xlsx":
            rows = [[re.sub("\r\n?", "\n", cell) for cell in cells] for cells in rows]
        with open_table(path) as table:
            assert (table.columns, [row.cells for row in table]) == (columns, rows), seed


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("separator", ",;|\t")
@pytest.mark.filterwarnings("ignore:.*Windows-1252 gives")
def test_what_others_write_reads_back_equal(encoding, separator):
    pieces = WESTERN if encoding == "cp1252" else ANY_SCRIPT
    for seed in range(40):
        rng = random.Random(seed)
        rows = random_rows(rng, pieces, len(COLUMNS))
        text = io.StringIO(rng.choice(["", "# A title\r\n\r\n"]))
        text.seek(0, io.SEEK_END)
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        csv.writer(text, delimiter=separator, quoting=quoting).writerows([COLUMNS, *rows])
        with open_table(io.BytesIO(text.getvalue().encode(encoding))) as table:
            assert (table.columns, [row.cells for row in table]) == (COLUMNS, rows), seed


@pytest.mark.parametrize("read", [read_pairs, read_ratings, open_texts])
def test_every_row_is_read_or_counted(tmp_path, read):
    cells = ["", "", "", "Total", "Note: x", "By:", "7", "A b c.", "word1", "word2"]
    read_count = 0
    for seed in range(300):
        rng = random.Random(seed)
        lines = ["word1,word2,score", *["cat,dog,1"] * 3]
        lines += [",".join(rng.choices(cells, k=rng.choice([1, 3, 3, 3, 5]))) for _ in range(3)]
        (source := tmp_path / "table").write_text("\n".join(lines))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                if read is open_texts:
                    with open_texts(source, columns=[1], missing="skip") as texts:
                        rows = list(texts)
                else:
                    rows = read(source, missing="skip")
            except ValueError:
                continue
        counts = re.findall(r"left out (\d+) row", " ".join(str(w.message) for w in caught))
        found = len(rows if read is open_texts else rows[0]) + sum(map(int, counts))
        assert found == sum(bool(line.strip(",")) for line in lines[1:]), seed
        read_count += 1
    assert read_count > 50


def damaged(rng, content):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content))
        patch = rng.choice([rng.randbytes(rng.randint(1, 3)), rng.choice(WESTERN).encode()])
        content[start : start + rng.choice([0, len(patch)])] = patch
    return bytes(content[: rng.choice([None, None, rng.randrange(len(content))])])


def read_texts(path):
    with open_texts(path) as texts:
        return list(texts)


@pytest.mark.filterwarnings("ignore:.*(left out|Windows-1252)")
@pytest.mark.parametrize("format", [*OUTPUT_FORMATS, "xml", "gzip", "noise"])
def test_any_bytes_give_a_result_or_our_own_error(tmp_path, format):
    path = tmp_path / "table"
    if format in OUTPUT_FORMATS:
        with open_writer(path, ["word1", "word2", "score"], format=format) as writer:
            writer.write_all([["cat", 'a "dog"', 1], ["café", "bar,\ninn", 0]])
    elif format == "gzip":
        path.write_bytes(gzip.compress(b"word1,word2,score\ncat,dog,1\n", mtime=0))
    else:
        path.write_bytes(b'<?xml version="1.0"?><c><pair value="1"><t>a</t><h>b</h></pair></c>')
    intact = path.read_bytes()
    for seed in cases(format):
        rng = random.Random(seed)
        noise = rng.choice([rng.randbytes(40), "".join(rng.choices(ANY_SCRIPT, k=20)).encode()])
        path.write_bytes(noise if format == "noise" else damaged(rng, intact))
        try:
            result = rng.choice([read_pairs, read_ratings, read_texts])(path)
        except ValueError as error:
            assert str(error).startswith(str(path)), seed
        else:
            assert isinstance(result, tuple | list), seed
