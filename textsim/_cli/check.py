"""textsim check"""

import ast
import heapq
import json
import re
import sys
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from textsim._base.display import html_text, printable
from textsim._base.files import atomic_write
from textsim._base.limits import MAX_TEXT_CHARACTERS
from textsim._base.progress import progress_bar
from textsim._cli import options
from textsim._cli.inputs import check_output, new_names, open_model

if TYPE_CHECKING:
    from textsim._answers.results import CheckedAnswer
    from textsim._tables import Table

# An earlier name wins. The first few are those of ragas and deepeval.
_NAMES = {
    "source": "retrievedcontexts retrievalcontext contexts context source sources passages "
    "documents document doc article evidence",
    "answer": "response actualoutput answer generatedanswer output summary completion claim",
    "question": "userinput input question query prompt",
}
_ROWS_AT_ONCE, _MOST_REPORTED, _LONGEST_CELL, _GATE_STATUS = 32, 1000, 30_000, 3
_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_PAGE = """<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Checked answers</title>
<body style="font:15px/1.4 system-ui,sans-serif;max-width:75em;margin:2em auto;padding:0 1em">
<h1>{name}</h1><p>{summary}</p><p>{shown} Each claim stands beside its evidence.</p>{answers}
</body></html>
"""


@click.command()
@click.argument("file")
@options.table_output
@click.option("--source-column", metavar="NAME", help="The sources' column, by name or number.")
@click.option("--answer-column", metavar="NAME", help="The answers' column, by name or number.")
@options.threshold("0.5")
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 1),
    metavar="SHARE",
    help=f"Exit with status {_GATE_STATUS} if a smaller share of the answers pass.",
)
@click.option("--report", metavar="FILE", help="Also write an HTML page, worst answers first.")
@click.option("--why", is_flag=True, help="Add the reasons, in words. It takes longer.")
@click.option("--model", "model_name", metavar="MODEL", help="Judge by a saved entailment model.")
@options.jobs
@options.reading
def check(
    file: str,
    output: str,
    output_format: str | None,
    source_column: str | None,
    answer_column: str | None,
    threshold: float | None,
    fail_under: float | None,
    report: str | None,
    why: bool,
    model_name: str | None,
    jobs: int | None,
    **reading: Any,
) -> None:
    """Copy a table of answers and their sources, adding a score, a verdict and failing claims.

    The sources' column is the first of these that holds anything: retrieved_contexts,
    retrieval_context, contexts, context, source, sources, passages, documents, document, doc,
    article, evidence. The answers' column: response, actual_output, answer, generated_answer,
    output, summary, completion, claim. A question (user_input, input, question, query, prompt)
    only heads its answer in the report.

    A source may be a text, sentences joined by |, or a list of passages or a record as JSON,
    Python or NumPy writes it. FILE may be - for standard input.

    \b
    Examples:
      textsim check answers.jsonl -o checked.xlsx --report report.html
      textsim check answers.csv -o checked.csv --fail-under 0.8
    """
    from textsim._answers.checking import THRESHOLD, checked
    from textsim._tables import open_table, open_writer

    check_output(output, file, model_name)
    check_output(report, file, model_name)
    if report and (report == "-" or Path(report).resolve() == Path(output).resolve()):
        raise click.UsageError("--report needs a file of its own.")
    model = open_model(model_name, jobs=jobs) if model_name else None
    threshold = THRESHOLD if threshold is None else threshold
    verdicts, worst = Counter[str](), list[tuple[float, int, str]]()
    # A column that is found by its name has a header, however little the row looks like one.
    if reading["header"] is None and None in (source_column, answer_column):
        reading["header"] = True
    with open_table(file, chosen=[source_column, answer_column], **reading) as table:
        source, answer = (
            _column(table, "source", source_column),
            _column(table, "answer", answer_column),
        )
        if source == answer:
            raise table.file.error("the sources and the answers are one column. Choose two.")
        question = _named(table, "question")
        added = new_names(["score", "verdict", "failing_claims"], table.columns, "checked_")
        with (
            open_writer(output, added, format=output_format, copying=table) as writer,
            progress_bar("Checking", total=None, unit="answer") as bar,
        ):
            while rows := list(islice(table, _ROWS_AT_ONCE)):
                places = [f"{table.file.unit} {row.line}" for row in rows]
                asked = [
                    (
                        _source(row.cells[source]),
                        _text(row.cells[answer]) or None,
                        f"The source in {place}",
                        f"The answer in {place}",
                    )
                    for row, place in zip(rows, places, strict=True)
                ]
                results = checked(asked, model, threshold, why, jobs, bar)
                for row, place, result in zip(rows, places, results, strict=True):
                    writer.copy(row.line, row.cells, _cells(result))
                    verdicts[result.verdict] += 1
                    if report:
                        title = "" if question is None else f": {_text(row.cells[question])}"
                        worst.append(
                            (result.score, row.line, _section(place.title() + title, result))
                        )
                worst = heapq.nsmallest(_MOST_REPORTED, worst)
    n_passed, total = verdicts["supported"] + verdicts["no claim"], verdicts.total()
    share = n_passed / (total or 1)
    counts = ", ".join(f"{n:,} {verdict}" for verdict, n in sorted(verdicts.items()))
    summary = f"{n_passed:,} of {total:,} answers pass ({share:.1%}){': ' * bool(total)}{counts}."
    read = f"Checked {table.columns[answer]!r:.80} against {table.columns[source]!r:.80}."
    click.echo(f"{read} {summary}", err=True)
    if report:
        page = _PAGE.format(
            name=html_text(Path(table.file.name).name),
            summary=f"{summary} An answer passes from a score of {threshold}.",
            shown=f"These are the worst {len(worst):,}."
            if len(worst) < total
            else "The worst come first.",
            answers="".join(section for *_, section in worst),
        )
        with atomic_write(Path(report).expanduser()) as stream:
            stream.write(page.encode())
    if fail_under is not None and share < fail_under:
        click.echo(f"Failed: fewer than {100 * fail_under:g}% pass.", err=True)
        sys.exit(_GATE_STATUS)


