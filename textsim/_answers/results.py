"""Checked claims and answers, as data and as HTML."""

from dataclasses import dataclass
from typing import Literal

from textsim._base.display import html_text, printable, text_list
from textsim._base.limits import MAX_TEXT_CHARACTERS
from textsim._text.places import Span

Verdict = Literal["supported", "contradicted", "unsupported", "no claim"]

# Each sets its own colour of text, for dark themes. The verdict is also written out.
_STYLES = {
    "supported": "background:#d8f0dc;color:#000",
    "contradicted": "background:#ffd9d0;color:#000;border-bottom:2px solid #c0341d",
    "unsupported": "background:#fff0b8;color:#000;border-bottom:2px dotted #8a6d00",
    "no claim": "background:none;color:#777",
}
_CELL = "text-align:left;vertical-align:top;padding:4px 8px;border-top:1px solid #8884"


@dataclass(frozen=True)
class Claim:
    """A sentence of an answer, and how well the source supports it."""

    text: str
    probability: float
    evidence: tuple[str, ...]
    reasons: tuple[str, ...]
    verdict: Verdict
    span: Span
    passages: tuple[int, ...]

    def _repr_html_(self) -> str:
        return _html_claims([self])


class Claims(list[Claim]):
    """The claims of an answer. A notebook marks each beside its evidence."""

    def _repr_html_(self) -> str:
        return _html_claims(self)


@dataclass(frozen=True, repr=False)
class CheckedAnswer:
    """What :func:`check_answers` found for one answer. Print it, or let a notebook mark it."""

    score: float
    supported: bool
    claims: Claims
    error: str | None = None

    @property
    def failing(self) -> list[Claim]:
        """The contradicted and unsupported claims, the worst first."""
        failing = (own for own in self.claims if own.verdict in ("contradicted", "unsupported"))
        return sorted(failing, key=lambda claim: claim.probability)

    @property
    def verdict(self) -> str:
        if self.error:
            return "not checked"
        verdicts = {claim.verdict for claim in self.claims}
        if self.supported:
            return "supported" if verdicts - {"no claim"} else "no claim"
        return "contradicted" if "contradicted" in verdicts else "unsupported"

    def __repr__(self) -> str:
        lines = [f"{claim.verdict}: {claim.text}" for claim in self.failing]
        return f"{printable(_heading(self))}\n{text_list(lines)}".rstrip()

    def _repr_html_(self) -> str:
        return html_answer(self)


def html_answer(answer: CheckedAnswer) -> str:
    return f"<div><p><b>{html_text(_heading(answer))}</b></p>{_html_claims(answer.claims)}</div>"


def _heading(answer: CheckedAnswer) -> str:
    return answer.verdict + (f": {answer.error}" if answer.error else f", score {answer.score:.2f}")


def _html_claims(claims: list[Claim]) -> str:
    rows = []
    for claim in claims:
        chance = f" {claim.probability:.2f}" * (claim.verdict != "no claim")
        reasons = "".join(f"<br><i>{html_text(reason)}</i>" for reason in claim.reasons)
        text = html_text(claim.text, MAX_TEXT_CHARACTERS)
        cells = (
            (16, claim.verdict + chance),
            (42, f'<mark style="{_STYLES[claim.verdict]}">{text}</mark>{reasons}'),
            (42, "<br>".join(html_text(own, MAX_TEXT_CHARACTERS) for own in claim.evidence)),
        )
        rows += [
            "<tr>",
            *(f'<td style="{_CELL};width:{n}%">{own}</td>' for n, own in cells),
            "</tr>",
        ]
    style = "width:100%;table-layout:fixed;border-collapse:collapse;overflow-wrap:anywhere"
    return f'<table style="{style}">{"".join(rows)}</table>'
