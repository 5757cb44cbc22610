"""textsim duplicates"""

from typing import Any

import click

import textsim
from textsim._cli import options
from textsim._cli.inputs import check_output, new_names, open_model

_PASSED_ON = ("encoder", "metric", "one_to_one", "pos_label", "threshold", "top_k")


@click.command()
@click.argument("file")
@options.value("--against", "FILE", "Search this file for the texts of FILE.")
@options.top_k(5)
@options.threshold("0.8, or 0.5 with a model")
@options.value("--metric", "NAME", "The score.", "meaning")
@options.scoring_model
@options.flag("--groups", "List groups of duplicates, not pairs.")
@options.table_output
@options.pos_label
@options.jobs
@options.value("--text-column", "NAME", "The text column, by name or number.")
@options.value("--against-column", "NAME", "The same for --against, if it differs.")
@options.flag("--all-columns", "Also copy each row's other cells, such as its id.")
@options.missing
@options.reading
def duplicates(file: str, against: str | None, groups: bool, output: str, **given: Any) -> None:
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
    search, output_format = take_search(given, output, file, against), given.pop("output_format")
    if search["threshold"] is None:
        search["threshold"] = 0.5 if search["model"] else 0.8
    column, other_column = given.pop("text_column"), given.pop("against_column")
    names, rows = other_names, others = _read(file, column, "text_column", **given)
    if against:
        other_names, others = _read(against, other_column or column, "against_column", **given)
        search["against"] = [row.text for row in others]
    columns = ["group", "line", "text"] if groups else ["line1", "line2", "score", "text1", "text2"]
    if not groups:
        names = [f"{name}1" for name in names] + [f"{name}2" for name in other_names]
    columns += new_names(names, columns, "file_")
    texts = [row.text for row in rows]
    with open_writer(output, columns, format=output_format) as writer:
        pairs = textsim.find_duplicates(texts, **search)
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
    options.note(
        f"{n_listed:,} of {len(rows):,} texts {listed} {search['threshold']} or more, and only "
        f"those are listed. textsim {'match' if against else 'dedupe --groups'} lists every row."
    )


def take_search(given: dict[str, Any], output: str, *inputs: str | None) -> dict[str, Any]:
    """Check the output, and take the search's keywords out of a command's options."""
    check_output(output, *inputs, name := given.pop("model_name"))
    own = {"model": open_model(name) if name else None, "n_jobs": given.pop("jobs")}
    return own | {key: given.pop(key) for key in _PASSED_ON if key in given} | {"progress": True}


def _read(file: str, column: str | None, option: str, all_columns: bool, **reading: Any) -> Any:
    """Return the names of the columns to copy, and the rows with only those cells."""
    from textsim._tables import open_texts

    chosen = [] if column is None else [column]
    with open_texts(file, columns=chosen, option_name=option, **reading) as texts:
        names = texts.table.columns
        kept = [n for n in range(len(names)) if all_columns and n not in texts.text_indices]
        rows = [row._replace(cells=[row.cells[n] for n in kept]) for row in texts]
    return [names[n] for n in kept], rows
