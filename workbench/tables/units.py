"""Units of measurement: in a cell (``50 kg``), in a row of their own, or in a column's name."""

import re
import unicodedata
from collections.abc import Hashable

import pandas as pd

CURRENCY = r"(?:US|AU|CA|NZ|R)?\$|[€£¥₹]|USD|EUR|GBP|CHF"
_METRIC = r"(?:[kcdmµμunpf]|mc)?(?:g|m|l|mol|s|eq|iu|u|pa|hz|cal|j|w|v|gy|osm)"
_NAMED = (
    r"(?:year|yr|month|week|wk|day|hour|hr|minute|min|second|sec|msec|lb|pound|mile|dollar|euro"
    r"|point|beat|breath|cell|unit|degree|met(?:er|re)|lit(?:er|re)|(?:kilo)?gram)s?"
    r"|y|mo|d|h|oz|ft|in|inch(?:es)?|mi|mph|kph|mm ?hg|cm ?h2o|bpm|rpm|ppm|ppb|bar|psi|db|kwh|cc"
    r"|jahre?|tage?|ans?|jours?|años?|percent|[°º] ?[cf]?|[%‰℃℉]|10[\^*]\d+"
)
_SIMPLE = rf"(?:{_METRIC}|{_NAMED}|{CURRENCY})(?:\^?[23]|[²³])?"
_UNIT = re.compile(
    rf"(?:{_SIMPLE}|1?(?=/))(?: ?(?:/|per ) ?(?:[\d.]+ ?)?{_SIMPLE})*", re.IGNORECASE
)
_SPELLINGS = {
    "y": "year",
    "yr": "year",
    "mo": "month",
    "wk": "week",
    "d": "day",
    "h": "hour",
    "hr": "hour",
    "min": "minute",
    "s": "second",
    "sec": "second",
    "percent": "%",
    "kilogram": "kg",
    "gram": "g",
    "pound": "lb",
    "eur": "€",
    "usd": "$",
    "gbp": "£",
}
_IN_NAME = re.compile(r".+[(\[]([^()\[\]]+)[)\]]")


def is_unit(text: str) -> bool:
    """Whether text is a unit in common use. One capital is more often a code, as in ``12M``.

    >>> is_unit("kg/m²"), is_unit("mmHg"), is_unit("th"), is_unit("M")
    (True, True, False, False)
    """
    return bool(text) and text not in "DGHJMSY" and bool(_UNIT.fullmatch(text))


def same_unit(first: str, second: str) -> bool:
    """Whether two units differ in nothing but their spelling.

    >>> same_unit("Years", "yr"), same_unit("mm Hg", "mmHg"), same_unit("kg", "lb")
    (True, True, False)
    """
    return plain_unit(first) == plain_unit(second)


def plain_unit(unit: str) -> str:
    """One spelling for those that mean the same."""
    text = unicodedata.normalize("NFKC", unit.replace("º", "°")).lower()
    text = re.sub(r"(?<=[a-z]{2})s$|[ ^]", "", text).replace("μ", "u")
    return _SPELLINGS.get(text, text)


def unbracketed(text: str) -> str:
    return text[1:-1].strip() if text[:1] + text[-1:] in ("()", "[]") else text


def unit_of(table: pd.DataFrame | pd.Series, column: Hashable) -> str:
    """The unit that the file gave a column, or that its name ends in; blank if there is none.

    >>> unit_of(pd.DataFrame(), "weight (kg)"), unit_of(pd.DataFrame(), "weight (before)")
    ('kg', '')
    """
    named = _IN_NAME.fullmatch(str(column))
    in_name = named[1] if named and is_unit(named[1]) else ""
    return table.attrs.get("units", {}).get(column, in_name)


def without_unit(cells: pd.Series, unit: str) -> pd.Series:
    """Take a node's unit off cells that were too few to be known for measurements."""
    if cells.dtype != "str":
        return cells
    number, sign = r"([-+]?[0-9.]+)", re.escape(unit)
    return cells.str.replace(rf"^(?:{number} ?{sign}|{sign} ?{number})$", r"\1\2", regex=True)
