"""An explanation as data, text, HTML and a heat map."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from textsim._base.arrays import Array
from textsim._base.display import (
    html_list,
    html_marked,
    html_table,
    html_text,
    printable,
    text_list,
    text_table,
)
from textsim._base.plotting import axes_or_new
from textsim._explaining.reasons import Reason

# A heading, a header and rows.
_Table = tuple[str, list[str], list[list[str]]]

_ROWS_SHOWN, _FEATURES_SHOWN = 100, 6
# Each sets its own colour of text, for dark themes. The line is for those who see no colours.
_DIFFERS = "background:#ffd9d0;color:#000;border-bottom:2px solid #c0341d;padding:0 2px"
_AGREES = "background:#d8f0dc;color:#000;padding:0 2px"


@dataclass(frozen=True)
class WordMatch:
    text: str
    word: str
    lemma: str
    word_class: str
    match: str | None
    score: float
    weight: float
    contribution: float
    sense: str | None
    match_sense: str | None
    ancestor: str | None
    note: str


@dataclass(frozen=True)
class Part:
    name: str
    value: float
    effect: float
    words: str


@dataclass(frozen=True)
class FeatureEffect:
    name: str
    value: float
    effect: float


@dataclass(frozen=True)
class Decision:
    label: Any
    probability: float | None
    baseline: float
    features: tuple[FeatureEffect, ...]
    verdict: str = ""
    features_are_words: bool = False

    def __str__(self) -> str:
        if self.probability is None:
            return f"Rating {self.label:.3g}"
        verdict = "" if self.verdict in ("", str(self.label)) else f" ({self.verdict})"
        return f"Label {self.label}{verdict}, with probability {self.probability:.3f}"


@dataclass(frozen=True, repr=False)
class Explanation:
    """Why two texts got their score. Print it, or let a notebook show it.

    Attributes
    ----------
    first, second, metric, direction : str
    score : float
        What :func:`similarity` gives. The contributions add up to it, unless both texts are empty.
    rows : tuple
        One for each distinct word that counts: ``text`` ("first" or "second"), ``word``,
        ``lemma``, ``word_class``, ``match``, ``score``, ``weight`` (idf times occurrences) and
        ``contribution``; the winning ``sense``, ``match_sense`` and their common ``ancestor``,
        where WordNet joined two different words; and a ``note`` if its vector was borrowed.
    decision : object or None
        From ``PairClassifier.explain``: ``label``, ``probability``, ``baseline`` and
        ``features``, each with ``name``, ``value`` and ``effect``, the strongest first.
        From a network or a cascade, ``features_are_words``: each ``name`` is a word, and its
        ``value`` is 1 in the first text and 2 in the second.
        From ``PairRegressor.explain``, ``label`` is the rating and ``probability`` is None.
    parts : tuple
        For "meaning" and sentence vectors, what made the score: ``name``, ``value``, ``effect``
        and the ``words`` concerned. The effects add up to it, as the rows' contributions do.
    reasons : tuple
        From a model's ``explain``, the strongest first: ``text``, such as "opposites: on, off";
        ``effect``, in the unit of the features' effects; ``is_difference``; and the spans of its
        words in the ``first`` and ``second`` texts.
    evidence : str or None
        The sentences of a long first text that an entailment model judged. The rows and the
        spans then refer to it.

    Examples
    --------
    >>> import textsim
    >>> data = textsim.explain("a car", "an automobile", metric="path").to_dict()
    >>> [(row["word"], row["contribution"]) for row in data["rows"]]
    [('car', 0.5), ('automobile', 0.5)]
    """

    first: str
    second: str
    metric: str
    direction: str
    score: float
    rows: tuple[WordMatch, ...]
    _grid: tuple[list[str], list[str], Array] = field(compare=False)
    decision: Decision | None = None
    parts: tuple[Part, ...] = ()
    reasons: tuple[Reason, ...] = ()
    evidence: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return plain data that ``json`` can write. ``["rows"]`` suits a data frame."""
        data = {name: value for name, value in asdict(self).items() if name != "_grid"}
        data |= {name: list(data[name]) for name in ("rows", "parts", "reasons")}
        for reason in data["reasons"]:
            reason |= {side: list(map(list, reason[side])) for side in ("first", "second")}
        if self.decision:
            data["decision"]["features"] = list(data["decision"]["features"])
        return data

    def plot(self, *, ax: Any = None) -> Any:
        """Draw the scores among the first 60 words of each text, and return the Axes."""
        firsts, seconds, scores = self._grid
        ax = axes_or_new(ax, (3 + 0.35 * len(seconds), 2 + 0.35 * len(firsts)))
        if scores.size:
            image = ax.imshow(scores, vmin=0, vmax=1, cmap="Blues")
            ax.figure.colorbar(image, ax=ax, label="word score", shrink=0.8)
        for axis, words in ((ax.yaxis, firsts), (ax.xaxis, seconds)):
            axis.set_ticks(range(len(words)), [printable(w, 25) for w in words], parse_math=False)
        for label in ax.get_xticklabels():
            label.set(rotation=45, ha="right", rotation_mode="anchor")
        ax.set(xlabel="second text", ylabel="first text", title=f"{self.metric}: {self.score:.2f}")
        return ax

    def _tables(self) -> list[_Table]:
        heading = f"Similarity {self.score:.3f} ({self.metric}, direction {self.direction})"
        if self.decision:
            heading = f"Word matches, which are not the verdict. {heading}"
        if len(self.rows) > _ROWS_SHOWN:
            heading += f"; the first {_ROWS_SHOWN} of {len(self.rows):,} words"
        tables = []
        if self.parts:
            parts = [[p.name, f"{p.value:.2f}", f"{p.effect:+.3f}", p.words] for p in self.parts]
            tables.append((heading, ["part", "value", "effect", "words"], parts))
            heading = "Word matches"
        header = ["text", "word", "best match", "score", "weight", "adds", "why"]
        tables.append((heading, header, list(map(_cells, self.rows[:_ROWS_SHOWN]))))
        return [*tables, _table_of_effects(self.decision)] if self.decision else tables

    def _said(self) -> list[str]:
        is_rating = bool(self.decision and self.decision.probability is None)
        return in_words(self.reasons, is_rating=is_rating)

    def __repr__(self) -> str:
        opening = (
            [f"{printable(str(self.decision))}\n{text_list(self._said())}"] if self.decision else []
        )
        if self.evidence is not None:
            opening.append(f"Judged against: {printable(self.evidence, 1000)}")
        return "\n\n".join([*opening, text_tables(self)])

    def _repr_html_(self) -> str:
        first = ("first", self.first) if self.evidence is None else ("evidence", self.evidence)
        texts = html_texts([first, ("second", self.second)], self.reasons)
        tables = "".join(
            f"<p><b>{html_text(heading)}</b></p>{html_table(header, rows)}"
            for heading, header, rows in self._tables()
        )
        if not self.decision:
            return f"<div>{texts}{tables}</div>"
        verdict = f"<p><b>{html_text(str(self.decision))}</b></p>{html_list(self._said())}"
        return f"<div>{verdict}{texts}<details><summary>Tables</summary>{tables}</details></div>"


