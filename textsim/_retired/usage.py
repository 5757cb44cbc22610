"""What everyday English words do in a sentence, where WordNet does not say."""

from textsim._text.definitions import word_set


def _sets(listed: str) -> dict[str, frozenset[str]]:
    """Map each word to those that share a set with it. Slashes part a set's words."""
    others: dict[str, frozenset[str]] = {}
    for words in (frozenset(entry.split("/")) for entry in listed.split()):
        for word in words:
            others[word] = others.get(word, frozenset()) | words - {word}
    return others


def _named(**lists: str) -> dict[str, str]:
    return {word: name for name, words in lists.items() for word in words.split()}


def _phrases(listed: str) -> frozenset[tuple[str, ...]]:
    return frozenset(tuple(phrase.split()) for phrase in listed.split(","))


# Courtesy and emphasis, which say nothing of their own.
FILLERS = word_set("""
    please pls plz kindly hi hello hey dear thanks thank thx cheers regards sorry ok okay oh um
    just really actually basically simply also too well so quite very indeed exactly currently
    still yet already even ever here there anymore then however anyway
""")
COURTESIES = _phrases("""
    good morning, good afternoon, good evening, any idea, quick question, please help, thank you,
    kind regard, best regard, in advance, would like, hi team, hi all, excuse me
""")
# One of these makes another product of the same name.
VARIANTS = word_set("pro max mini plus ultra lite air xl xs se ii iii iv refurbished")
PRONOUNS = word_set("it its he his she her they their this these who which")
ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set("my your his our their its")
# Words that frame a request more often than they are its subject.
LIGHT_WORDS = word_set("""
    want need like wish try get make go take give help know tell explain show let wonder possible
    able way thing something anything anyone someone somebody use seem appear happen keep issue
    problem question reason option step process now good best right kind type sort one
""")
AUXILIARIES = word_set("be have do")

# Each negation, and what says the opposite in its place.
NEGATIONS = dict.fromkeys(word_set("not no never hardly barely scarcely neither non"), "") | {
    "none": "some",
    "nobody": "somebody",
    "nothing": "something",
    "nowhere": "somewhere",
    "nor": "and",
    "without": "with",
    "unable": "able",
}
NEGATE_BEFORE_TO = word_set("fail failure refuse forget neglect decline impossible yet")
NO_NEGATIONS = _phrases("or not, no matter, no doubt")
# Words that deny what they speak of: "the upload fails", "still waiting for it to arrive".
DENYING_WORDS = word_set("""
    fail failure miss missing lack refuse deny forget stop cease wait ban forbid prohibit
    impossible absent unsuccessful unsuccessfully cancel
""")
# Words that can say what another text says with a negation and a word of its own.
NEGATIVE_WORDS = DENYING_WORDS | word_set("""
    broken break decline reject lose lost wrong incorrect invalid unavailable dead down trouble
    problem issue error pending free empty useless faulty block out stuck ignore
""")
# What follows these is not asserted.
HEDGES = word_set("""
    may might could maybe perhaps possibly probably likely unlikely allegedly reportedly supposedly
    if unless whether hope plan intend expect aim attempt try want propose consider pretend doubt
    deny suspect rumor rumour allege accuse promise threaten almost nearly falsely false dream
    should predict prevent
""")
# From the weakest claim to the strongest.
QUANTIFIERS = {
    word: rank
    for rank, words in enumerate(
        (
            "few rarely seldom",
            "some several sometimes occasionally partly partially",
            "many often frequently half",
            "most mostly usually",
            "all every each both always everyone everybody everything everywhere fully",
            "only solely exclusively",
        )
    )
    for word in words.split()
}
# After these, a narrower word follows from a wider one: "all dogs" gives "all poodles".
UNIVERSALS = word_set("all every each any")
BOUNDS = _named(
    above="over above more least exceed",
    below="under below less fewer most",
    near="about around approximately roughly nearly almost some",
)

PERSONS = _named(
    i="i me myself", we="we us ourselves", you="you u yourself", he="he him himself",
    she="she her herself", they="they them themselves",
)  # fmt: skip
OWNERS = _named(i="my mine", we="our ours", you="your yours ur", he="his", she="her hers")
QUESTIONS = _named(
    who="who whom whose", when="when", where="where", why="why", how="how", what="what which"
)
# The question that "what" or "how" asks together with a word that soon follows.
QUESTIONS_BY_WORD = {
    "what": _named(
        when="time date day year", why="reason cause", where="place location address",
        how="way step procedure process method", much="price cost fee charge amount number",
        old="age",
    ),
    "how": _named(
        much="much many", why="come", long="long", when="soon", often="often", old="old", far="far"
    ),
}  # fmt: skip

