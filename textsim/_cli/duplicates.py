"""textsim duplicates"""

from typing import Any

import click

import textsim
from textsim._cli import options
from textsim._cli.inputs import check_output, open_model


@click.command()
@click.argument("file")
@click.option("--against", metavar="FILE", help="Search this file for the texts of FILE.")
@click.option(
    "--top-k",
    type=click.IntRange(min=1),
    default=5,
    metavar="N",
    help="Matches for each text. Default: 5.",
)
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1),
    metavar="SCORE",
    help="The least score. Default: 0.8, or 0.5 with a model.",
)
@click.option(
    "--metric", default="hybrid", metavar="NAME", help="The word metric. Default: hybrid."
)
@click.option(
    "--model",
    "model_name",
    metavar="MODEL",
    help="Score by a saved model, or by paraphrase, the shipped one.",
)
@click.option("--groups", is_flag=True, help="List groups of duplicates, not pairs.")
@options.table_output
@options.pos_label
@options.jobs
@click.option("--text-column", metavar="NAME", help="The text column, by name or number.")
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
    **reading: Any,
) -> None:
    """Find the texts of a file that say nearly the same, best first.

    FILE is a table, a file of one text a line, or - for standard input.

    \b
    Examples:
      textsim duplicates tickets.csv --groups -o groups.xlsx
      textsim duplicates new.txt --against faq.txt --model paraphrase
    """
    from textsim._tables import open_texts, open_writer

    def read(name: str) -> tuple[list[int], list[str]]:
        with open_texts(name, **reading) as rows:
            numbered = [(row.line, row.text) for row in rows]
        return [line for line, _ in numbered], [text for _, text in numbered]

    if groups and against:
        raise click.UsageError("--groups works within one file; leave --against out.")
    check_output(output, file, against, model_name)
    lines, texts = read(file)
    other_lines, others = read(against) if against else (lines, texts)
    columns = ["group", "line", "text"] if groups else ["line1", "line2", "score", "text1", "text2"]
    with open_writer(output, columns, format=output_format) as writer:
        pairs = textsim.find_duplicates(
            texts,
            against=others if against else None,
            top_k=top_k,
            threshold=(0.5 if model_name else 0.8) if threshold is None else threshold,
            metric=metric,
            model=open_model(model_name) if model_name else None,
            pos_label=pos_label,
            n_jobs=jobs,
            progress=True,
        )
        if groups:
            numbered = enumerate(textsim.group_duplicates(pairs), start=1)
            writer.write_all([n, lines[i], texts[i]] for n, group in numbered for i in group)
        else:
            writer.write_all(
                [lines[i], other_lines[j], round(score, 6), texts[i], others[j]]
                for i, j, score in pairs
            )
