"""Everyday units and currencies. One that means two things, such as "pounds", has no entry."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    name: str
    base: str
    size: Decimal
    # An abbreviation is read as the name; a word in full is left as it is.
    is_short: bool


# For each base: a unit's name, its size, its abbreviations, and its other spellings in full.
# With None for those, the name alone is not this unit. A name and a spelling in full also count
# with an -s. An underscore parts two tokens.
_Table = dict[str, tuple[tuple[str, str, str, str | None], ...]]
_TABLE: _Table = {
    "g": (
        ("microgram", "0.000001", "mcg μg ug", ""),
        ("milligram", "0.001", "mg", ""),
        ("gram", "1", "g gr gm", "gramme"),
        ("kilogram", "1000", "kg kgs", "kilo kilogramme"),
        ("tonne", "1000000", "", "metric_ton"),
        ("ounce", "28.349523125", "oz", ""),
        ("pound", "453.59237", "lb lbs", None),
    ),
    "m": (
        ("nanometer", "0.000000001", "nm", "nanometre"),
        ("millimeter", "0.001", "mm", "millimetre"),
        ("centimeter", "0.01", "cm", "centimetre"),
        ("meter", "1", "m", "metre"),
        ("kilometer", "1000", "km kms", "kilometre"),
        ("inch", "0.0254", "in \" '_'", "inches"),
        ("foot", "0.3048", "ft", "feet"),
        ("yard", "0.9144", "yd yds", ""),
        ("mile", "1609.344", "mi", ""),
    ),
    "m2": (
        ("meter", "1", "m2 m_^_2 sqm sq_m", None),
        ("square_meter", "1", "", "square_metre"),
        ("foot", "0.09290304", "sqft sq_ft ft_^_2", None),
        ("square_foot", "0.09290304", "", "square_feet"),
        ("hectare", "10000", "ha", ""),
        ("acre", "4046.8564224", "", ""),
    ),
    "l": (
        ("milliliter", "0.001", "ml cc", "millilitre"),
        ("centiliter", "0.01", "cl", "centilitre"),
        ("deciliter", "0.1", "dl", "decilitre"),
        ("liter", "1", "l ltr", "litre"),
    ),
    # American and British measures differ in size, so these convert only among themselves.
    "pint": (("pint", "1", "", ""), ("quart", "2", "qt", ""), ("gallon", "8", "gal", "")),
    "fl oz": (("ounce", "1", "fl_oz floz fl_._oz", None), ("fluid_ounce", "1", "", "")),
    "s": (
        ("millisecond", "0.001", "ms msec", ""),
        ("second", "1", "s sec secs", ""),
        ("minute", "60", "min mins", ""),
        ("hour", "3600", "h hr hrs", ""),
        ("day", "86400", "", ""),
        ("week", "604800", "wk wks", ""),
    ),
    "month": (("month", "1", "mo mos", ""), ("year", "12", "yr yrs", "")),
    "byte": (
        ("byte", "1", "", ""),
        ("kilobyte", "1e3", "kb", ""),
        ("megabyte", "1e6", "mb", ""),
        ("gigabyte", "1e9", "gb", ""),
        ("terabyte", "1e12", "tb", ""),
    ),
    "bps": (("kbps", "1e3", "", ""), ("mbps", "1e6", "", ""), ("gbps", "1e9", "", "")),
    "hz": (
        ("hertz", "1", "hz", ""),
        ("kilohertz", "1e3", "khz", ""),
        ("megahertz", "1e6", "mhz", ""),
        ("gigahertz", "1e9", "ghz", ""),
    ),
    "w": (("watt", "1", "w", ""), ("kilowatt", "1000", "kw", "")),
    "wh": (("wh", "1", "", ""), ("kwh", "1000", "", "")),
    "v": (("volt", "1", "v", ""), ("kilovolt", "1000", "kv", "")),
    "km/h": (("kph", "1", "kmh km_/_h", ""), ("mph", "1.609344", "", "miles_per_hour")),
    "°c": (("celsius", "1", "°_c", "degrees_celsius degrees_c centigrade degrees_centigrade"),),
    "°f": (("fahrenheit", "1", "°_f", "degrees_fahrenheit degrees_f"),),
    "°": (("degree", "1", "° deg", ""),),
    "%": (("percent", "1", "pct", "per_cent"),),
    "pixel": (("pixel", "1", "px", ""), ("megapixel", "1e6", "mp", "")),
    "piece": (("piece", "1", "pc pcs", ""),),
    "pack": (("pack", "1", "pk", ""),),
    **{name: ((name, "1", "", ""),) for name in ("bit", "dpi", "fps", "kcal", "mah", "rpm")},
}
# The same, for units that may also stand before their number.
_CURRENCIES: _Table = {
    "usd": (("dollar", "1", "$ usd us_$", "us_dollar"),),
    "eur": (("euro", "1", "€ eur", ""),),
    "gbp": (("pound", "1", "£ gbp", None), ("pounds_sterling", "1", "", "")),
    "¥": (("yen", "1", "¥ jpy", ""),),
    "inr": (("rupee", "1", "₹ inr", ""),),
    "chf": (("franc", "1", "chf", None),),
    "aud": (("dollar", "1", "aud a_$ au_$", None), ("australian_dollar", "1", "", "")),
    "cad": (("dollar", "1", "cad c_$ ca_$", None), ("canadian_dollar", "1", "", "")),
    "cent": (("cent", "1", "¢", ""),),
}

Spelling = tuple[str, ...]


def _by_spelling(table: _Table) -> dict[Spelling, Unit]:
    units = {}
    for base, rows in table.items():
        for name, size, short, full in rows:
            whole = [] if full is None else [name, *full.split()]
            for spelling in [*whole, *(f"{word}s" for word in whole)]:
                units[tuple(spelling.split("_"))] = Unit(name, base, Decimal(size), False)
            for spelling in short.split():
                units[tuple(spelling.split("_"))] = Unit(name, base, Decimal(size), True)
    return units


UNITS = _by_spelling(_TABLE | _CURRENCIES)
CURRENCIES = {
    spelling: unit for spelling, unit in _by_spelling(_CURRENCIES).items() if unit.is_short
}
