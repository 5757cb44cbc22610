"""Minimal edits of real sentences, model-labelled by the rule that made each.

Every kind of edit that changes the meaning has a harmless twin, or the judge would learn that any
small change does.
"""

# One edit to a line reads best.
# ruff: noqa: E501

import random
import re
from typing import NamedTuple

from corpora import corpus, sentences
from lessons import CONFLICTS, DOES_NOT_FOLLOW, FOLLOWS, NEUTRAL, Lesson, Relation
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

SAME, APART = (FOLLOWS, FOLLOWS), (DOES_NOT_FOLLOW, DOES_NOT_FOLLOW)
OPPOSED, UNSAID = (CONFLICTS, CONFLICTS), (NEUTRAL, NEUTRAL)
WEAKER, STRONGER = (FOLLOWS, NEUTRAL), (NEUTRAL, FOLLOWS)

_NAME = r"(?<=[a-z,] )[A-Z][a-z]{3,}\b"
_PLAIN = r"^(?!.*(?:n't|\b(?:not|no|never|if|If|whether|unless|or)\b|\?))"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split()  # noqa: SIM905
_NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ROMAN = "II III IV VI VII VIII IX XI XII XIV XXI XXII".split()  # noqa: SIM905


class Edit(NamedTuple):
    """Put one of ``options`` in the place of ``pattern``, in a sentence that matches ``needs``."""

    kind: str
    n: int
    pattern: str
    options: tuple[str, ...]
    relations: tuple[Relation, Relation]
    needs: str = ""


def _edit(kind, n, pattern, options, relations, needs=""):
    return Edit(kind, n, pattern, tuple(options.split("|")), relations, needs)


