"""The claims of an answer: each sentence as it would read alone."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from textsim._answers.markdown import Piece, pieces_of
from textsim._answers.records import told
from textsim._answers.talk import asserted
from textsim._lexicon.morphology import NOUN
from textsim._text.analysis import Analyser, Analysis
from textsim._text.places import Span

PRONOUN = re.compile(r"(?i)(?:(he|she|it|they)|(his|her|its|their))(?= )")
_EMPTY_IT = re.compile(r"(?i)it (?:\w+ ){1,4}(?:to|that|whether|if)\b|it (?:takes|seems|depends)")
_POINTING = re.compile(r"(?i),? (?:as follows|(?:the following|these)(?: \w+)?)(?=:?$)")
_SIGNPOST = re.compile(r"(?i)\b(?:follow\w*|these|steps?|reasons|ways|tips|below|here)\b")
_DENYING = re.compile(r"(?i)(?:\bnot|n't|\bnever|\bavoid)\b[^,]*$")
_LINK = re.compile(r"\[[^][.]*\]\([^()]*\)\.?")
_LONGEST_SUBJECT, _LONGEST_LEAD, _SHORT = 6, 200, 5


class Statement(NamedTuple):
    span: Span
    # Empty where there is no claim.
    text: str
    # Before a pronoun was replaced, and what replaced it.
    written: str = ""
    subject: str = ""


def statements_of(answer: str) -> Iterator[Statement]:
    pieces = pieces_of(answer)
    texts = [
        "" if own.kind == "code" or _LINK.fullmatch(answer, *own.span) else asserted(own.text)
        for own in pieces
    ]
    analyses = Analyser.of()(texts)
    whole = with_leads(pieces, texts, analyses)
    used = {
        piece.lead for piece, *both in zip(pieces, texts, whole, strict=True) if len({*both}) > 1
    }
    subjects: dict[str, str] = {}
    for n, (piece, text, words) in enumerate(zip(pieces, whole, analyses, strict=True)):
        if piece.cells:
            fields = told({name: asserted(cell) or cell for name, cell in piece.cells}, is_row=True)
            known = [own.text for own in fields if not own.flag or own.flag.value is not None]
            yield from (Statement(piece.span, own) for own in known[1:] or known or [""])
        elif _only_introduces(piece, words, is_used=n in used):
            yield Statement(piece.span, "")
        elif (found := PRONOUN.match(text)) and not _EMPTY_IT.match(text):
            subject = subjects.get(found[0].lower(), "")
            named = subject + "'s" * bool(found[2]) + text[found.end() :] if subject else text
            yield Statement(piece.span, named, text, subject)
        else:
            yield Statement(piece.span, text)
            subjects = _subjects(words) if text else subjects


def with_leads(pieces: list[Piece], texts: list[str], analyses: list[Analysis]) -> list[str]:
    """Put the line that introduces it before each text that is incomplete without it."""
    whole: list[str] = []
    for piece, text, words in zip(pieces, texts, analyses, strict=True):
        if words and piece.lead is not None and 0 < len(whole[piece.lead]) <= _LONGEST_LEAD:
            lead = whole[piece.lead]
            is_open = lead.endswith(":") and piece.kind == "item"
            is_denied = is_open and bool(_DENYING.search(texts[piece.lead]))
            is_short = len(words) <= _SHORT * (1 if text.endswith((".", "!", "?")) else 3)
            is_fragment = is_short and not _has_verb(words)
            # "Must be kept cold" and "Costs $5" lack their subject.
            is_finite = words[0].tag == "MD" or (words[0].tag == "VB" and words[0].form[-1] == "s")
            goes_on = piece.kind == "item" and is_finite
            if is_denied or is_fragment or goes_on or (is_open and piece.text[:1].islower()):
                text = f"{_POINTING.sub('', lead.rstrip(':.'))}: {text}"
        whole.append(text)
    return whole


def _has_verb(words: Analysis) -> bool:
    return any(word.tag in ("VB", "MD") and not word.form.endswith("ing") for word in words)


def _only_introduces(piece: Piece, words: Analysis, is_used: bool) -> bool:
    """A heading or a lead-in is checked only if it says something that its items do not repeat."""
    if piece.kind != "heading" and not piece.text.endswith(":"):
        return False
    has_amount = any(word.phrase and word.phrase.kind != "spelling" for word in words)
    is_sentence = _has_verb(words[:-2]) and not _SIGNPOST.search(piece.text)
    return is_used or not (has_amount or is_sentence)


def _subjects(words: Analysis) -> dict[str, str]:
    """Return the words that open a sentence, under the pronouns that may stand for them."""
    run = list(takewhile(lambda word: word.tag[:2] in ("DT", "JJ", "NN"), words))
    if not 0 < len(run) < min(_LONGEST_SUBJECT, len(words)) or run[-1].word_class != NOUN:
        return {}
    if words[len(run)].tag not in ("VB", "MD", "RB", ","):
        return {}
    pronouns = "it its" if run[-1].form == run[-1].lemma else "they their"
    pronouns += " he his she her" * (run[-1].tag == "NNP" and run[0].tag != "DT")
    return dict.fromkeys(pronouns.split(), " ".join(word.shown for word in run))
