"""Abbreviations, each with what it can stand for. Two of those are not thereby equal."""

_STREET_TYPES = """
    ave=avenue av=avenue blvd=boulevard bl=boulevard cir=circle cres=crescent ct=court
    dr=drive/doctor expy=expressway hwy=highway ln=lane pkwy=parkway pl=place rd=road sq=square
    st=street/saint ter=terrace
"""
_PLACES = """
    apt=apartment bldg=building ctr=center/centre fl=floor ft=fort hts=heights mt=mount rm=room
    ste=suite n=north s=south e=east w=west ne=northeast nw=northwest se=southeast sw=southwest
"""
_LEGAL_FORMS = """
    ag=aktiengesellschaft bv=besloten_vennootschap co=company corp=corporation
    gmbh=gesellschaft_mit_beschränkter_haftung inc=incorporated llc=limited_liability_company
    llp=limited_liability_partnership lp=limited_partnership ltd=limited nv=naamloze_vennootschap
    plc=public_limited_company pty=proprietary pvt=private sa=société_anonyme
"""
_ORGANISATIONS = """
    acad=academy assn=association assoc=association bros=brothers dept=department elem=elementary
    fc=football_club govt=government grp=group hldgs=holdings hosp=hospital inst=institute
    intl=international mfg=manufacturing mgmt=management natl=national sch=school svcs=services
    univ=university
"""
_PEOPLE = "capt=captain jr=junior lt=lieutenant mr=mister prof=professor sgt=sergeant sr=senior"
_CALENDAR = """
    jan=january feb=february mar=march apr=april jun=june jul=july aug=august sep=september
    sept=september oct=october nov=november dec=december mon=monday tue=tuesday tues=tuesday
    thu=thursday thurs=thursday fri=friday
"""
_EVERYDAY = """
    acct=account approx=approximately asap=as_soon_as_possible eg=for_example info=information
    max=maximum ok=okay pls=please plz=please qty=quantity tel=telephone thx=thanks vol=volume
    vs=versus
"""


def _table(*lists: str) -> dict[str, tuple[str, ...]]:
    entries = (entry.split("=") for listed in lists for entry in listed.split())
    return {short: tuple(full.replace("_", " ").split("/")) for short, full in entries}


STREET_TYPES, LEGAL_FORMS = _table(_STREET_TYPES), _table(_LEGAL_FORMS)
ABBREVIATIONS = (
    STREET_TYPES | LEGAL_FORMS | _table(_PLACES, _ORGANISATIONS, _PEOPLE, _CALENDAR, _EVERYDAY)
)
