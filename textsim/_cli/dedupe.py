"""textsim dedupe"""

from typing import Any

import click

import textsim
from textsim._cli import options
from textsim._cli.inputs import check_output, new_names, open_model


@click.command()
@click.argument("file")
@options.joined_columns("--text-columns", "--text-column", whose="The")
@options.threshold("0.8, or 0.5 with a model")
@click.option("--groups", is_flag=True, help="Keep every row, and add the columns group and kept.")
@options.scoring_model
@options.table_output
@options.pos_label
@options.jobs
@options.missing_kept
@options.reading
def dedupe(
    file: str,
    text_columns: list[str],
    threshold: float | None,
    groups: bool,
    model_name: str | None,
    output: str,
    output_format: str | None,
    pos_label: str | None,
    jobs: int | None,
    **reading: Any,
) -> None:
    """Copy a table without the rows that say the same as an earlier one.

    Opposites, and texts that differ in a number, a date or a code, stay apart. Rows with no text
    are kept. FILE is a table, a file of one text a line, or - for standard input.

    \b
    Examples:
      textsim dedupe tickets.csv -o unique.csv
      textsim dedupe products.xlsx --text-columns brand,name --groups -o grouped.xlsx
    """
    from textsim._tables import open_texts, open_writer

    check_output(output, file, model_name)
    model = open_model(model_name) if model_name else None
    with open_texts(file, columns=text_columns, option_name="text_columns", **reading) as texts:
        added = new_names(["group", "kept"] * groups, texts.table.columns, "dedupe_")
        with open_writer(output, added, format=output_format, copying=texts.table) as writer:
            rows = list(texts)
            result = textsim.deduplicate(
                [row.text for row in rows],
                threshold=threshold,
                model=model,
                pos_label=pos_label,
                n_jobs=jobs,
                progress=True,
            )
            numbers = {kept: number for number, kept in enumerate(result.kept, start=1)}
            leaders = {member: group[0] for group in result.groups for member in group}
            for n, row in enumerate(rows):
                if groups:
                    writer.copy(row.line, row.cells, [numbers[leaders.get(n, n)], n in numbers])
                elif n in numbers:
                    writer.copy(row.line, row.cells, [])
    summary = f"Kept {len(numbers):,} of {len(rows):,} rows, by {texts.names}."
    if result.groups:
        summary += (
            f" Duplicates: {len(rows) - len(numbers):,}. Groups: {len(result.groups):,}, of up to "
            f"{len(result.groups[0]):,} rows{'' if groups else '; --groups shows them'}."
        )
    click.echo(summary, err=True)
