"""The values of OWL 2's datatypes, and the cells into which some data ranges cut them.

A finite list of witnesses stands for all values: each one that a range mentions, and one for each
stretch between two of those, with the number of values in that stretch.
"""

import math
import re
from base64 import b64decode
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from operator import eq, ge, gt, le, lt
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError, canonicalize

import numpy as np

from workbench.ontology.expressions import Facets, OneOf
from workbench.ontology.terms import OWL, RDF, XSD, datatype_of, language_of, lexical

Leaf = str | Facets | OneOf
"""A data range that is not made of others."""


class Datum(NamedTuple):
    """Equal values are equal here. ``tag`` is a language, a time zone or the sign of a zero."""

    space: str
    value: Any
    tag: Any = ""


_INF = math.inf
_WHOLE = {
    XSD.integer: (-_INF, _INF),
    XSD.nonNegativeInteger: (0, _INF),
    XSD.positiveInteger: (1, _INF),
    XSD.nonPositiveInteger: (-_INF, 0),
    XSD.negativeInteger: (-_INF, -1),
}
for _name, _bits in {"byte": 8, "short": 16, "int": 32, "long": 64}.items():
    _WHOLE[XSD[_name]] = -(2 ** (_bits - 1)), 2 ** (_bits - 1) - 1
    _WHOLE[XSD[f"unsigned{_name.title()}"]] = 0, 2**_bits - 1
_TEXTS = {
    XSD.string: r"(?s).*",
    XSD.normalizedString: r"[^\t\n\r]*",
    XSD.token: r"([^\t\n\r ]+( [^\t\n\r ]+)*)?",
    XSD.NMTOKEN: r"[\w.:-]+",
    XSD.Name: r"([^\W\d]|:)[\w.:-]*",
    XSD.NCName: r"[^\W\d][\w.-]*",
    XSD.language: r"[a-zA-Z]{1,8}(-[a-zA-Z0-9]{1,8})*",
}
_FLOATS: dict[str, Any] = {XSD.float: (np.float32, np.int32), XSD.double: (np.float64, np.int64)}
_SPACES = {
    **dict.fromkeys([*_WHOLE, XSD.decimal, OWL.rational, OWL.real], OWL.real),
    **dict.fromkeys([*_TEXTS, RDF.PlainLiteral, RDF.langString], XSD.string),
    **{iri: iri for iri in (*_FLOATS, XSD.boolean, XSD.anyURI, XSD.dateTime, RDF.XMLLiteral)},
    **{iri: iri for iri in (XSD.hexBinary, XSD.base64Binary, XSD.date)},
    XSD.dateTimeStamp: XSD.dateTime,
}
_ORDERED = (OWL.real, XSD.dateTime, XSD.date, *_FLOATS)
_BOUNDS = {XSD.minInclusive: ge, XSD.minExclusive: gt, XSD.maxInclusive: le, XSD.maxExclusive: lt}
_LENGTHS = {XSD.length: eq, XSD.minLength: ge, XSD.maxLength: le}
_ILL, _IRRATIONAL = "ill-typed", "irrational"
FEW = 16
"""A stretch of up to so many values is listed in full."""


def known(leaf: Leaf) -> bool:
    """Whether it can be told which values lie in a data range."""
    if isinstance(leaf, OneOf):
        return all(map(datum, leaf.members))
    if isinstance(leaf, str):
        return leaf in _SPACES and leaf != XSD.date  # OWL 2 leaves open what a date is.
    allowed = _BOUNDS if _SPACES.get(leaf.datatype) in _ORDERED else _LENGTHS
    return leaf.datatype in _SPACES and all(
        facet in allowed
        and (limit := datum(term)) is not None
        and limit.space == (_SPACES[leaf.datatype] if allowed is _BOUNDS else OWL.real)
        for facet, term in leaf.facets
    )


@lru_cache(2**16)
def datum(term: str) -> Datum | None:
    """A literal's value, or None if its datatype is unknown."""
    kind = datatype_of(term) if '"' in term else ""
    if kind not in _SPACES:
        return None
    try:
        found = Datum(_SPACES[kind], *_parsed(kind, lexical(term), language_of(term)))
    except (ValueError, KeyError, ZeroDivisionError, ParseError):
        far = _SPACES[kind] == XSD.dateTime and re.match(r"-\d{4}|\d{5}|0000", lexical(term))
        return None if far or kind == XSD.date else Datum(_ILL, term)
    return found if contains(kind, found) else Datum(_ILL, term)


def ill_typed(value: Datum) -> bool:
    return value.space == _ILL


def _parsed(kind: str, text: str, language: str) -> tuple[Any, Any]:
    space = _SPACES[kind]
    if space == OWL.real:
        if re.search(r"[eE][+-]?\d{4}", text):
            raise ValueError(text)
        return Fraction(text), ""
    if space in _FLOATS:
        with np.errstate(over="ignore"):
            number = _FLOATS[space][0](text)
        return (None, "") if np.isnan(number) else (float(number), bool(np.signbit(number)))
    if space in (XSD.dateTime, XSD.date):
        text = text.strip()[: 10 if space == XSD.date else None]
        text, days = re.subn("T24:00:00", "T00:00:00", text)
        moment = datetime.fromisoformat(text)
        seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() + days * 86400
        return Fraction(seconds), "" if moment.tzinfo is None else str(moment.utcoffset())
    if kind == RDF.PlainLiteral and "@" in text:
        text, _, language = text.rpartition("@")
    readers: dict[str, Any] = {
        XSD.boolean: lambda: {"true": True, "1": True, "false": False, "0": False}[text.strip()],
        XSD.hexBinary: lambda: bytes.fromhex(text),
        XSD.base64Binary: lambda: b64decode(text),
        RDF.XMLLiteral: lambda: canonicalize(f"<x>{text}</x>"),
    }
    return readers[space]() if space in readers else text, language.lower()