def _named(table: "Table", role: str) -> int | None:
    """Take the likeliest name. deepeval also writes the columns that it left empty."""
    from textsim._tables.columns import find_named

    found = (find_named(table, [name], (), f"{role}_column") for name in _NAMES[role].split())
    named = [index for index in found if index is not None]
    filled = (
        n for n in named if any(_text(row.cells[n]) not in ("", "[]") for row in table.sample)
    )
    return next(filled, named[0] if named else None)


def _column(table: "Table", role: str, chosen: str | None) -> int:
    from textsim._tables import listed
    from textsim._tables.columns import column_index

    index = _named(table, role) if chosen is None else column_index(table, chosen, f"{role}_column")
    if index is None:
        raise table.file.error(
            f"cannot tell which column holds the {role}s. The columns are "
            f"{listed(table.columns)}; choose one with --{role}-column."
        )
    return index


def _text(cell: Any) -> str:
    from textsim._tables.cells import as_text, unguard_formula

    return unguard_formula(as_text(cell)).strip()


def _source(cell: Any) -> Any:
    """Read a cell that holds a list or a record, as JSON, Python, NumPy or deepeval writes it."""
    text = _text(cell)
    if isinstance(cell, list | dict) or len(text) > 2 * MAX_TEXT_CHARACTERS:
        return cell
    with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        with suppress(ValueError):
            if isinstance(parsed := json.loads(text), list | dict):
                return parsed
        # NumPy leaves out the commas, so Python would join the strings.
        if re.fullmatch(rf"\[\s*(?:(?:{_STRING})[,\s]*+)*+\]", text):
            return [ast.literal_eval(own) for own in re.findall(_STRING, text)]
        if text.startswith(("{", "[{")):
            return ast.literal_eval(text)
    return re.sub(r"(?<=[a-z\d][.!?])\|(?=\w)", "\n\n", text)


def _cells(result: "CheckedAnswer") -> list[Any]:
    if result.error:
        return [None, result.verdict, result.error]
    lines = [
        printable(own.text, _LONGEST_CELL) + f" ({'; '.join(own.reasons)})" * bool(own.reasons)
        for own in result.failing
    ]
    return [round(result.score, 4), result.verdict, "\n".join(lines)[:_LONGEST_CELL]]


def _section(title: str, result: "CheckedAnswer") -> str:
    from textsim._answers.results import html_answer

    heading = f'<h2 style="font-size:1.1em;margin:2em 0 0">{html_text(title)}</h2>'
    return heading + html_answer(result)
