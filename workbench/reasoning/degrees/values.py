"""How far literals fall in data ranges, and how far one data range falls in another."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import cached_property, reduce
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench import limits
from workbench.fuzzy.labels import datatype_definitions, fuzzy_datatypes
from workbench.fuzzy.membership import Degrees
from workbench.ontology.expressions import And, Expression, Facets, Not, OneOf, Or, children
from workbench.ontology.store import Ontology
from workbench.ontology.terms import (
    OWL,
    RDF,
    RDFS,
    XSD,
    datatype_of,
    is_literal,
    language_of,
    lexical,
    literal,
    number,
)
from workbench.reasoning.degrees.logic import Logic

Bounds = tuple[Degrees, Degrees]

_REALS = {XSD.double, XSD.float, XSD.decimal, OWL.real, OWL.rational}
_INTEGERS = {
    XSD.integer: (-np.inf, np.inf),
    XSD.nonNegativeInteger: (0, np.inf),
    XSD.positiveInteger: (1, np.inf),
    XSD.nonPositiveInteger: (-np.inf, 0),
    XSD.negativeInteger: (-np.inf, -1),
}
for _name, _bits in {"byte": 8, "short": 16, "int": 32, "long": 64}.items():
    _INTEGERS[XSD[_name]] = -(2.0 ** (_bits - 1)), 2.0 ** (_bits - 1) - 1
    _INTEGERS[XSD[f"unsigned{_name.title()}"]] = 0, 2.0**_bits - 1
_NUMBERS = _REALS | _INTEGERS.keys()
_DECIMAL = r'^"(?P<digits>-?[0-9]+(?:\.[0-9]+)?)"'
_TEXTS = {XSD.string, RDF.PlainLiteral, RDF.langString}
_ORDERS = {
    XSD.minInclusive: np.greater_equal,
    XSD.minExclusive: np.greater,
    XSD.maxInclusive: np.less_equal,
    XSD.maxExclusive: np.less,
}
_LENGTHS = {XSD.length: np.equal, XSD.minLength: np.greater_equal, XSD.maxLength: np.less_equal}


def value_of(term: str) -> object:
    """What a term denotes, so that ``5`` and ``5.0`` compare equal."""
    if not is_literal(term):
        return term
    text, datatype = lexical(term), datatype_of(term)
    if datatype in _NUMBERS:
        with suppress(InvalidOperation):
            if not (value := Decimal(text)).is_nan():
                return value
    if datatype == XSD.boolean:
        return datatype, text.lower() in ("true", "1")
    return (text, language_of(term).lower()) if datatype in _TEXTS else term


class Sample:
    """Terms to be tested, with their readings as numbers and as text."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = list(terms)

    @cached_property
    def numbers(self) -> Degrees:
        """Plain decimals are read all at once, and anything else one by one."""
        terms = pa.array(self.terms, pa.large_string())
        digits = pc.struct_field(pc.extract_regex(terms, _DECIMAL), "digits")
        numbers = np.array(digits.cast(pa.float64()).fill_null(np.nan))
        others = np.flatnonzero(np.isnan(numbers))
        numbers[others] = [number(self.terms[place]) for place in others]
        return numbers

    @cached_property
    def texts(self) -> pa.Array:
        return pa.array(map(lexical, self.terms), pa.large_string(), size=len(self.terms))

    @cached_property
    def datatypes(self) -> pd.Series:
        return pd.Series([datatype_of(t) if is_literal(t) else "" for t in self.terms], dtype=str)

    @cached_property
    def values(self) -> pd.Series:
        return pd.Series(list(map(value_of, self.terms)), dtype=object)

    @cached_property
    def moments(self) -> pd.Series:
        return pd.to_datetime(self.texts.to_pandas(), errors="coerce", utc=True, format="ISO8601")

    def exactly(self, holds: Any) -> Bounds:
        return np.asarray(holds, float), np.asarray(holds, float)

    def at_least(self, holds: Any = False) -> Bounds:
        return np.zeros(len(self.terms)) + np.asarray(holds, float), np.ones(len(self.terms))


