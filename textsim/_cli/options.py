"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
Decorator = Callable[[Command], Command]

TASKS = ("paraphrase", "entailment")


def _together(*options: Any) -> Decorator[Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


reading = _together(
    click.option("--separator", metavar="CHAR", help="The input's separator; 'tab' for a tab."),
    click.option("--encoding", metavar="NAME", help="The input's encoding, such as cp1250."),
    click.option("--header/--no-header", default=None, help="Whether the input names its columns."),
    click.option("--quoting/--no-quoting", default=None, help="Whether quotes enclose cells."),
    click.option("--sheet", metavar="NAME", help="The workbook's sheet, by name or number."),
)
text_columns = click.option(
    "--text-columns", metavar="A,B", help="The two text columns, by name or number."
)
label_column = click.option(
    "--label-column", metavar="NAME", help="The label column, by name or number."
)
missing = click.option(
    "--missing",
    type=click.Choice(["error", "skip", "keep"]),
    default="error",
    help="For an incomplete row: stop (default), leave it out, or read its text as empty.",
)
pos_label = click.option(
    "--pos-label", metavar="LABEL", help="The positive label, if its spelling does not say."
)
jobs = click.option("--jobs", type=int, metavar="N", help="Worker processes; -1 uses every core.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
neural = click.option("--neural", is_flag=True, help="Add pretrained encoders (extra 'neural').")
table_output = _together(
    click.option("-o", "--output", default="-", metavar="FILE", help="Default: standard output."),
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["csv", "tsv", "jsonl", "xlsx", "parquet"]),
        help="The output's format. Default: by its extension.",
    ),
)
