"""textsim duplicates"""

from typing import Any

import click

import textsim
from textsim._cli import options
from textsim._cli.inputs import check_output, new_names, open_model


@click.command()
@click.argument("file")
@click.option("--against", metavar="FILE", help="Search this file for the texts of FILE.")
@options.top_k(5)
@options.threshold("0.8, or 0.5 with a model")
@click.option("--metric", default="meaning", metavar="NAME", help="The score. Default: meaning.")
@options.scoring_model
@click.option("--groups", is_flag=True, help="List groups of duplicates, not pairs.")
@options.table_output
@options.pos_label
@options.jobs
@click.option("--text-column", metavar="NAME", help="The text column, by name or number.")
@click.option("--against-column", metavar="NAME", help="The same for --against, if it differs.")
@click.option(
    "--all-columns", is_flag=True, help="Also copy each row's other cells, such as its id."
)
@options.missing
@options.reading
def duplicates(
    file: str,
    against: str | None,
    top_k: int,
    threshold: float | None,
    metric: str,
    model_name: str | None,
    groups: bool,
    output: str,
    output_format: str | None,
    pos_label: str | None,
    jobs: int | None,
    text_column: str | None,
    against_column: str | None,
    all_columns: bool,
    **reading: Any,
) -> None:
    """List the pairs of texts that say nearly the same, best first.

    FILE is a table, a file of one text a line, or - for standard input. To clean a table use
    dedupe, and to route or link its rows use match.

    \b
    Examples:
      textsim duplicates tickets.csv --all-columns -o pairs.xlsx
      textsim duplicates new.txt --against old.txt --threshold 0.6
    """
    from textsim._tables import open_writer

    if groups and against:
        raise click.UsageError("--groups works within one file; leave --against out.")
    check_output(output, file, against, model_name)
    model = open_model(model_name) if model_name else None
    if threshold is None:
        threshold = 0.5 if model else 0.8
    names, rows = other_names, others = _read(
        file, text_column, "text_column", all_columns, reading
    )
    if against:
        column = against_column or text_column
        other_names, others = _read(against, column, "against_column", all_columns, reading)
    columns = ["group", "line", "text"] if groups else ["line1", "line2", "score", "text1", "text2"]
    if not groups:
        names = [f"{name}1" for name in names] + [f"{name}2" for name in other_names]
    columns += new_names(names, columns, "file_")
    texts = [row.text for row in rows]
    with open_writer(output, columns, format=output_format) as writer:
        pairs = textsim.find_duplicates(
            texts,
            against=[row.text for row in others] if against else None,
            top_k=top_k,
            threshold=threshold,
            metric=metric,
            model=model,
            pos_label=pos_label,
            n_jobs=jobs,
            progress=True,
        )
        if groups:
            found = textsim.group_duplicates(pairs)
            for number, group in enumerate(found, start=1):
                writer.write_all([number, rows[i].line, texts[i], *rows[i].cells] for i in group)
            n_listed, listed = sum(map(len, found)), "are in groups that match by"
        else:
            for a, b, score in ((rows[i], others[j], round(score, 6)) for i, j, score in pairs):
                writer.write([a.line, b.line, score, a.text, b.text, *a.cells, *b.cells])
            n_listed = len({n for pair in pairs for n in pair[: 1 if against else 2]})
            listed = "have a match of"
    click.echo(
        f"{n_listed:,} of {len(rows):,} texts {listed} {threshold} or more, and only those "
        f"are listed. textsim {'match' if against else 'dedupe --groups'} lists every row.",
        err=True,
    )


def _read(
    file: str, column: str | None, option_name: str, all_columns: bool, reading: dict[str, Any]
) -> tuple[list[str], list[Any]]:
    """Return the names of the columns to copy, and the rows with only those cells."""
    from textsim._tables import open_texts

    chosen = [] if column is None else [column]
    with open_texts(file, columns=chosen, option_name=option_name, **reading) as texts:
        names = texts.table.columns
        kept = [n for n in range(len(names)) if all_columns and n not in texts.text_indices]
        rows = [row._replace(cells=[row.cells[n] for n in kept]) for row in texts]
    return [names[n] for n in kept], rows
