"""textsim match, dedupe and duplicates."""

import csv
import io
from pathlib import Path

import pandas as pd
import pytest

from textsim._cli import main

TICKETS = (
    "id,ticket,score\n007,forgot my pin,1\n8,,2\n9,card has not arrived,3\n10,I like trains,4\n"
)
FAQ = "id;topic;question\na;PIN;How do I reset it?\nb;card;=Where is it?\nc;;\n"


@pytest.fixture
def cli(capsys):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(list(arguments))
        output, errors = capsys.readouterr()
        assert stop.value.code == status, errors
        return list(csv.reader(io.StringIO(output))), errors

    Path("tickets.csv").write_text(TICKETS)
    Path("faq.csv").write_text(FAQ)
    return run


JOIN = ("match", "tickets.csv", "faq.csv", "--right-columns", "topic,question")


def test_match_is_a_join(cli):
    (header, *rows), summary = cli(*JOIN, "--threshold", "0.2")
    assert header == ["id", "ticket", "score", "right_id", "topic", "question", "match_score"]
    assert [row[:6] for row in rows] == [
        ["007", "forgot my pin", "1", "a", "PIN", "How do I reset it?"],
        ["8", "", "2", "", "", ""],
        ["9", "card has not arrived", "3", "b", "card", "'=Where is it?"],
        ["10", "I like trains", "4", "", "", ""],
    ]
    assert [bool(row[6]) for row in rows] == [True, False, True, False]
    assert "Matched 2 of 4 rows by 'ticket'" in summary
    assert "No text in 1. No match for 1." in summary


def test_match_top_k_and_one_to_one(cli):
    assert [r[0] for r in cli(*JOIN, "--top-k", "2")[0][1:]] == [
        "007",
        "007",
        "8",
        "9",
        "9",
        "10",
        "10",
    ]
    assert [row[3] for row in cli(*JOIN, "--one-to-one")[0][1:]] == ["a", "", "b", ""]


def test_match_plain_lines_gets_a_header(cli):
    Path("a.txt").write_text("Green tea\n")
    assert cli("match", "a.txt", "a.txt")[0] == [
        ["text", "right_text", "score"],
        ["Green tea", "Green tea", "1.0"],
    ]


def test_match_two_sheets_and_parquet_types(cli):
    left = pd.DataFrame({"id": pd.array([1, None], "Int8"), "text": ["red car", "green tea"]})
    right = pd.DataFrame({"price": [2.5, 9000.0], "text": ["tea, green", "a red automobile"]})
    with pd.ExcelWriter("book.xlsx") as book:
        left.to_excel(book, sheet_name="ours", index=False)
        right.to_excel(book, sheet_name="theirs", index=False)
    cli("match", "book.xlsx", "book.xlsx", "--sheet", "ours", "--right-sheet", "2", "-o", "o.xlsx")
    assert pd.read_excel("o.xlsx")["price"].tolist() == [9000, 2.5]
    left.to_parquet("left.parquet")
    right.to_parquet("right.parquet")
    cli("match", "left.parquet", "right.parquet", "--top-k", "2", "-o", "o.parquet")
    joined = pd.read_parquet("o.parquet")
    assert (joined["id"].dtype, joined["price"].tolist()) == ("Int8", [9000, 2.5, 2.5, 9000])


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ((*JOIN, "--left-columns", "body"), 1, "--left-columns"),
        (("match", "tickets.csv", "faq.csv", "--right-columns", "9"), 1, "--right-columns"),
        ((*JOIN, "--one-to-one", "--top-k", "2"), 2, "leave --top-k out"),
        ((*JOIN, "--missing", "error"), 1, "tickets.csv, line 3"),
        ((*JOIN, "-o", "faq.csv"), 1, "overwrite"),
        (("match", "-", "-"), 2, "Only one"),
        (("dedupe", "faq.csv", "-o", "faq.csv"), 1, "overwrite"),
    ],
)
def test_refusals(cli, arguments, status, message):
    assert message in cli(*arguments, status=status)[1]


def test_a_shipped_model_by_its_own_name(cli):
    assert cli(*JOIN, "--model", "paraphrase-2")[0] == cli(*JOIN, "--model", "paraphrase")[0]


def test_dedupe(cli):
    table = "group,text\na,Light on\nb,\nc,Light off\nd,light on!\ne,\n"
    Path("t.csv").write_text(table)
    rows, summary = cli("dedupe", "t.csv")
    assert rows == [line.split(",") for line in table.splitlines() if line[0] != "d"]
    assert summary.startswith("Kept 4 of 5 rows, by 'text'. Duplicates: 1.")
    header, *rows = cli("dedupe", "t.csv", "--groups")[0]
    assert header == ["group", "text", "dedupe_group", "kept"]
    assert [row[2] + row[3][0] for row in rows] == ["1T", "2T", "3T", "1F", "4T"]
    assert len(cli("dedupe", "t.csv", "--text-columns", "group,text")[0]) == 6


def test_duplicates_against_a_file_with_other_columns(cli):
    Path("old.csv").write_text("key,subject,body\nx,I forgot my pin,Please help me\n")
    options = "--text-column", "ticket", "--against-column", "subject", "--missing", "keep"
    arguments = "duplicates", "tickets.csv", "--against", "old.csv", *options
    (header, row), summary = cli(*arguments, "--all-columns")
    assert header == ["line1", "line2", "score", "text1", "text2", "id1", "score1", "key2", "body2"]
    assert row[5:] == ["007", "1", "x", "Please help me"]
    assert cli(*arguments)[0] == [header[:5], row[:5]]
    assert summary.startswith("1 of 4 texts have a match of 0.8")


@pytest.mark.parametrize("length", [2, 8])
def test_a_chained_group_gets_a_warning(cli, length):
    line = "dog river bank tea printer lamp salt horse glass piano cloud rope milk"
    words = line.split()
    Path("t.txt").write_text("\n".join(" ".join(words[n : n + 6]) for n in range(length)))
    rows, errors = cli("duplicates", "t.txt", "--groups", "--threshold", "0.75")
    assert [row[0] for row in rows[1:]] == ["1"] * length
    assert ("have chained" in errors and "Use textsim dedupe" in errors) == (length > 2)
