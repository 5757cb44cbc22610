"""An explanation as data, text, HTML and a heat map."""

from dataclasses import asdict, dataclass, field
from typing import Any

from textsim._base.arrays import Array
from textsim._base.display import html_table, html_text, printable, text_table
from textsim._base.plotting import axes_or_new

_ROWS_SHOWN, _FEATURES_SHOWN = 100, 6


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
        From ``PairRegressor.explain``, ``label`` is the rating and ``probability`` is None.
    parts : tuple
        For "meaning" and sentence vectors, what made the score: ``name``, ``value``, ``effect``
        and the ``words`` concerned. The effects add up to it, as the rows' contributions do.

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

    def to_dict(self) -> dict[str, Any]:
        """Return plain data that ``json`` can write. ``["rows"]`` suits a data frame."""
        data = {name: value for name, value in asdict(self).items() if name != "_grid"}
        data["rows"], data["parts"] = list(data["rows"]), list(data["parts"])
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
        ax.set_yticks(
            range(len(firsts)), [printable(word, 25) for word in firsts], parse_math=False
        )
        ax.set_xticks(
            range(len(seconds)),
            [printable(word, 25) for word in seconds],
            parse_math=False,
            rotation=45,
            ha="right",
            rotation_mode="anchor",
        )
        ax.set(xlabel="second text", ylabel="first text", title=f"{self.metric}: {self.score:.2f}")
        return ax

    def _sections(self) -> list[tuple[str, list[str], list[list[str]]]]:
        """Return the heading, header and rows of each table."""
        rows = [
            [
                row.text,
                row.word,
                row.match or "-",
                f"{row.score:.2f}",
                f"{row.weight:.2f}",
                f"{row.contribution:.3f}",
                _reason(row),
            ]
            for row in self.rows[:_ROWS_SHOWN]
        ]
        heading = f"Similarity {self.score:.3f} ({self.metric}, direction {self.direction})"
        if len(self.rows) > _ROWS_SHOWN:
            heading += f"; the first {_ROWS_SHOWN} of {len(self.rows):,} words"
        sections = [
            (heading, ["text", "word", "best match", "score", "weight", "adds", "why"], rows)
        ]
        if self.parts:
            parts = [[p.name, f"{p.value:.2f}", f"{p.effect:+.3f}", p.words] for p in self.parts]
            sections.insert(0, (heading, ["part", "value", "effect", "words"], parts))
            sections[1] = ("Word matches", *sections[1][1:])
        if decision := self.decision:
            strongest = decision.features[:_FEATURES_SHOWN]
            heading, unit = f"Label {decision.label}", "log-odds"
            if decision.probability is None:
                heading, unit = f"Rating {decision.label:.3g}", "rating"
            else:
                heading += f", with probability {decision.probability:.3f}"
            effects = [[row.name, f"{row.value:.2f}", f"{row.effect:+.2f}"] for row in strongest]
            sections.append((heading, ["feature", "value", f"effect on {unit}"], effects))
        return sections

    def __repr__(self) -> str:
        return "\n\n".join(
            f"{printable(heading)}\n{text_table(header, rows)}"
            for heading, header, rows in self._sections()
        )

    def _repr_html_(self) -> str:
        texts = "".join(
            f"<p><i>{name}:</i> {html_text(text, 1000)}</p>"
            for name, text in (("first", self.first), ("second", self.second))
        )
        tables = "".join(
            f"<p><b>{html_text(heading)}</b></p>{html_table(header, rows)}"
            for heading, header, rows in self._sections()
        )
        return f"<div>{texts}{tables}</div>"


def _reason(row: WordMatch) -> str:
    senses = f"{row.sense} ~ {row.match_sense}" if row.sense else ""
    if row.sense and row.sense == row.match_sense:
        senses = f"both {row.sense}"
    elif row.ancestor:
        senses += f" via {row.ancestor}"
    return "; ".join(filter(None, (senses, row.note)))
