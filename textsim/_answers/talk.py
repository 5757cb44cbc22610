"""What an assistant says around its claims: citations, lead-ins, courtesies and refusals."""

import re

from textsim._text.definitions import word_set


def _any(*choices: str) -> str:
    return f"(?:{'|'.join(choices)})"


def _pattern(*choices: str) -> re.Pattern[str]:
    return re.compile(_any(*choices), re.IGNORECASE)


_KIND = "(?:passage|source|doc(?:ument)?|context|ref(?:erence)?|chunk|excerpt|snippet)s?"
_NUMBERS = r"#? ?\d{1,3}(?:(?:,? and |,? & |, ?| ?[-–] ?)(?:passage )?\d{1,3})*"
_GIVEN = "(?:provided|given|above|retrieved|available|supplied|attached|structured|JSON)"
_SOURCE = _any(
    rf"{_KIND} {_NUMBERS}\b",
    f"(?:(?:all|both|each|any) of )?(?:(?:the|these|this|those|your|both|all) |(?={_GIVEN}))"
    f"(?:{_GIVEN} ){{0,3}}(?:(?:news|three|two|first|second|third) )?"
    f"(?:{_KIND}|articles?|texts?|information|data|documentation|search results)(?: {_NUMBERS})?"
    rf"(?: (?:you )?{_GIVEN})?(?: in (?:the )?(?:{_GIVEN} )?{_KIND}(?: {_NUMBERS})?)?(?![\w'])",
)
_AS = "(?:as )?(?:stated|mentioned|noted|described|shown|seen|outlined|indicated|explained)"
_SAYS = _any(
    "state|say|mention|note|explain|suggest|indicate|report|show|confirm|add|highlight|describe",
    "discusse?|specif(?:y|ie)|reiterate|emphasi[sz]e|conclude|provide|give|offer|list|recommend",
    r"advise|detail|outline|cover|refers? to|focus(?:es)? (?:\w+ly )?on|talks? about",
)
_MATTER = r"(?:\w+ )?(?:information|instructions|details|tips|overview)(?: (?:on|about|for|of))?"
_ADDRESS = r"<?https?://[^\s)>]*[^\s)>.,]>?"
_NOT = "(?:n't| not)"
_I_AM = "I(?:'m| am| was|'d be| would be)"

