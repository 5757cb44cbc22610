import csv
import json
from pathlib import Path

import numpy as np
import pytest

from textsim._answers.weighing import answer_score
from textsim._cli import main
from textsim._tables import open_writer

PASSAGES = ["The shop opens at nine.", "Anna's bakery is shut."]
ANSWERS = ["Anna’s bakery is shut [2].", "Sure! The shop opens at ten <a>.", "I don't know."]
VERDICTS = ["supported", "contradicted", "no claim"]


@pytest.fixture
def check(capsys):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(["check", *arguments, "--format", "csv"])
        output, errors = capsys.readouterr()
        assert stop.value.code == status, errors
        return list(csv.DictReader(output.splitlines(keepends=True))), errors

    return run


def write(name, columns, rows):
    with open_writer(name, columns) as writer:
        writer.write_all(rows)
    return name


@pytest.mark.parametrize(
    ("name", "columns", "contexts"),
    [
        ("a.jsonl", ["user_input", "retrieved_contexts", "response"], PASSAGES),
        ("a.xlsx", ["question", "contexts", "answer"], json.dumps(PASSAGES)),
        ("a.csv", ["question", "contexts", "answer"], str(PASSAGES)),
        ("a.csv", ["question", "Contexts", "Answer"], str(np.array(PASSAGES))),
        ("a.csv", ["input", "retrieval_context", "actual_output"], "|".join(PASSAGES)),
        ("a.csv", ["retrieval_context", "context", "actual_output"], " ".join(PASSAGES)),
    ],
)
def test_the_usual_files(check, name, columns, contexts):
    rows, summary = check(write(name, columns, [["", contexts, answer] for answer in ANSWERS]))
    assert [row["verdict"] for row in rows] == VERDICTS
    assert [row["failing_claims"] for row in rows] == ["", ANSWERS[1][6:], ""]
    assert list(rows[0]) == [*columns, "score", "verdict", "failing_claims"]
    # Only an exact copy scores so well, so the passages were told apart.
    assert float(rows[0]["score"]) == round(answer_score([1]), 4)
    assert "2 of 3 answers pass" in summary


def test_the_gate_and_the_report(check):
    name = write("a.jsonl", ["query", "context", "answer"], [["<q>", PASSAGES, a] for a in ANSWERS])
    check(name, "--fail-under", "0.6")
    check(name, "--fail-under", "0.9", "--threshold", "0")
    rows, _ = check(name, "--fail-under", "0.7", "--report", "a.html", "--why", status=3)
    assert "nine, ten" in rows[1]["failing_claims"]
    page = Path("a.html").read_text(encoding="utf-8")
    assert page.index("Line 2: &lt;q&gt;") < page.index("Line 1") < page.index("Line 3")
    assert ("<a>" in page, "&lt;a&gt;" in page, PASSAGES[0] in page) == (False, True, True)


def test_a_bad_row_is_named_and_fails_the_gate(check):
    rows = [["It is. " * 30_000, "It is."], [PASSAGES[0], ""], [PASSAGES[0]] * 2]
    rows, errors = check(
        write("a.csv", ["source", "answer"], rows), "--fail-under", "0.5", "-o", "b.csv", status=3
    )
    assert "The source in line 2 has 209,999 characters" in errors
    assert "The answer in line 3 is" in errors
    assert "1 of 3 answers pass" in errors
    assert Path("b.csv").read_text(encoding="utf-8").count("not checked") == 2


def test_a_header_is_found_above_short_cells(check):
    rows = [["Why?", "Shut.", "Shut."], ["Hours", "Open.", "Open."]]
    rows, _ = check(write("a.csv", ["input", "retrieval_context", "actual_output"], rows))
    assert [row["verdict"] for row in rows] == ["supported"] * 2


def test_columns_by_choice(check):
    name = write("a.csv", ["page", "bot", "score"], [[PASSAGES[0], PASSAGES[0], 1]])
    assert "choose one with --source-column" in check(name, status=1)[1]
    (row,), _ = check(name, "--source-column", "page", "--answer-column", "2")
    assert (row["score"], float(row["checked_score"]) > 0.9) == ("1", True)
    assert "would overwrite the input" in check(name, "--report", name, status=1)[1]
