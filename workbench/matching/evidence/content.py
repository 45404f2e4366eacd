"""Evidence from what is said about entities: identifiers, definitions, values and instances."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from workbench.core.sparse import (
    Floats,
    Ints,
    Matrix,
    bags,
    column_counts,
    incidence,
    positions,
    row_products,
    scaled,
    widths,
)
from workbench.core.words import pieces
from workbench.matching.blocking import nearest, unit_rows
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import INDIVIDUAL, Inventory, Sides
from workbench.matching.names.normalising import base_form
from workbench.matching.tuning import Content, Search
from workbench.ontology.entities import literal_mask
from workbench.ontology.terms import OWL, RDF, SKOS, is_literal, lexical


class Channel(Protocol):
    """A way of telling how alike two entities are, from 0 to 1."""

    def alike(self) -> tuple[Ints, Ints]: ...

    def compare(self, sources: Ints, targets: Ints) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Profiles:
    """A row of features for each entity of either side, scaled so that products are cosines."""

    source: Matrix
    target: Matrix

    def alike(self) -> tuple[Ints, Ints]:
        return nearest(self.source, self.target, *Search.content)

    def compare(self, sources: Ints, targets: Ints) -> Floats:
        return row_products(self.source, sources, self.target, targets).round(5)


def identifiers(sides: Sides) -> Profiles:
    """Each entity's own IRI, and those that it is stated to be the same as."""

    def aliases(side: Inventory) -> Iterator[tuple[int, str]]:
        yield from enumerate(side.iris.tolist())
        for predicate in (OWL.sameAs, SKOS.exactMatch):
            for entity, _, other in side.onto.triples(p=predicate):
                if entity in side.position:
                    yield side.position[entity], other

    return Profiles(*bags(map(aliases, sides), map(len, sides))[:2])


def definitions(sides: Sides) -> Profiles:
    """The words of definitions and comments."""
    if not all(side.definitions for side in sides):
        return nothing(sides)
    words = (
        ((entity, base_form(piece)) for entity, text in side.definitions for piece in pieces(text))
        for side in sides
    )
    return _discounted(*bags(words, map(len, sides))[:2], few=Content.few / 2)


def values(sides: Sides) -> Profiles:
    """The data values of individuals, whole and word by word, with those of records that belong
    to them alone (an address)."""
    if not all(INDIVIDUAL in side.kinds for side in sides):
        return nothing(sides)
    left, right, _ = bags(map(_literal_words, sides), (len(side.onto.terms) for side in sides))
    held = _holders(sides[0]) @ left, _holders(sides[1]) @ right
    # An age and a sex agree by chance: believe a record as far as it singles one individual out.
    count = max(sum(np.count_nonzero(widths(side)) for side in held), 1)
    surprise = np.log(count / (column_counts(held[0]) + column_counts(held[1])).clip(1, count))
    telling = (side.sign() @ surprise for side in held)
    beliefs = (np.sqrt(nats / (nats + np.log(count) + Content.few)) for nats in telling)
    return Profiles(*map(scaled, unit_rows(*held), beliefs))


def instances(sides: Sides, sources: Ints, targets: Ints) -> Profiles:
    """A class's members and a property's facts, among the individuals that are paired."""
    individual = sides[0].kinds[sources] == INDIVIDUAL
    if not individual.any():
        return nothing(sides)
    uses = (
        _uses(side, {term: pair for pair, term in enumerate(side.ids[own[individual]].tolist())})
        for side, own in zip(sides, (sources, targets), strict=True)
    )
    return _discounted(*bags(uses, map(len, sides))[:2], few=Content.few)


def nothing(sides: Sides) -> Profiles:
    return Profiles(*bags(((), ()), map(len, sides))[:2])


def _discounted(left: Matrix, right: Matrix, few: float) -> Profiles:
    """Cosines that count for less where a row has few features."""
    sizes = widths(left), widths(right)
    rows = zip(unit_rows(left, right), sizes, strict=True)
    return Profiles(*(scaled(side, np.sqrt(size / (size + few))) for side, size in rows))


def _literal_words(side: Inventory) -> Iterator[tuple[int, str]]:
    onto = side.onto
    for term in np.flatnonzero(literal_mask(onto)).tolist():
        words = [piece.casefold() for piece in pieces(lexical(onto.terms[term]))]
        yield from ((term, word) for word in words)
        if len(words) > 1:
            yield term, "".join(words)


def _holders(side: Inventory) -> Matrix:
    """Entity by term: an individual's values, and at half weight those of its own records."""
    onto, terms = side.onto, np.arange(len(side.onto.terms), dtype=np.int32)
    stated = onto.p != onto.id(RDF.type)
    facts = incidence(terms, terms, (onto.s[stated], onto.o[stated]))
    own = scaled(facts[side.ids], side.kinds == INDIVIDUAL)
    private = np.bincount(onto.o, minlength=len(terms)) == 1
    return own + scaled(own, columns=private / 2) @ facts


def _uses(side: Inventory, paired: Mapping[int, int]) -> Iterator[tuple[int, object]]:
    onto = side.onto
    members = positions(side.ids, np.fromiter(paired, np.int32))
    pair, kind = structure(onto).ancestors[members].nonzero()
    above = kind != members[pair]
    yield from zip(kind[above].tolist(), pair[above].tolist(), strict=True)
    properties = positions(side.ids, onto.p)
    rows = (properties >= 0) & np.isin(onto.s, side.ids[members])
    for entity, s, o in zip(*(c[rows].tolist() for c in (properties, onto.s, onto.o)), strict=True):
        if o in paired:
            yield entity, (paired[s], paired[o])
        elif is_literal(value := onto.terms[o]):
            yield entity, (paired[s], lexical(value).casefold())