_CITED = _any(
    f"{_SOURCE}(?:,[^()]{{0,30}})?",
    r"(?:sources?|ref|citation):[^()\[\]]{0,200}",
    rf"{_ADDRESS}|(?:p\.|page) {_NUMBERS}|[\w-]+\.(?:pdf|md|txt|docx?|html)",
)
CITATION = _pattern(
    rf" ?\[\^?(?:{_KIND}[ :_-]*)?{_NUMBERS}\]:?| ?【[^】]{{0,80}}】|(?<=[a-z.,]{{3}})[¹²³⁴-⁹]+",
    rf" ?[(\[](?:(?:see|from|per|{_AS} in|according to|refer to) )?{_CITED}[)\]]",
    # An address that the sentence speaks of stays.
    rf"(?:^|(?<!\bat)(?<!\bto)(?<!\bis)(?<!\bon)(?<!visit) ){_ADDRESS}",
)
_ATTRIBUTION = _pattern(
    rf"(?:, )?\b(?:according to|based (?:solely )?(?:up)?on|{_AS} in|as per) {_SOURCE}[,:]?",
    rf"^(?:from|in|per) {_SOURCE},|^{_KIND} {_NUMBERS} ?:| (?:in|from) {_KIND} {_NUMBERS}\b",
    rf"(?:^|(?<=[:,;] )|(?<=while )){_SOURCE} (?:also |further |\w+ly )?{_SAYS}s?\b"
    f"(?: that|:| {_MATTER})?",
    r"^(?:sources?|references?|citations?):(?: (?:\S+ ?){0,4}$)?",
)
_LINKS = _any(
    "sure(?: thing)?|certainly|of course|absolutely|okay|ok|well|hello|hi(?: there)?|yes|sorry",
    "no(?: problem)?|good news|(?:that's a )?(?:great|good|excellent) question|unfortunately",
    "also|additionally|however|overall|therefore|thus|so|furthermore|moreover|finally|next|then",
    "first(?:ly)?|second(?:ly)?|lastly|in (?:summary|conclusion|short|addition)|to summari[sz]e",
    "on the other hand|for example",
)
_OPENER = _pattern(
    rf"{_LINKS}(?:[,!:]|\.$)",
    r"(?:step \d+|note|answer|summary|overview|tip|tl;dr) ?[:.–-](?!\d)",
    r"(?:(?:please )?note|keep in mind|it(?:'s| is) (?:also )?\w+ (?:to note|noting)) that\b",
    r"(?:we|it) can (?:be )?(?:conclude|infer|see|sa|underst)\w* that\b",
    rf"(?:{_I_AM} \w+ to|I can) (?:say|confirm|report|tell you|let you know)(?: that)?\b",
    rf"(?:did you know|{_I_AM} afraid|I think|I believe)(?: that)?\b",
    r'the answer (?:to (?:the|your) (?:\w+ )?question (?:"[^"]*" )?)?is\b(?: that|:)?',
)
_REFUSAL = _pattern(
    rf"^(?:{_I_AM}|I|we) (?:really )?(?:not (?:sure|certain|able)|have no (?:idea|information))",
    rf"^(?:I|we) (?:really )?do{_NOT} (?:know|see|have (?:\w+ )?(?:info|access|data|details))",
    f"^(?:{_I_AM}|I) (?:can(?:'t|not)|could{_NOT}|unable|wasn't able)|^as an AI",
    r"(?:^\W?|, )(?:it is )?(?:unable|(?:not |im)possible) to (?:answer|determine|provide|say)",
    rf"(?:^|while ){_SOURCE} (?:do(?:es)?{_NOT}|lacks?|(?:\w+ )?no\b|(?:is|are) not relevant)",
    rf"^(?:none|neither) of the (?:{_GIVEN} )?{_KIND}|^(?:the|your) (?:answer|question) cannot",
    r"^(?:there is(?:n't)? )?(?:no|(?:not )?enough|insufficient) (?:\w+ )?(?:information|mention)",
    rf"^(?:it |they |this )?do(?:es)?{_NOT} (?:\w+ly )?(?:mention|specify|explain|say)",
    rf"\bdo(?:es)?{_NOT} (?:provide|contain) (?:any )?{_MATTER}",
    rf"\b(?:is|are){_NOT} (?:\w+ly )?(?:mentioned|specified|stated|{_GIVEN} in {_SOURCE})",
)
_COURTESY = _pattern(
    r"(?:I |we )?hope(?:fully)?,?(?= (?:this|that|these|you|it|the)\b)|thank you|thanks\b(?! to)",
    f"(?:please )?(?:let (?:me|us) know|feel free to|do{_NOT} hesitate to)|I can help",
    rf"(?:{_I_AM} )?(?:happy|glad|sorry) (?:to|for|about|I)\b|I apologi[sz]e|{_I_AM} sorry",
    r"good luck|(?=enjoy\b)|have an? \w+ (?:day|trip|stay)|you're welcome|(?:best|kind) regards",
    r"if you (?:have|need) (?:any|more|further|other) (?:\w+ )?(?:questions|help|assist|info)\w*",
    r"(?:hello|hi|dear|happy) \w+\W*$|please (?:clarify|rephrase|provide (?:more|additional))",
    r"(?:here(?:'s| is| are)|below (?:is|are))\b",
)
_QUESTION = _pattern(r"(?!did you know|.*, (?:right|\w+n't \w+)\?$).*[?？]$")
_ASKING = _pattern(r"(?:wh\w+|how|can|could|would|will|shall|should|do|does|is|are)\b")
_TURN = _pattern("[,;] (?:but|however,?|a?l?though|and|as|because|since|so) | but |[;:] | [—–-] ")
# What a courtesy or a question takes as given: "the free parking", "your $50 refund".
_GIVEN_THING = _pattern(r"\b(?:the|our|your|an?) ((?:(?! (?:and|if|or|about|of|to|for) )[^,?!])+)")
_TELLING = _pattern(
    r"[$€£%]|\d\b(?![ -](?:word|sentence|step|point|way|tip|bullet|key|main))",
    r"\b(?:free|complimentary|unlimited|lifetime) (?!to)",
)
_ENJOYED = _pattern("enjoy (?:the|our) (?!rest|trip|stay|meal|recipe|process|dish|day|read)")
# These alone make no claim, and a claim is none the worse if its source lacks them.
TALK_WORDS = word_set("""
    a absolutely according additional additionally all also alternatively answer article author
    based certainly conclusion context course data describe detail document example finally follow
    following furthermore given great hello help helpful here hi highlight however include including
    information it key main mention moreover note ok okay overall overview passage please point
    provide provided question reference s say sorry source state step steps suggest summary sure
    text that the therefore thus various welcome without writer yes
""")


def asserted(sentence: str) -> str:
    """Return what a sentence asserts about the world, which may be nothing.

    >>> asserted("Sure! According to the context, the kit has a tent [1].")
    'the kit has a tent.'
    >>> asserted("I hope this helps."), asserted("I hope you enjoy the free parking!")
    ('', 'There is free parking.')
    """
    text, before = CITATION.sub("", sentence.replace("’", "'")).strip(), None
    is_question = _QUESTION.match(text)
    while text != before and not _REFUSAL.match(text):
        opener = _OPENER.match(before := text)
        text = _ATTRIBUTION.sub("", text[opener.end() if opener else 0 :]).lstrip(" ,")
    refusal, courtesy = _REFUSAL.search(text), _COURTESY.match(text)
    if not (is_question or refusal or courtesy):
        return "" if TALK_WORDS.issuperset(re.findall(r"[^\W_]+", text.lower())) else text
    clauses = _TURN.split(text)
    if refusal and refusal.start() and len(clauses) == 1:
        clauses = re.split(" and (?=its? |the )", text)
    if len(clauses) > 1:
        marked = (own + "?" * bool(is_question and _ASKING.match(own)) for own in clauses)
        return "; ".join(own for own in map(asserted, marked) if len(own.split()) > 2)
    if refusal or text.endswith(":"):
        return ""
    rest = text[courtesy.end() :].strip() if courtesy else text
    for given in _GIVEN_THING.finditer(rest):
        if _TELLING.search(given[1]) or _ENJOYED.search(rest):
            return f"There is {given[1].rstrip('.')}."
    return rest if courtesy and not is_question and _TELLING.search(rest) else ""
