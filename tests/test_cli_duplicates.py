"""textsim duplicates."""

import csv
import io
from pathlib import Path

import pytest

from textsim._cli import main


@pytest.fixture
def duplicates(capsys):
    def run(lines, *options):
        Path("texts.txt").write_text("\n".join(lines))
        with pytest.raises(SystemExit) as stop:
            main(["duplicates", "texts.txt", *options])
        output, errors = capsys.readouterr()
        assert stop.value.code == 0, errors
        return list(csv.reader(io.StringIO(output)))[1:], errors

    return run


def test_opposites_are_no_duplicates_by_default(duplicates):
    lines = ["Turn the light on", "Turn the light off", "", "turn the lights on!"]
    assert [row[:2] for row in duplicates(lines)[0]] == [["1", "4"]]
    assert len(duplicates(lines, "--metric", "hybrid")[0]) == 3


def test_groups_by_a_model(duplicates):
    lines = ["The car stopped", "Green tea", "", "An automobile stopped"]
    rows, _ = duplicates(lines, "--groups", "--model", "paraphrase")
    assert rows == [["1", "1", lines[0]], ["1", "4", lines[3]]]


def test_groups_do_not_chain(duplicates):
    line = "dog river bank tea printer lamp salt horse glass piano cloud rope milk"
    lines = [" ".join(line.split()[n : n + 6]) for n in range(8)]
    options = "--groups", "--metric", "lexical", "--threshold", "0.75"
    rows, summary = duplicates(lines, *options)
    for group in {row[0] for row in rows}:
        numbers = [int(row[1]) for row in rows if row[0] == group]
        assert numbers[-1] - numbers[0] in (1, 2)
    assert summary.startswith(f"{len(rows)} of 8 texts are in groups")
    assert len(rows) >= 6