def text_tables(explanation: Explanation) -> str:
    return "\n\n".join(
        f"{printable(heading)}\n{text_table(header, rows)}"
        for heading, header, rows in explanation._tables()
    )


def in_words(reasons: Sequence[Reason], *, is_rating: bool = False) -> list[str]:
    """Return a line for each reason, and say so of a difference that speaks against the verdict."""
    lines = [
        f"(outweighed) {r}" if r.is_difference and r.effect < 0 and not is_rating else r.text
        for r in reasons
    ]
    return lines or ["no word decides by itself"]


def html_texts(texts: Sequence[tuple[str, str]], reasons: Sequence[Reason]) -> str:
    """Return two named texts, with the words of the reasons marked."""
    paragraphs = []
    for side, (name, text) in enumerate(texts):
        marks = {
            span: (_DIFFERS if reason.is_difference else _AGREES, reason.text)
            for reason in sorted(reasons, key=lambda r: (r.is_difference, abs(r.effect)))
            for span in (reason.first, reason.second)[side]
        }
        marked = html_marked(text, [(*span, *mark) for span, mark in marks.items()])
        paragraphs.append(f"<p><i>{name}:</i> {marked}</p>")
    return "".join(paragraphs)


def _cells(row: WordMatch) -> list[str]:
    senses = f"{row.sense} ~ {row.match_sense}" if row.sense else ""
    if row.sense and row.sense == row.match_sense:
        senses = f"both {row.sense}"
    elif row.ancestor:
        senses += f" via {row.ancestor}"
    figures = f"{row.score:.2f}", f"{row.weight:.2f}", f"{row.contribution:.3f}"
    why = "; ".join(filter(None, (senses, row.note)))
    return [row.text, row.word, row.match or "-", *figures, why]


def _table_of_effects(decision: Decision) -> _Table:
    unit, ways = "log-odds", [f"{way} {decision.verdict}" for way in ("against", "for")]
    if decision.verdict.startswith("not "):
        ways[0] = f"for {decision.verdict.removeprefix('not ')}"
    if decision.probability is None:
        unit, ways = "rating", ["down", "up"]
    heading, header = "The strongest features", ["feature", "value"]
    shown = decision.features[:_FEATURES_SHOWN]
    values = [f"{row.value:.2f}" for row in shown]
    if decision.features_are_words:
        heading, header = "The words that move it most", ["word", "text"]
        values = ["first" if row.value == 1 else "second" for row in shown]
    effects = [
        [row.name, value, f"{row.effect:+.2f}", ways[row.effect > 0]]
        for row, value in zip(shown, values, strict=True)
    ]
    return heading, [*header, f"effect on {unit}", "points"], effects