class DataRanges:
    """Numbers of every XSD type compare by value, as do numbers that are stored as plain text."""

    def __init__(self, onto: Ontology, logic: Logic) -> None:
        self.onto, self.logic, self.fuzzy = onto, logic, fuzzy_datatypes(onto)
        self._definitions: dict[str, Expression | None] = {}

    def bounds(self, data_range: Expression, sample: Sample) -> Bounds:
        """The least and the greatest degree that each term can have in the range."""
        match data_range:
            case str(iri) if definition := self._definition(iri):
                return self.bounds(definition, sample)
            case str(iri):
                return self._named(iri, sample)
            case Not(part):
                low, high = self.bounds(part, sample)
                return 1 - high, 1 - low
            case Or(parts):
                return self.bounds(Not(And(tuple(map(Not, parts)))), sample)
            case OneOf(members):
                wanted = list(map(value_of, members))
                numbers = [float(value) for value in wanted if isinstance(value, Decimal)]
                typed = sample.datatypes.isin(_NUMBERS)
                return sample.exactly(
                    sample.values.isin(wanted) | np.isin(sample.numbers, numbers) & ~typed
                )
            case And(parts):
                each = [self.bounds(part, sample) for part in parts]
            case Facets(datatype, facets):
                each = [self.bounds(datatype, sample), *(_facet(*f, sample) for f in facets)]
            case _:
                return sample.at_least()
        lows, highs = zip(*each, strict=True)
        return reduce(self.logic.both, lows), reduce(self.logic.both, highs)

    def inclusions(self, subs: Sequence[Expression], sups: Sequence[Expression]) -> Degrees:
        """For each pair, 1 less the most by which a value's degree in sub passes that in sup.

        Curves are straight between their bends, so it is enough to look at and beside those.
        """
        found = np.zeros((len(subs), len(sups)))
        listed = {i: sub.members for i, sub in enumerate(subs) if isinstance(sub, OneOf)}
        members = Sample(member for group in listed.values() for member in group)
        owners = np.repeat(list(listed), [len(group) for group in listed.values()]).astype(int)
        for j, sup in enumerate(sups if listed else ()):
            found[list(listed), j] = 1
            np.minimum.at(found[:, j], owners, self.bounds(sup, members)[0])
        sub_bends, sup_bends = (
            {i: bends for i, part in enumerate(side) if (bends := self._bends(part)) is not None}
            for side in (subs, sups)
        )
        if sub_bends.keys() - listed and sup_bends:
            sample = _around([*sub_bends.values(), *sup_bends.values()])
            lows = np.array([self.bounds(sups[j], sample)[0] for j in sup_bends])
            for i in sub_bends.keys() - listed:
                found[i, list(sup_bends)] = 1 - (self.bounds(subs[i], sample)[1] - lows).max(axis=1)
        return found.clip(0, 1)

    def _named(self, iri: str, sample: Sample) -> Bounds:
        if iri == RDFS.Literal:
            return sample.exactly(np.ones(len(sample.terms)))
        x = sample.numbers
        if iri in self.fuzzy:
            degrees = self.fuzzy[iri](x)
            degrees = np.ceil(degrees) if self.logic.classical else degrees
            return np.nan_to_num(degrees, nan=0), np.nan_to_num(degrees, nan=1)
        if iri in _NUMBERS:
            holds = ~np.isnan(x)
            if iri in _INTEGERS:
                holds = (x == np.floor(x)) & (x >= _INTEGERS[iri][0]) & (x <= _INTEGERS[iri][1])
            vague = sample.datatypes.isin(self.fuzzy).to_numpy()
            return holds.astype(float), (holds | vague).astype(float)
        return sample.at_least(sample.datatypes.isin(_TEXTS if iri in _TEXTS else [iri]))

    def _definition(self, iri: str) -> Expression | None:
        """What a crisp datatype of the ontology's own stands for, if that unfolds to an end."""
        if iri in self.fuzzy or iri in XSD:
            return None
        if iri not in self._definitions:
            definition = next(iter(datatype_definitions(self.onto).get(iri, ())), None)
            self._definitions[iri] = definition if definition and self._ends(definition) else None
        return self._definitions[iri]

    def _ends(self, definition: Expression) -> bool:
        pending = [(definition, 1)]
        for _ in range(len(self.onto)):
            if not pending or pending[-1][1] > limits.EXPRESSION_DEPTH:
                break
            part, depth = pending.pop()
            inside = [part.datatype] if isinstance(part, Facets) else list(children(part))
            if isinstance(part, str) and part not in self.fuzzy:
                inside = datatype_definitions(self.onto).get(part, [])[:1]
            pending += [(inner, depth + 1) for inner in inside]
        return not pending

    def _bends(self, data_range: Expression, alone: bool = True) -> list[float] | None:
        """Where a range of numbers bends or jumps. None for text, and for curves that may cross."""
        match data_range:
            case str(iri) if iri in self.fuzzy:
                return list(self.fuzzy[iri].bends) if alone else None
            case str(iri) if definition := self._definition(iri):
                return self._bends(definition, alone)
            case str(iri):
                return list(_INTEGERS.get(iri, ())) if iri in _NUMBERS else None
            case Not(part):
                return self._bends(part, alone)
            case OneOf(members) if all(isinstance(value_of(m), Decimal) for m in members):
                return list(map(number, members))
            case Facets(datatype, facets) if all(facet in _ORDERS for facet, _ in facets):
                each = [self._bends(datatype, False), [number(limit) for _, limit in facets]]
            case And(parts) | Or(parts):
                each = [self._bends(part, False) for part in parts]
            case _:
                return None
        return None if None in each else [bend for bends in each for bend in bends or ()]


def _facet(facet: str, limit: str, sample: Sample) -> Bounds:
    if facet in _ORDERS and not np.isnan(number(limit)):
        holds = _ORDERS[facet](sample.numbers, number(limit))
        return holds.astype(float), (holds | np.isnan(sample.numbers)).astype(float)
    if facet in _ORDERS and pd.notna(moment := Sample([limit]).moments[0]):
        holds = _ORDERS[facet](sample.moments, moment)
        return holds.to_numpy(float), (holds | sample.moments.isna()).to_numpy(float)
    if facet in _LENGTHS:
        return sample.exactly(_LENGTHS[facet](pc.utf8_length(sample.texts), number(limit)))
    if facet == XSD.pattern:
        with suppress(pa.ArrowInvalid):  # Arrow's engine takes linear time on any pattern.
            return sample.exactly(pc.match_substring_regex(sample.texts, f"^(?:{lexical(limit)})$"))
    return sample.at_least()


def _around(bends: Iterable[list[float]]) -> Sample:
    x = np.array([0, *(bend for group in bends for bend in group)], float)
    x = x[np.isfinite(x)]
    beside = np.nextafter(x, -np.inf), np.nextafter(x, np.inf), np.ceil(x) - 1, np.floor(x) + 1
    return Sample(map(literal, np.unique([x, *beside])))
