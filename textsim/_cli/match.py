"""textsim match"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

import textsim
from textsim._cli import options
from textsim._cli.inputs import check_output, new_names, open_model

_BANDS = (0.8, 0.6, 0.4, 0.0)


@click.command()
@click.argument("left")
@click.argument("right")
@options.joined_columns("--left-columns", "--left-column", whose="LEFT's")
@options.joined_columns("--right-columns", "--right-column", whose="RIGHT's")
@options.top_k(1)
@options.threshold("none")
@click.option("--one-to-one", is_flag=True, help="Use each row of RIGHT at most once.")
@options.scoring_model
@options.table_output
@options.pos_label
@options.jobs
@options.missing_kept
@options.reading
@click.option("--right-sheet", metavar="NAME", help="RIGHT's sheet, if it is not LEFT's.")
def match(
    left: str,
    right: str,
    left_columns: list[str],
    right_columns: list[str],
    top_k: int,
    threshold: float | None,
    one_to_one: bool,
    model_name: str | None,
    output: str,
    output_format: str | None,
    pos_label: str | None,
    jobs: int | None,
    right_sheet: str | None,
    **reading: Any,
) -> None:
    """Join each row of LEFT to the row of RIGHT that is closest in meaning.

    Every row of LEFT comes out, with the columns of its match and the score, or with blanks.
    Each file is a table, or has one text a line; one may be - for standard input.

    \b
    Examples:
      textsim match questions.csv faq.csv --threshold 0.4 -o routed.xlsx
      textsim match ours.csv theirs.csv --left-columns brand,name --one-to-one
    """
    from textsim._tables import open_texts, open_writer

    if one_to_one and top_k > 1:
        raise click.UsageError("--one-to-one gives each row one match; leave --top-k out.")
    if left == right == "-":
        raise click.UsageError("Only one of LEFT and RIGHT can be standard input.")
    check_output(output, left, right, model_name)
    model = open_model(model_name) if model_name else None
    reading["every"] = True
    of_right: dict[str, Any] = reading | {"sheet": right_sheet or reading["sheet"]}
    with (
        open_texts(left, columns=left_columns, option_name="left_columns", **reading) as lefts,
        open_texts(right, columns=right_columns, option_name="right_columns", **of_right) as rights,
    ):
        added = new_names(rights.table.columns, lefts.table.columns, "right_")
        added += new_names(["score"], [*lefts.table.columns, *added], "match_")
        copied = replace(lefts.table, has_header=True)
        with open_writer(output, added, format=output_format, copying=copied) as writer:
            ours, theirs = list(lefts), list(rights)
            rows = textsim.match(
                [row.text for row in ours],
                [row.text for row in theirs],
                top_k=top_k,
                threshold=threshold,
                one_to_one=one_to_one,
                model=model,
                pos_label=pos_label,
                n_jobs=jobs,
                progress=True,
            )
            found: dict[int, list[list[Any]]] = {}
            for i, j, score in rows:
                found.setdefault(i, []).append([*theirs[j].cells, round(score, 6)])
            for i, row in enumerate(ours):
                for cells in found.get(i, [[None] * len(added)]):
                    writer.copy(row.line, row.cells, cells)
    n_blank = sum(not row.text for row in ours)
    click.echo(
        f"Matched {len(found):,} of {len(ours):,} rows by {lefts.names} to "
        f"{len({row.j for row in rows}):,} of {len(theirs):,} by {rights.names}."
        + (f" No text in {n_blank:,}." if n_blank else "")
        + (f" No match for {n:,}." if (n := len(ours) - len(found) - n_blank) else "")
        + _bands([matches[0][-1] for matches in found.values()]),
        err=True,
    )


def _bands(scores: Sequence[float]) -> str:
    """Count the best scores in bands, from which to choose a threshold."""
    counts = dict.fromkeys(_BANDS, 0)
    for score in scores:
        counts[next(floor for floor in _BANDS if score >= floor)] += 1
    parts = [
        f"{count:,} " + (f"from {floor}" if floor else f"under {_BANDS[-2]}")
        for floor, count in counts.items()
        if count
    ]
    return f"\nBest scores: {', '.join(parts)}." if parts else ""
