"""Abbreviations, each with what it can stand for. Two of those are not thereby equal."""

_STREETS = """
    apt=apartment ave=avenue av=avenue bldg=building blvd=boulevard cir=circle cres=crescent
    ct=court ctr=center/centre dr=drive/doctor expy=expressway fl=floor ft=fort hwy=highway
    hts=heights ln=lane mt=mount pkwy=parkway pl=place rd=road rm=room sq=square st=street/saint
    ste=suite ter=terrace n=north s=south e=east w=west ne=northeast nw=northwest se=southeast
    sw=southwest
"""
_ORGANISATIONS = """
    assn=association assoc=association bros=brothers co=company corp=corporation dept=department
    elem=elementary govt=government inc=incorporated inst=institute intl=international
    llc=limited_liability_company llp=limited_liability_partnership ltd=limited
    mfg=manufacturing natl=national plc=public_limited_company univ=university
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

ABBREVIATIONS = {
    short: frozenset(full.replace("_", " ").split("/"))
    for listed in (_STREETS, _ORGANISATIONS, _PEOPLE, _CALENDAR, _EVERYDAY)
    for short, full in (entry.split("=") for entry in listed.split())
}
