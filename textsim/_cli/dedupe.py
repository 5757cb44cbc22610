"""textsim dedupe"""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import textsim
from textsim._cli import options
from textsim._cli.duplicates import take_search
from textsim._cli.inputs import check_output, new_names, records_of

if TYPE_CHECKING:
    from textsim._tables import Table


@click.command()
@click.argument("file")
@options.joined_columns("--text-columns", "--text-column", whose="The", default="every column")
@options.threshold("0.8, or 0.5 with a model")
@options.flag("--groups", "Keep every row, and add the columns group and kept.")
@options.value("--review", "FILE", "List the doubtful pairs and the merges, with why.")
@options.value("--decisions", "FILE", "Apply each yes and no in a file of --review.")
@options.scoring_model
@options.encoder
@options.table_output
@options.pos_label
@options.jobs
@options.missing_kept
@options.reading
def dedupe(file: str, groups: bool, review: str, decisions: str, output: str, **given: Any) -> None:
    """Copy a table without the rows that are shown to be the same as an earlier one.

    Rows are compared field by field: in every column but a running row number, or in those that
    you name. A kept row's blanks are filled from its duplicates. Close rows that differ are all
    kept, for review. FILE is a table, a file of one text a line, or - for standard input.

    \b
    Examples:
      textsim dedupe customers.csv -o unique.csv --review pairs.xlsx
      textsim dedupe customers.csv -o unique.csv --decisions pairs.xlsx
      textsim dedupe products.xlsx --text-columns brand,name --groups -o grouped.xlsx
    """
    from textsim._cli.review import Review, check_undecided
    from textsim._search.deduplication import Contradiction
    from textsim._tables import listed, open_texts, open_writer

    if review:
        if Path(review).expanduser().resolve() == Path(output).expanduser().resolve():
            raise click.UsageError("--review and --output need two different files.")
        check_undecided(review)
        check_output(review, file, given["model_name"], decisions)
    search = take_search(given, output, file, decisions)
    chosen, kind = given.pop("text_columns"), given.pop("output_format")
    with open_texts(file, columns=chosen, option_name="text_columns", every=True, **given) as texts:
        table, rows = texts.table, list(texts)
        compared = list(texts.text_indices) if chosen else _uncounted(table, rows)
        records = records_of(table, rows, compared)
        decided = Review(table, rows).read(decisions) if decisions else {}
        try:
            result = textsim.deduplicate(records, decisions=decided, **search)
        except Contradiction as error:
            raise Contradiction(*(rows[n].line for n in error.args)) from None
        if review:
            Review(table, rows).write(review, result, decided)
        if groups:
            added = new_names(["group", "kept"], table.columns, "dedupe_")
            numbers = {kept: number for number, kept in enumerate(result.kept, start=1)}
            heads = {member: group[0] for group in result.groups for member in group}
            with open_writer(output, added, format=kind, copying=table) as writer:
                for n, row in enumerate(rows):
                    writer.copy(row.line, row.cells, [numbers[heads.get(n, n)], n in numbers])
        else:
            _write_kept(table, rows, compared, result, output, kind)
    summary = f"Kept {len(result.kept):,} of {len(rows):,} rows, by {listed(records.fields)}."
    if result.groups:
        summary += (
            f" Duplicates: {len(result.merged):,}. Groups: {len(result.groups):,}, of up to "
            f"{len(result.groups[0]):,} rows{'' if groups else '; --groups shows them'}."
        )
    if decisions:
        summary += f" Decisions: {sum(decided.values()):,} yes of {len(decided):,}."
    if result.review:
        where = f"in {review}" if review else "--review FILE lists them"
        summary += f" Pairs to review: {len(result.review):,}; {where}."
    if not (chosen or result.groups) and len(compared) > 1:
        summary += " To compare fewer columns, name them with --text-columns."
    click.echo(summary, err=True)


def _uncounted(table: "Table", rows: Sequence[Any]) -> list[int]:
    from textsim._search.rows import counts
    from textsim._tables.cells import stripped

    # Without a header, only a first column that starts at 0 or 1 numbers the rows.
    names = table.columns if table.has_header else ["first id", *table.columns[1:]]
    cells = ([stripped(row.cells[n]) for row in rows] for n in range(len(names)))
    return [n for n, own in enumerate(cells) if not counts(names[n], own)] or [0]


def _write_kept(
    table: "Table", rows: Sequence[Any], compared: list[int], result: Any, output: str, kind: str
) -> None:
    """Give each kept row its group's fullest cells, and any that a person's yes would lose."""
    from textsim._search.sameness import fullest, is_within
    from textsim._tables import open_writer
    from textsim._tables.cells import stripped
    from textsim._tables.parquet import with_cells_moved

    decided = {link.j for link in result.merged if link.reasons == ("decided",)}
    sources, others = {}, {}
    for group in result.groups if len(table.columns) > 1 else ():
        lost = []
        for n, name in enumerate(table.columns):
            cells = [stripped(rows[member].cells[n]) for member in group]
            is_field = n in compared and len(compared) > 1
            best = fullest(cells if is_field else ["filled" * bool(cell) for cell in cells])
            if best:
                sources[group[0], n] = group[best]
            if is_field and not decided.isdisjoint(group):
                lost += [f"{name}: {cell}" for cell in cells if not is_within(cell, cells[best])]
        if lost:
            others[group[0]] = "; ".join(dict.fromkeys(lost))
    moves = {(rows[row].line, n): rows[source].line for (row, n), source in sources.items()}
    added = new_names(["other_values"] * bool(others), table.columns, "dedupe_")
    copied = with_cells_moved(table, moves) if moves and table.parquet_file else table
    with open_writer(output, added, format=kind, copying=copied) as writer:
        for kept in result.kept:
            cells = [rows[sources.get((kept, n), kept)].cells[n] for n in range(len(table.columns))]
            writer.copy(rows[kept].line, cells, [others.get(kept)] * bool(others))
