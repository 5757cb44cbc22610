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


def _missing(default: str) -> Decorator[Any]:
    return click.option(
        "--missing",
        type=click.Choice(["error", "skip", "keep"]),
        default=default,
        help="For an incomplete row: stop, leave it out, or read its text as empty. "
        f"Default: {default}.",
    )


def joined_columns(*names: str, whose: str, default: str = "all that hold text") -> Decorator[Any]:
    return click.option(
        *names,
        metavar="A,B",
        callback=lambda _context, _option, value: value.split(",") if value else [],
        help=f"{whose} text column, by name or number; or several. Default: {default}.",
    )


def threshold(default: str) -> Decorator[Any]:
    return click.option(
        "--threshold",
        type=click.FloatRange(0, 1),
        metavar="SCORE",
        help=f"The least score. Default: {default}.",
    )


def top_k(default: int) -> Decorator[Any]:
    return click.option(
        "--top-k",
        type=click.IntRange(min=1),
        default=default,
        metavar="N",
        help=f"Matches for each text. Default: {default}.",
    )


missing, missing_kept = _missing("error"), _missing("keep")
scoring_model = click.option(
    "--model",
    "model_name",
    metavar="MODEL",
    help="Score by a saved model. It helps only if it was trained on near misses like yours.",
)
encoder = click.option(
    "--encoder",
    metavar="MODEL",
    help="Find and score by a sentence-transformers name or folder, as for other languages.",
)
pos_label = click.option(
    "--pos-label", metavar="LABEL", help="The positive label, if its spelling does not say."
)
jobs = click.option("--jobs", type=int, metavar="N", help="Worker processes; -1 uses every core.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
table_output = _together(
    click.option("-o", "--output", default="-", metavar="FILE", help="Default: standard output."),
    click.option(
        "--format",
        "output_format",
        type=click.Choice(["csv", "tsv", "jsonl", "xlsx", "parquet"]),
        help="The output's format. Default: by its extension.",
    ),
)
