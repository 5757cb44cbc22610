"""The front door: how alike two texts are, and where they differ."""

from dataclasses import dataclass, field

from textsim._base.display import html_list, html_text, text_list
from textsim._base.validation import check_text
from textsim._explaining.explanation import html_texts, in_words
from textsim._explaining.reasons import Reason
from textsim._explaining.why import why
from textsim._ready.pretrained import shared_pretrained


@dataclass(frozen=True, repr=False)
class TextComparison:
    """What :func:`compare` found. Print it, or let a notebook mark the words."""

    first: str
    second: str
    similarity: float
    paraphrase: float
    entailment: float
    contradiction: float
    differences: tuple[str, ...]
    _reasons: tuple[Reason, ...] = field(compare=False)

    def _verdict(self) -> str:
        if self.paraphrase > 0.5:
            return "They say the same"
        return "The second follows from the first" if self.entailment > 0.5 else "They differ"

    def __repr__(self) -> str:
        return f"{self._verdict()}\n{text_list(in_words(self._reasons))}\n{scores_of(self)}"

    def _repr_html_(self) -> str:
        texts = html_texts([("first", self.first), ("second", self.second)], self._reasons)
        verdict = f"<p><b>{self._verdict()}</b></p>{html_list(in_words(self._reasons))}"
        return f"<div>{verdict}{texts}<p>{html_text(scores_of(self))}</p></div>"


def scores_of(comparison: TextComparison) -> str:
    names = ("similarity", "paraphrase", "entailment", "contradiction")
    return ", ".join(f"{name} {getattr(comparison, name):.2f}" for name in names)


def compare(first: str, second: str) -> TextComparison:
    """Say how alike two English texts are, whether they mean the same, and where they differ.

    Parameters
    ----------
    first, second : str

    Returns
    -------
    comparison
        ``similarity`` runs from 0 to 1. ``paraphrase`` is the probability that the texts say the
        same, ``entailment`` that the second follows from the first, and ``contradiction`` that it
        conflicts with it. All four come from one pass of the judge. ``differences`` names in
        words what counted against a paraphrase, the strongest first.

    See Also
    --------
    load_pretrained : The same models, for many pairs at once.
    check_support : For each sentence of an answer, against a long source.

    Examples
    --------
    >>> comparison = compare("The fee is $5", "The fee is €5")
    >>> comparison.paraphrase < 0.5
    True
    >>> comparison.differences
    ('amounts differ: $5, €5',)
    """
    pair = check_text(first, "The first text"), check_text(second, "The second text")
    paraphrase, entailment, contradiction = (
        float(shared_pretrained(task).predict_proba([pair])[0, column])
        for task, column in (("paraphrase", 1), ("entailment", 1), ("inference", 0))
    )
    similarity = float(shared_pretrained("similarity").predict([pair])[0])
    label = int(paraphrase > 0.5)
    ((_, reasons),) = why(shared_pretrained("paraphrase"), [pair], [label], "paraphrase")
    differences = tuple(r.text for r in reasons if r.is_difference and (r.effect < 0) == label)
    numbers = similarity, paraphrase, entailment, contradiction
    return TextComparison(*pair, *numbers, differences, reasons)