_SUBJECT = r"^(?:He|She|It|Tom|Mary|(?:The|My|This|His|Her|Our) \w+) "
_AMOUNT = rf"(?=\$?\d{{1,3}}\b|(?:{'|'.join(_NUMBERS)})\b)"
_MOVED = r"\b((?:rose|risen|fell|gr[eo]wn?|(?:in|de)creas\w+|drop\w*|reduc\w+|declin\w+|rais\w+|cut|extend\w+|expand\w+)(?: [a-z]+){0,3}) "
_IF = r"(?<!even )(?<!as )(?<!only )(?<!know )(?<!see )(?<!sure )(?<!mind )\bif\b(?! not| only)"
_TRUE_IF = (
    r"^(?!.*(?:\?|\b(?:wonder|ask|doubt|check|tell|know|would|'d|care|matter|determin|sure)))"
)
EDITS = (
    _edit("tense", 130, r"\bis\b(?! going| to\b)", "was|was|will be|used to be", APART, _SUBJECT + r"is (?!\w+(?:ing|ed)\b)"),
    _edit("tense", 90, r"\bwas\b", "is|will be", APART, _SUBJECT + r"was (?!born|.*(?:\d|ago|last|yesterday))"),
    _edit("tense", 60, r"\bare\b", "were|will be", APART, r"^(?:They|We|You|The \w+) are (?!going)"),
    _edit("tense", 60, r"\b(?:was|were|has been)(?= \w+ed\b)", "will be|is yet to be|may be", APART, _SUBJECT + r"(?!.*\d)"),
    _edit("tense", 50, r"\bstill\b", "no longer", OPPOSED, _PLAIN + r".*\b(?:is|are|am) still"),
    _edit("tense", 50, r"\b(has|have) already\b", r"\1 not yet", OPPOSED, _PLAIN),
    _edit("tense", 70, r"\bwill\b", "is going to", SAME, _SUBJECT + "will (?!not)"),
    _edit("tense", 50, r"\bwas(?= \w+ed\b[^,]{0,14}$)", "has been", SAME, _SUBJECT + r"(?!.*(?:\d|last|ago|yest))"),
    _edit("modal", 110, r"\bmust\b(?! have| not| be\b| think|')", "may|can|might", (Relation(), DOES_NOT_FOLLOW)),
    _edit("modal", 50, r"\bmust\b(?! have| not| be\b| think|')", "need not|must not", OPPOSED),
    _edit("modal", 80, r"\bmust\b(?! have| not| be\b| think|')", "have to|need to|are required to", SAME, r"^(?:You|We|They) must"),
    _edit("modal", 90, r"\bwill\b(?! not)", "may|might|could", (Relation(), NEUTRAL), _PLAIN),
    _edit("modal", 60, r"\b(?:may|might)\b(?! not| have| well| as)", "will|will certainly", (NEUTRAL, Relation()), _PLAIN),
    _edit("modal", 40, r"\bmay\b(?= be| have)", "might", SAME, _PLAIN),
    _edit("modal", 50, r"\bshould\b(?! not|')", "ought to", SAME, _PLAIN),
    _edit("modal", 50, r"\bdon't have to\b", "must not|mustn't|can't", (DOES_NOT_FOLLOW, Relation())),
    _edit("modal", 40, r"\bdon't have to\b", "need not|don't need to", SAME),
    _edit("condition", 200, _IF, "unless", APART, _TRUE_IF),
    _edit("condition", 60, r"^If\b", "Unless", APART, _TRUE_IF),
    _edit("condition", 70, _IF, "only if|even if", (DOES_NOT_FOLLOW, Relation()), _TRUE_IF),
    _edit("condition", 110, _IF, "provided that|in the event that|as long as", SAME, _TRUE_IF + _PLAIN[1:].replace("if|If|", "")),
    _edit("condition", 70, r"\bunless\b", "if", APART),
    _edit("condition", 60, r"\bunless\b", "except if|except when", SAME),
    _edit("condition", 40, r"\bif (you|we|they|I) don't\b", r"unless \1", SAME, _TRUE_IF),
    _edit("condition", 130, rf",? (?:{_IF}|unless\b)[^,]*(?=\.$)", "", (NEUTRAL, Relation()), _TRUE_IF + ".{18,} (?:if|unless) "),
    _edit("condition", 90, rf"{_IF}(.*)", r"only if\1", (Relation(), Relation()), _TRUE_IF),
    _edit("only", 90, r"(?<!the )(?<!my )(?<!an )(?<!not )\bonly\b", "also|not only", APART, _PLAIN + r"(?!.*only (?:\d|a |one|two|three))"),
    _edit("only", 120, r"^(He|She|Tom|Mary|We|They) (\w+(?:ed|s)) (the|a|my|his|her) ", r"\1 \2 only \3 |Only \1 \2 \3 ", STRONGER, _PLAIN + r"\w+ (?!was|is|has)"),
    _edit("only", 50, rf"\bonly {_AMOUNT}", "just ", SAME, _PLAIN),
    _edit("only", 60, r"\b(?:almost|nearly) (?=\w+ed\b)", "", APART, _PLAIN),
    _edit("amount", 90, _MOVED + rf"by {_AMOUNT}", r"\1 to |\1 from ", APART),
    _edit("amount", 90, _MOVED + rf"to {_AMOUNT}", r"\1 by |\1 from ", APART),
    _edit("amount", 40, _MOVED + rf"by {_AMOUNT}", r"\1 ", SAME, r".*\b(?:rose|fell|grew|dropped) by"),
    _edit("amount", 80, rf"\b(?:more than|over) {_AMOUNT}", "less than |under |at most |up to ", OPPOSED, _PLAIN),
    _edit("amount", 50, rf"\bmore than {_AMOUNT}", "over |in excess of ", SAME, _PLAIN),
    _edit("amount", 50, rf"\bat least {_AMOUNT}", "at most |fewer than |no more than ", APART, _PLAIN),
    _edit("amount", 50, rf"\bat least {_AMOUNT}", "no less than |a minimum of ", SAME, _PLAIN),
    _edit("amount", 100, r"\bfrom (\d+|[A-Z][a-z]+) to (\d+|[A-Z][a-z]+)\b(?! [A-Z]|[,.]\d)", r"from \2 to \1|to \1 from \2", APART),
    _edit("amount", 50, r"\bfrom ([A-Z][a-z]+) to ([A-Z][a-z]+)\b(?! [A-Z])", r"to \2 from \1", SAME),
    _edit("preposition", 70, r"\bbefore\b(?= \w)", "after", APART, _PLAIN),
    _edit("preposition", 50, r"\bafter\b(?= (?!all)\w)", "before", APART, _PLAIN + "(?!.*(?:look|nam|tak))"),
    _edit("preposition", 50, r"\bbefore\b(?= the| \w+ing)", "prior to", SAME),
    _edit("preposition", 60, r"\bwithout\b(?= \w+(?<!ing)\b)", "with", OPPOSED, _PLAIN),
    _edit("preposition", 50, r"\bbecause\b(?! of)", "although|even though|so", APART, _PLAIN),
    _edit("preposition", 50, r"\bbecause\b(?! of)", "since|as", SAME, _PLAIN),
    _edit("preposition", 40, r"\bbecause of\b", "due to|owing to", SAME),
    _edit("preposition", 30, r"\b(?:because of|due to)\b", "despite", APART, _PLAIN),
    _edit("quantifier", 50, r"^Some(?= \w+s\b| people| of)", "All|Most", (NEUTRAL, Relation()), _PLAIN),
    _edit("quantifier", 40, r"\balways\b", "never|rarely", OPPOSED, _PLAIN),
    _edit("person", 70, r"^He\b", "She", APART, r"^(?!.*\b(?:his|him|he|himself)\b)"),
    _edit("person", 60, r"\bmy\b", "your|his|their", APART),
    _edit("negation", 110, r"\b(is|are|was|were|will|has been)\b(?!')", r"\1 not", OPPOSED, _PLAIN + "(?!.*has been)"),
    _edit("role", 120, r"^(Tom|Mary)\b(.*)\b(?!\1)(Tom|Mary)\b", r"\3\2\1", APART, r"^(?!.*\b(?:and|or|with|met|married|as|same|she|her|he|his|him)\b)"),
    _edit("role", 110, r"\b([A-Z][a-z]+) (and|or) (?!I\b)([A-Z][a-z]+)\b(?! [A-Z]|')", r"\3 \2 \1", SAME, r"^(?!.*(?:[A-Z]\w+ [A-Z]\w+ (?:and|or)|respect|\"))"),
    _edit("role", 60, r"^(?:The|A) (\w+) (\w+ed|is \w+ing)( at| to| for|) (the|a) (\w+)\.$", r"The \5 \2\3 \4 \1.", APART),
    _edit("form", 100, r"\b(do|does|did|is|was|are|has|have)n't\b", r"\1 not", SAME, r"^[^?]*$"),
    _edit("form", 90, r"^(.{15,}) ((?:on|at|after|during|because|when) [^,]{3,30})\.$", r"\2, \1.", SAME, _PLAIN + "(?:I|Tom|Mary) "),
    _edit("form", 110, r"^(.*\b(?:I|my)\b.*)$", r"Hi, \1|Hello. \1 Thanks!|\1 Thank you.|Hey, \1", SAME, r".*\?$"),
    _edit("form", 80, r"\b(?:[Tt]he|an?) (?!few|little|lot)", "", SAME, _PLAIN),
)  # fmt: skip