CLAUSE_OPENERS = word_set("""
    and but or because although though while whereas when if unless since so that which who where
    without yet however until after before despite except
""")
# The role that each preposition gives its noun.
ROLES = _named(
    to="to into onto toward towards", source="from", by="by", than="than", of="of",
    place="in on at inside within near", company="with", purpose="for", against="against",
    before="before until", after="after since behind", above="above over",
    below="below under beneath", like="as", about="about",
)  # fmt: skip
MUTUAL_VERBS = word_set("marry meet equal resemble border match date")
# Opposites that say the same again when their two parties change places.
CONVERSES = _sets("""
    buy/sell purchase/sell lend/borrow send/receive give/receive give/get teach/learn win/lose
    beat/lose defeat/lose precede/follow parent/child before/after above/below over/under
    more/less more/fewer north/south east/west left/right own/belong husband/wife
    front/behind employ/work
""")

SYNONYMS = _sets("""
    log_in/sign_in/login/signin/log_on/logon/sign_on/log_into/sign_into
    log_out/sign_out/logout/log_off/sign_off sign_up/signup/register/enrol/enroll
    turn_on/switch_on/power_on/enable/activate turn_off/switch_off/power_off/disable/deactivate
    turn_off/shut_down/shut_off set_up/setup/configure delete/remove/erase/get_rid
    cancel/terminate/call_off/end change/update/modify/edit/alter/amend fix/repair/mend/resolve
    buy/purchase get/receive/obtain send/dispatch/ship arrive/show_up/turn_up/come
    refund/reimburse/reimbursement/money_back charge/bill fee/charge/cost price/cost
    parcel/package decline/reject/refuse/deny/turn_down broken/faulty/defective/damaged
    wrong/incorrect right/correct app/application phone/mobile/cellphone/smartphone/telephone
    tv/television pc/computer laptop/notebook photo/picture/image/pic/photograph info/information
    email/mail site/website/webpage screen/display error/fault/bug problem/issue/trouble
    help/assist/assistance/support start/begin/launch/commence finish/complete/end
    make/create/build find/locate see/view check/verify/confirm talk/speak want/wish/like
    cheap/inexpensive/affordable big/large/huge small/little/tiny fast/quick/rapid
    quickly/fast/rapidly rise/increase/grow/climb/go_up/raise/jump
    fall/drop/decrease/decline/go_down reduce/cut/lower/decrease company/firm/business
    customer/client employee/worker/staff shop/store close/shut closed/shut have/own
    say/state/announce die/pass_away postpone/delay/put_off book/reserve booking/reservation
    transfer/move/send money/funds/fund/cash wireless/cordless headphone/headset
    earbud/earphone gray/grey pack/pk/count/ct/pcs/piece man/mens woman/womens/lady
    kid/child xl/extra_large us/usa/america/united_states uk/britain/united_kingdom
    turn/switch senior/sr junior/jr fix/solve case/cover lift/elevator
    twice/two_time/double yearly/annual/annually monthly/per_month ad/advert/advertisement
""")
OPPOSITES = _sets("""
    upload/download import/export add/remove add/delete create/delete enable/disable
    deposit/withdraw deposit/withdrawal credit/debit send/receive start/stop start/end
    start/finish begin/finish open/close open/shut open/closed accept/decline accept/reject
    approve/reject approve/decline approve/deny allow/block allow/deny allow/forbid allow/ban
    grant/revoke pass/fail succeed/fail work/fail upgrade/downgrade increase/reduce raise/cut
    rise/drop gain/lose profit/loss show/hide pause/resume confirm/cancel renew/cancel keep/delete
    book/cancel encrypt/decrypt encode/decode attach/detach input/output incoming/outgoing
    inbound/outbound online/offline login/logout signin/signout minimum/maximum min/max
    arrive/depart arrive/leave arrival/departure hire/fire buy/sell buyer/seller lend/borrow
    sender/recipient wired/wireless corded/cordless new/used new/refurbished free/paid
    cheap/expensive early/late next/last next/previous public/private front/rear
    indoor/outdoor lose/find push/pull save/discard read/write charge/refund
""")
# No two words of a set can stand for each other.
ALTERNATIVES = _sets("""
    monday/tuesday/wednesday/thursday/friday/saturday/sunday/weekend/weekday
    january/february/march/april/may/june/july/august/september/october/november/december
    today/tomorrow/yesterday/tonight morning/afternoon/evening/night/noon/midnight
    spring/summer/autumn/winter second/minute/hour/day/week/month/quarter/year/decade/century
    hourly/daily/weekly/monthly/quarterly/yearly hourly/daily/weekly/monthly/quarterly/annual
    black/white/red/green/blue/yellow/orange/purple/pink/brown/grey/silver/gold/beige/navy
    black/white/red/green/blue/yellow/orange/purple/pink/brown/gray/silver/gold/beige/navy
    north/south/east/west northern/southern/eastern/western left/right/top/bottom/middle
    xs/small/medium/large/xl/xxl single/double/twin/queen/king once/twice/thrice
    pro/max/mini/plus/ultra/lite/air/basic/standard/premium breakfast/lunch/dinner
    man/woman/kid men/women/kid mens/womens boy/girl
    mother/father/sister/brother/son/daughter/wife/husband/aunt/uncle
    cotton/wool/silk/leather/plastic/steel/glass/wood/rubber/aluminium
    android/ios/windows/window/linux/mac/macos iphone/ipad/android chrome/firefox/safari/edge
    password/username/pin/email/address/phone/name checking/savings/saving
""")