def contains(leaf: Leaf, value: Datum) -> bool:
    """Whether a value lies in a :func:`known` data range."""
    if isinstance(leaf, OneOf):
        return value in _members(leaf)
    if isinstance(leaf, Facets):
        return contains(leaf.datatype, value) and all(_meets(value, *f) for f in leaf.facets)
    if _SPACES[leaf] != value.space:
        return False
    if value.tag == _IRRATIONAL and value.space == OWL.real:
        return leaf == OWL.real
    if leaf in _WHOLE:
        return value.value.denominator == 1 and _WHOLE[leaf][0] <= value.value <= _WHOLE[leaf][1]
    if leaf == XSD.decimal:
        return pow(10, value.value.denominator.bit_length(), value.value.denominator) == 0
    if leaf in _TEXTS:
        return not value.tag and bool(re.fullmatch(_TEXTS[leaf], value.value))
    return bool(value.tag) or leaf not in (RDF.langString, XSD.dateTimeStamp)


@lru_cache(2**12)
def _members(listed: OneOf) -> set[Datum | None]:
    return set(map(datum, listed.members))


def _meets(value: Datum, facet: str, term: str) -> bool:
    limit = getattr(datum(term), "value", None)
    if value.value is None or limit is None:
        return False
    if facet in _LENGTHS:
        return hasattr(value.value, "__len__") and _LENGTHS[facet](len(value.value), limit)
    return _BOUNDS[facet](value.value, limit)


def witnesses(leaves: Iterable[Leaf]) -> dict[Datum, float]:
    """Values that show every way to lie in some of the ranges, with how many each stands for."""
    marks: dict[str, set[Any]] = {}
    listed: dict[Datum, float] = {}
    for leaf in leaves:
        if isinstance(leaf, OneOf):
            values = [v for v in map(datum, leaf.members) if v and not ill_typed(v)]
            listed |= dict.fromkeys(values, 1)
            for value in (v for v in values if v.space in _ORDERED):
                marks.setdefault(value.space, set()).add(value.value)
            continue
        kind, facets = (leaf, ()) if isinstance(leaf, str) else (leaf.datatype, leaf.facets)
        own = marks.setdefault(_SPACES[kind], set())
        own.update(Fraction(end) for end in _WHOLE.get(kind, ()) if abs(end) != _INF)
        own.update(getattr(datum(term), "value", None) for _, term in facets)
    found: dict[Datum, float] = {}
    for space, ends in marks.items():
        for value, tag, count in _stretches(space, sorted(ends - {None})):
            found[Datum(space, value, tag)] = count
    return found | listed


def _stretches(space: str, ends: list[Any]) -> Iterator[tuple[Any, Any, float]]:
    if space == XSD.boolean:
        yield from ((truth, "", 1) for truth in (False, True))
    elif space in _FLOATS:
        yield from _floats(_FLOATS[space], ends)
    elif space == OWL.real:
        yield from _reals(ends or [Fraction(0)])
    elif space in _ORDERED:
        ends = ends or [Fraction(0)]
        between = [ends[0] - 1, *((a + b) / 2 for a, b in pairwise(ends)), ends[-1] + 1]
        yield from ((moment, zone, _INF) for moment in between for zone in ("", "some"))
        yield from ((end, "", 1) for end in ends)
        yield from ((end, "some", _INF) for end in ends if space == XSD.dateTime)
    else:
        lengths = {0, 1, 9, *(max(0, int(end) + step) for end in ends for step in (-1, 0, 1))}
        for length in sorted(min(length, 10**6) for length in lengths):
            if space in (XSD.hexBinary, XSD.base64Binary):
                yield b"\xfe" * length, "", 256 ** min(length, 8)
                continue
            for first in "Q_:7§ \t" if space == XSD.string else "§":
                yield (first + "Q" * length)[:length], "", _INF if length else 1
            if space == XSD.string:
                yield "Q" * length, "some", _INF


def _reals(ends: list[Fraction]) -> Iterator[tuple[Any, Any, float]]:
    yield from ((end, "", 1) for end in ends)
    far = Fraction(10**30)
    for low, high in pairwise([ends[0] - far, *ends, ends[-1] + far]):
        whole = range(math.floor(low) + 1, math.ceil(high))
        count = whole.stop - whole.start
        for number in whole if count <= FEW else whole[:1]:
            yield Fraction(number), "", 1 if count <= FEW else count
        step = Fraction(1, 10)
        while step * 4 > high - low:
            step /= 10
        inner = (math.floor(low / step) + 1) * step + step / 10
        yield from ((inner, "", _INF), (inner + step / 3, "", _INF), (inner, _IRRATIONAL, _INF))


def _floats(types: Any, ends: list[float]) -> Iterator[tuple[Any, Any, float]]:
    """Floats are finitely many, and in the order of their bits."""
    real, whole = types
    sizes = {int(real(abs(end)).view(whole)) for end in (*ends, 0.0, _INF)}
    yield None, "", 1
    for negative in (False, True):
        counts = dict.fromkeys(sizes, 1)
        counts |= {a + 1: b - a - 1 for a, b in pairwise(sorted(sizes)) if b > a + 1}
        for bits, count in counts.items():
            yield float(whole(bits).view(real)) * (-1 if negative else 1), negative, count