# Whether a frame asserts what it holds, denies it, or leaves it open.
_FRAMES = {
    FOLLOWS: "It is true that {}.|We confirmed that {}.|Records show that {}.|Note that {}."
    "|It turns out that {}.|It is no myth that {}.|Nobody disputes that {}.|In fact, {}."
    "|It is well known that {}.|According to the report, {}.|Few people realise that {}.",
    CONFLICTS: "It is a myth that {}.|It is not true that {}.|The idea that {} is wrong."
    "|It is a common misconception that {}.|Myth: {}.|Some say that {}, but this is false."
    "|It was falsely reported that {}.|Many believe that {}. They are mistaken.",
    DOES_NOT_FOLLOW: "They denied that {}.|It is unlikely that {}.|We doubt that {}."
    "|There is no evidence that {}.",
    NEUTRAL: "It is unclear whether {}.|Rumour has it that {}.|Suppose that {}.|Perhaps {}."
    "|We hope that {}.|Someone asked whether {}.|Critics allege that {}.|Tell us if {}.",
}


def _pool():
    names = [("Tatoeba", 0), ("banking77", 0), ("MNLI unlabelled", 1), ("MNLI", 1)]
    names += [("Wikipedia NLI", 0), ("Wikipedia NLI", 1), ("WikiSplit", 1), ("WikiSplit", 2)]
    found = (text for name, column in names for text in sentences(name, column, longest=170))
    return [text for text in found if re.fullmatch(r"[A-Z][\w ,'$%.-]+[\w%][.?]", text)]


def _lesson(kind, first, second, relations):
    if relations == SAME or any(relation.follows == 0 for relation in relations):
        return Lesson(f"edit, {kind}", first, second, *relations, float(relations == SAME))
    return None


def _tidy(text):
    text = re.sub(r"(?<=^Only )(He|She|We|They)\b", lambda found: found[0].lower(), text)
    return text[0].upper() + text[1:]


def _mostly_short(texts, n, rng):
    """Draw texts. Long ones cost more time, and serve where an edit finds few."""
    return sorted(texts, key=lambda text: rng.random() + (len(text) > 100))[:n]


def _by_patterns(texts, rng):
    for edit in EDITS:
        pattern, needs = re.compile(edit.pattern), re.compile(edit.needs)
        found = [text for text in texts if pattern.search(text) and needs.match(text)]
        for text in _mostly_short(found, edit.n, rng):
            edited = _tidy(pattern.sub(rng.choice(edit.options), text, count=1))
            if "only if" in edited and edit.relations == (Relation(), Relation()):
                # A strict condition, against the bare statement.
                yield _lesson(edit.kind, edited, re.sub(r",? only if.*", ".", edited), UNSAID)
            elif edited != text:
                yield _lesson(edit.kind, text, edited, edit.relations)


def _moved_only(texts, rng, n=90):
    pattern = re.compile(_PLAIN + r"(Tom|Mary|The \w+) (?!was|is|has)(\w+(?:ed|s)) ((?:the|a) .*)")
    for found in rng.sample(list(filter(None, map(pattern.match, texts))), n):
        subject, verb, rest = found.groups()
        moved = f"Only {subject.replace('The ', 'the ')} {verb} {rest}"
        yield _lesson("only", moved, f"{subject} {verb} only {rest}", APART)


