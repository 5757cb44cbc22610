"""textsim match"""

from collections import Counter
from dataclasses import replace
from typing import Any

import click

import textsim
from textsim._cli import options
from textsim._cli.duplicates import take_search
from textsim._cli.inputs import new_names, records_of

# The best scores are counted in bands, from which to choose a threshold.
_BANDS = {0.8: "from 0.8", 0.6: "from 0.6", 0.4: "from 0.4", 0.0: "under 0.4"}
_SURE_MARGIN, _SURE_SCORE, _FIGURES = 0.1, 0.4, ("score", "margin", "doubtful")
# These hold no text, but tell records apart.
_TELLING = ("phone", "postcode", "price", "sku", "zip")


@click.command()
@click.argument("left")
@click.argument("right")
@options.joined_columns("--left-columns", "--left-column", whose="LEFT's")
@options.joined_columns("--right-columns", "--right-column", whose="RIGHT's")
@options.top_k(1)
@options.threshold("none")
@options.flag("--one-to-one", "Use each row of RIGHT at most once.")
@options.value("--within", "NAME", "Match only rows that agree in this column.")
@options.value("--right-within", "NAME", "RIGHT's such column, if it is not LEFT's.")
@options.scoring_model
@options.encoder
@options.table_output
@options.pos_label
@options.jobs
@options.missing_kept
@options.reading
@options.value("--right-sheet", "NAME", "RIGHT's sheet, if it is not LEFT's.")
def match(left: str, right: str, within: str | None, output: str, **given: Any) -> None:
    """Join each row of LEFT to the row of RIGHT that is closest in meaning.

    Every row of LEFT comes out, with the columns of its match, the score, its margin over the
    runner-up and whether it is doubtful; or with blanks.
    Each file is a table, or has one text a line; one may be - for standard input.

    \b
    Examples:
      textsim match questions.csv faq.csv --threshold 0.4 -o routed.xlsx
      textsim match ours.csv theirs.csv --left-columns brand,name --one-to-one
      textsim match suppliers.csv register.csv --within country
    """
    from textsim._tables import listed, open_texts, open_writer
    from textsim._tables.names import name_key

    if given["one_to_one"] and given["top_k"] > 1:
        raise click.UsageError("--one-to-one gives each row one match; leave --top-k out.")
    if left == right == "-":
        raise click.UsageError("Only one of LEFT and RIGHT can be standard input.")
    if (right_within := given.pop("right_within")) and not within:
        raise click.UsageError("--right-within needs --within, for LEFT's column.")
    search, kind = take_search(given, output, left, right), given.pop("output_format")
    left_columns, right_columns = given.pop("left_columns"), given.pop("right_columns")
    right_sheet, reading = given.pop("right_sheet"), given | {"every": True}
    of_right: dict[str, Any] = reading | {"sheet": right_sheet or reading["sheet"]}
    with (
        open_texts(left, columns=left_columns, option_name="left_columns", **reading) as lefts,
        open_texts(right, columns=right_columns, option_name="right_columns", **of_right) as rights,
    ):
        added = new_names(rights.table.columns, lefts.table.columns, "right_")
        added += new_names(_FIGURES, [*lefts.table.columns, *added], "match_")
        copied = replace(lefts.table, has_header=True)
        with open_writer(output, added, format=kind, copying=copied) as writer:
            ours, theirs = list(lefts), list(rights)
            one = _Side(lefts, ours, bool(left_columns), within)
            sides = one, _Side(rights, theirs, bool(right_columns), right_within or within)
            ones, others = ([*map(name_key, side.names(True))] for side in sides)
            by_fields = ones == others and len(ones) > 1 and lefts.table.has_header
            search["within"] = [side.keys for side in sides] if within else None
            rows = textsim.match(*(side.rows(by_fields) for side in sides), **search)
            found: dict[int, list[list[Any]]] = {}
            for row in rows:
                is_doubtful = row.margin < _SURE_MARGIN or row.score < _SURE_SCORE
                figures = round(row.score, 6), round(row.margin, 6), is_doubtful
                found.setdefault(row.i, []).append([*theirs[row.j].cells, *figures])
            for i, (line, own, _) in enumerate(ours):
                for cells in found.get(i, [[None] * len(added)]):
                    writer.copy(line, own, cells)
    n_blank = sum(not row.text and i not in found for i, row in enumerate(ours))
    left_names, right_names = (listed(side.names(by_fields)) for side in sides)
    bands = Counter(max(b for b in _BANDS if own[0][-3] >= b) for own in found.values())
    counted = ", ".join(
        f"{bands[floor]:,} {name}" for floor, name in _BANDS.items() if bands[floor]
    )
    click.echo(
        f"Matched {len(found):,} of {len(ours):,} rows by {left_names} to "
        f"{len({row.j for row in rows}):,} of {len(theirs):,} by {right_names}."
        + (f" No text in {n_blank:,}." if n_blank else "")
        + (f" No match for {n:,}." if (n := len(ours) - len(found) - n_blank) else "")
        + (f" Doubtful: {n:,}." if (n := sum(own[0][-1] for own in found.values())) else "")
        + (f"\nBest scores: {counted}." if counted else ""),
        err=True,
    )


class _Side:
    """One file's keys, its columns of text, and those to compare if both files have them."""

    def __init__(self, texts: Any, rows: list[Any], is_chosen: bool, within: str | None) -> None:
        from textsim._tables.columns import column_index
        from textsim._tables.names import last_word

        self._table, self._rows, own = texts.table, rows, texts.text_indices
        key = [column_index(self._table, within, "within")] if within else []
        self.keys = records_of(self._table, rows, key).cells
        self._texts = own if is_chosen else [n for n in own if n not in key] or own
        telling = [n for n, name in enumerate(self._table.columns) if last_word(name) in _TELLING]
        fields = {*self._texts, *(() if is_chosen else set(telling) - set(key))}
        self.fields = sorted(fields, key=self._table.keys.__getitem__)

    def names(self, by_fields: bool) -> list[str]:
        return [self._table.columns[n] for n in (self.fields if by_fields else self._texts)]

    def rows(self, by_fields: bool) -> Any:
        records = records_of(self._table, self._rows, self.fields if by_fields else self._texts)
        return records._replace(fields=[*range(len(self.fields))]) if by_fields else records.texts()
