"""What commands share: options, the four shapes that an option has, and notes to the user."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import click

from textsim._base.display import printable

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

TASKS = ("paraphrase", "entailment")


def note(text: str) -> None:
    # Standard output keeps to the figures, which scripts may read by line.
    click.echo(printable(text, 1000), err=True)


def value(names: str, metavar: str, text: str, default: Any = None, **rest: Any) -> Decorator:
    """Make an option that takes a value. ``names`` are split at spaces; help shows the default."""
    if default is not None:
        text, rest["default"] = f"{text} Default: {default}.", default
    return click.option(*names.split(), metavar=metavar, help=text, **rest)


def number(names: str, least: int, text: str, default: int | None = None) -> Decorator:
    return value(names, "N", text, default, type=click.IntRange(min=least))


def choice(names: str, among: Sequence[str], text: str, default: str | None = None) -> Decorator:
    return value(names, f"[{'|'.join(among)}]", text, default, type=click.Choice(among))


def flag(names: str, text: str) -> Decorator:
    return click.option(*names.split(), is_flag=True, help=text)


def _together(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def joined_columns(*names: str, whose: str, default: str = "all that hold text") -> Decorator:
    text = f"{whose} text column, by name or number; or several. Default: {default}."
    return value(
        " ".join(names),
        "A,B",
        text,
        callback=lambda _, __, given: given.split(",") if given else [],
    )


def threshold(default: str) -> Decorator:
    text = f"The least score. Default: {default}."
    return value("--threshold", "SCORE", text, type=click.FloatRange(0, 1))


def top_k(default: int) -> Decorator:
    return number("--top-k", 1, "Matches for each text.", default)


reading = _together(
    value("--separator", "CHAR", "The input's separator; 'tab' for a tab."),
    value("--encoding", "NAME", "The input's encoding, such as cp1250."),
    click.option("--header/--no-header", default=None, help="Whether the input names its columns."),
    click.option("--quoting/--no-quoting", default=None, help="Whether quotes enclose cells."),
    value("--sheet", "NAME", "The workbook's sheet, by name or number."),
)
text_columns = value("--text-columns", "A,B", "The two text columns, by name or number.")
label_column = value("--label-column", "NAME", "The label column, by name or number.")
_FOR_A_GAP = "For an incomplete row: stop, leave it out, or read its text as empty."
missing = choice("--missing", ("error", "skip", "keep"), _FOR_A_GAP, "error")
missing_kept = choice("--missing", ("error", "skip", "keep"), _FOR_A_GAP, "keep")
_BY_A_MODEL = "Score by a saved model. It helps only if it was trained on near misses like yours."
scoring_model = value("--model model_name", "MODEL", _BY_A_MODEL)
_BY_VECTORS = "Find and score by a sentence-transformers name or folder, as for other languages."
encoder = value("--encoder", "MODEL", _BY_VECTORS)
pos_label = value("--pos-label", "LABEL", "The positive label, if its spelling does not say.")
jobs = value("--jobs", "N", "Worker processes; -1 uses every core.", type=int)
as_json = flag("--json as_json", "Print JSON.")
labelled_input = _together(pos_label, jobs, text_columns, label_column, missing, reading)
_FORMATS = ("csv", "tsv", "jsonl", "xlsx", "parquet")
table_output = _together(
    click.option("-o", "--output", default="-", metavar="FILE", help="Default: standard output."),
    choice("--format output_format", _FORMATS, "The output's format. Default: by its extension."),
)