def _listed_words(texts, rng):
    """Put another of a series in a word's place, or the same in figures."""
    figures = dict(zip(_NUMBERS, map(str, range(2, 13)), strict=True))
    figures |= dict(
        zip(_ORDINALS, ["1st", "2nd", "3rd", *(f"{n}th" for n in range(4, 11))], strict=True)
    )
    vague = re.compile(r"\b(than|over|under|least|most|about|around|nearly|almost|not|or)\b|n't")
    for kind, series, n in (
        ("ordinal", _ORDINALS[1:], 220),
        ("number", _NUMBERS, 200),
        ("ordinal", _ROMAN, 90),
    ):
        pattern = re.compile(rf"(?<!a )(?<!per )\b(?:{'|'.join(series)})\b(?!-)")
        found = [text for text in texts if pattern.search(text) and not vague.search(text)]
        for text in rng.sample(found, n):
            old = pattern.search(text)[0]
            new = old if old in figures and rng.random() < 0.35 else rng.choice(series)
            written = figures.get(new, new) if new == old or rng.random() < 0.3 else new
            if written != old:
                edited = pattern.sub(written, text, count=1)
                yield _lesson(kind, text, edited, SAME if new == old else APART)


def _spelling(texts, rng, n=420):
    """A name that looks like another is another. A slip in a common word is harmless."""
    common = {word for text in texts for word in re.findall(r"\b[a-z]+\b", text)}
    names = sorted({n for t in texts for n in re.findall(_NAME, t) if n.lower() not in common})
    known = set(names)
    for text in rng.sample([t for t in texts if known.intersection(re.findall(_NAME, t))], n):
        name = rng.choice(sorted(known.intersection(re.findall(_NAME, text))))
        near = process.extract(name, names, scorer=Levenshtein.normalized_distance, limit=8)
        others = [other for other, *_ in near if name not in other and other not in name]
        others = [other for other in others if Levenshtein.distance(name, other) > 1]
        if others:
            yield _lesson("name", text, text.replace(name, others[0], 1), APART)
    for text in rng.sample(texts, n):
        if words := re.findall(r"\b[a-z]{6,}\b(?!')", text):
            at = rng.randrange(1, len(word := rng.choice(words)) - 2)
            slip = rng.choice([word[at + 1], word[at + 1] + word[at], word[at] + word[at : at + 2]])
            if (typed := word[:at] + slip + word[at + 2 :]) not in common:
                yield _lesson("slip", text, text.replace(word, typed, 1), SAME)


def _framed(rng, n=700):
    """Frame a sentence, and test it against itself or against what people said follows from it."""
    plain = re.compile(_PLAIN + r"(?:The|A|An|He|She|It|They|There|Most|People) [^,.]+\.$")
    rows = [row for name in ("Wikipedia NLI", "MNLI") for row in corpus(name)]
    pairs = [(a, b) for a, b, label in rows if label == "entailment" and len(a) < 90]
    pairs = [(a, b) for a, b in pairs if plain.match(a)]
    pairs += [(t, t) for t in rng.sample(list(filter(plain.match, sentences("Tatoeba"))), 1000)]
    for text, claim in rng.sample(pairs, n):
        relation = rng.choice([FOLLOWS, *_FRAMES])
        framed = rng.choice(_FRAMES[relation].split("|")).format(text[0].lower() + text[1:-1])
        lesson = Lesson("edit, frame", framed, claim, relation)
        yield lesson if relation == FOLLOWS else lesson._replace(paraphrase=0)


def _in_company(lesson, texts, rng):
    """Put other sentences round the first text, or round both, or type one of them carelessly."""
    draw, (before, after) = rng.random(), rng.sample(texts, 2)
    if draw < 0.07:
        passage = f"{before} {lesson.first} {after}"
        return lesson._replace(first=passage, backward=NEUTRAL, paraphrase=0)
    if draw < 0.12:
        around = rng.choice([f"{before} {{}}", f"{{}} {after}"])
        return lesson._replace(
            first=around.format(lesson.first), second=around.format(lesson.second)
        )
    if draw < 0.25:
        careless = rng.choice([str.lower, str.lower, str, str.upper])(lesson.second).rstrip(".?")
        return lesson._replace(second=careless)
    return lesson


def edited_lessons(seed):
    rng, texts = random.Random(seed), _pool()
    lessons, texts = list(_by_patterns(texts, rng)), [text for text in texts if len(text) <= 100]
    for make in (_moved_only, _listed_words, _spelling):
        lessons += make(texts, rng)
    lessons += _framed(rng)
    lessons += [_lesson("copy", text, text, SAME) for text in rng.sample(texts, 200)]
    return [_in_company(lesson, texts, rng) for lesson in lessons if lesson]
