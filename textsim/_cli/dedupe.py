"""textsim dedupe"""

from collections import Counter
from typing import Any

import click

import textsim
from textsim._cli import options
from textsim._cli.inputs import check_output, new_names, open_model


@click.command()
@click.argument("file")
@options.joined_columns(
    "--text-columns", "--text-column", whose="The", default="compare every column"
)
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

    A row goes only if it agrees with a kept row in every column, a running row number aside, or
    in the columns that you name. Opposites, and texts that differ in a number, a date or a code,
    stay apart. FILE is a table, a file of one text a line, or - for standard input.

    \b
    Examples:
      textsim dedupe tickets.csv -o unique.csv
      textsim dedupe products.xlsx --text-columns brand,name --groups -o grouped.xlsx
    """
    from textsim._cli.agreement import Fields
    from textsim._tables import listed, open_texts, open_writer

    check_output(output, file, model_name)
    model = open_model(model_name) if model_name else None

    def leaders_of(texts: list[str]) -> list[int]:
        result = textsim.deduplicate(
            texts, threshold=threshold, model=model, pos_label=pos_label, n_jobs=jobs, progress=True
        )
        found = {member: group[0] for group in result.groups for member in group}
        return [found.get(n, n) for n in range(len(texts))]

    with open_texts(
        file, columns=text_columns, option_name="text_columns", every=True, **reading
    ) as texts:
        names = texts.table.columns
        added = new_names(["group", "kept"] * groups, names, "dedupe_")
        with open_writer(output, added, format=output_format, copying=texts.table) as writer:
            rows = list(texts)
            if text_columns:
                leaders, compared = leaders_of([row.text for row in rows]), texts.names
            else:
                fields = Fields(texts.table, [row.cells for row in rows])
                leaders = fields.leaders(leaders_of)
                ways = (fields.worded, "the meaning of"), (fields.exact, "equal")
                compared = " and ".join(
                    f"{way} {listed(names[n] for n in columns)}" for columns, way in ways if columns
                )
            sizes = Counter(leaders)
            numbers = {kept: number for number, kept in enumerate(sorted(sizes), start=1)}
            for n, (row, leader) in enumerate(zip(rows, leaders, strict=True)):
                if groups or n == leader:
                    writer.copy(row.line, row.cells, [numbers[leader], n == leader] * groups)
    summary = f"Kept {len(sizes):,} of {len(rows):,} rows, by {compared or 'their numbers'}."
    if len(sizes) < len(rows):
        summary += (
            f" Duplicates: {len(rows) - len(sizes):,}. Groups: "
            f"{sum(size > 1 for size in sizes.values()):,}, of up to {max(sizes.values()):,} rows"
            f"{'' if groups else '; --groups shows them'}."
        )
    if not text_columns and fields.exact:
        summary += " To compare fewer columns, by meaning, name them with --text-columns."
    click.echo(summary, err=True)
