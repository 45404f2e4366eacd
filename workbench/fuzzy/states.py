"""Which fuzzy datatypes describe which data property."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from math import isnan

import numpy as np

from workbench.core.arguments import checked
from workbench.core.errors import listing
from workbench.core.words import split_name
from workbench.fuzzy.labels import datatype_definitions, fuzzy_datatypes, numeric_range
from workbench.fuzzy.membership import Degrees, Membership
from workbench.ontology.axioms.model import DatatypeDefinition, Range
from workbench.ontology.axioms.reading import axioms, stated
from workbench.ontology.axioms.simple import simple
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Count, Expression, Facets, Only, Some, children, walk
from workbench.ontology.hierarchy import property_hierarchy
from workbench.ontology.names import label, prefixed, resolve
from workbench.ontology.store import Ontology, Problem, per_ontology
from workbench.ontology.terms import (
    RDFS,
    XSD,
    datatype_of,
    is_built_in,
    is_literal,
    lexical,
    local_name,
    number,
)

_NUMBER_TYPE = re.compile(
    r"(?i)double|float|decimal|real|rational|\w*(integer|int|long|short|byte)"
)
SOFT_THRESHOLD = "urn:pfo-workbench:softThreshold"
"""Marks a fuzzy datatype that is an edge in one definition, and no state of its property."""
_FILLER_WORDS = {"has", "is", "of", "fuzzy", "value"}


def property_memberships(onto: Ontology, iri: str) -> tuple[Membership, ...]:
    """The fuzzy datatypes of a data property, from low values to high.

    A datatype belongs to a property that is restricted to it anywhere, or whose range holds it or
    a datatype above it. One that is tied to nothing goes by its name: ``HighPrice``, ``hasPrice``.
    A property without any takes those of the properties above it.
    """
    owned = _owned(onto)
    above = property_hierarchy(onto).ancestors(iri)
    found = owned.get(iri) or {name for parent in above for name in owned.get(parent, ())}
    return tuple(sorted((fuzzy_datatypes(onto)[name] for name in found), key=_position))


@checked
def property_states(onto: Ontology, name: str) -> dict[str, Membership]:
    """The fuzzy states of a data property.

    - ``onto``: the ontology.
    - ``name``: the property, by IRI, prefixed name, local name or label.

    Returns a dictionary from each state's label to its Membership, from low values to high.

    >>> import workbench as wb
    >>> onto = wb.load_example("wine").ontology
    >>> "cheap" in wb.property_states(onto, "price")
    True
    """
    memberships = property_memberships(onto, resolve(onto, name, "data_properties"))
    labels = [label(onto, str(membership.iri)) for membership in memberships]
    return {
        text if labels.count(text) == 1 else prefixed(onto, str(membership.iri)): membership
        for text, membership in zip(labels, memberships, strict=True)
    }


@per_ontology
def numeric_properties(onto: Ontology) -> list[str]:
    """The data properties that have fuzzy datatypes, then those whose values are mostly numbers."""
    iris = onto.terms[entities(onto).data_properties].tolist()
    fuzzy = [iri for iri in iris if iri in _owned(onto)]
    samples = {iri: onto.terms[onto.pairs(iri)[1][:100]] for iri in iris if iri not in fuzzy}
    shares = {iri: np.isfinite(list(map(number, terms))) for iri, terms in samples.items()}
    return fuzzy + [iri for iri, found in shares.items() if 2 * found.sum() > len(found)]


def has_single_values(onto: Ontology, iri: str) -> bool:
    """Whether no individual is stated to have two values of the property."""
    return bool(np.diff(onto.pairs(iri)[0]).all())


def fuzzy_properties(onto: Ontology) -> list[str]:
    """The properties that have fuzzy datatypes of their own."""
    return sorted(_owned(onto))


def stated_numbers(onto: Ontology, iri: str) -> Degrees:
    """Every finite number that is stated as a value of the property."""
    distinct, places = np.unique(onto.pairs(iri)[1], return_inverse=True)
    values = np.array([number(term) for term in onto.terms[distinct]], float)[places]
    return values[np.isfinite(values)]


def declared_range(onto: Ontology, iri: str) -> tuple[float, float] | None:
    """The interval that a data property's own ``rdfs:range`` allows, if it is closed."""
    return numeric_range(axiom.expression for axiom in simple(onto, Range) if axiom.role == iri)


def number_type(onto: Ontology, iri: str) -> str:
    """The built-in datatype of a property's numbers: that of its range, or else of its values."""
    above = [iri, *property_hierarchy(onto).ancestors(iri)]
    parts = [a.expression for role in above for a in simple(onto, Range) if a.role == role]
    for part in parts:
        if isinstance(part, str) and _NUMBER_TYPE.fullmatch(local_name(part)) and is_built_in(part):
            return part
        inner = [part.datatype] if isinstance(part, Facets) else [*children(part)]
        inner += datatype_definitions(onto).get(part, []) if isinstance(part, str) else []
        parts += [each for each in inner if each not in parts]
    used = Counter(map(datatype_of, filter(is_literal, onto.terms[np.unique(onto.pairs(iri)[1])])))
    kind = next((k for k, _ in used.most_common() if _NUMBER_TYPE.fullmatch(local_name(k))), None)
    return XSD.decimal if kind not in (None, XSD.double, XSD.float) else kind or XSD.double


def range_problems(onto: Ontology) -> Iterator[Problem]:
    """Properties with values that are no numbers, or lie outside all of their datatypes' ranges."""
    for iri in fuzzy_properties(onto):
        terms = onto.terms[np.unique(onto.pairs(iri)[1])]
        if texts := [text for term in terms if isnan(number(term)) and (text := lexical(term))]:
            reason = f"No degree follows from {listing(texts, most=3)}. Write numbers as in 25.5."
            yield Problem("value not a number", iri, reason)
        spans = [membership.range for membership in property_memberships(onto, iri)]
        if not all(spans):
            continue
        low, high = np.min(np.array(spans)), np.max(np.array(spans))
        values = stated_numbers(onto, iri)
        if len(outside := values[(values < low) | (values > high)]):
            yield Problem(
                "value out of range",
                iri,
                f"Its fuzzy datatypes cover {low:g} to {high:g}, which leaves out {len(outside):,} "
                f"of its values, such as {outside[0]:g}. Shoulders are continued to reach them.",
            )


def _position(membership: Membership) -> tuple[int, float, str]:
    side = {"leftshoulder": 0, "rightshoulder": 2, "linear": 2}.get(membership.shape, 1)
    return side, float(np.mean(membership.knots)), membership.iri or ""


@per_ontology
def _owned(onto: Ontology) -> dict[str, set[str]]:
    datatypes = fuzzy_datatypes(onto).keys() - set(onto.subjects(SOFT_THRESHOLD))
    owned: dict[str, set[str]] = defaultdict(set)
    if not datatypes:
        return owned
    properties = onto.terms[entities(onto).data_properties].tolist()
    ranges: dict[object, list[Expression]] = defaultdict(list)
    for axiom in axioms(onto):
        if isinstance(axiom, Range):
            ranges[axiom.role].append(axiom.expression)
        sides = (e for part in axiom.parts for e in (part if isinstance(part, tuple) else [part]))
        for inner in (inner for side in sides for inner in walk(side)):
            if isinstance(inner, Some | Only | Count) and inner.filler:
                ranges[inner.property].append(inner.filler)
    for iri in properties:
        if found := _mentioned(onto, ranges[iri]) & datatypes:
            owned[iri] = found
    telling = {iri: _telling_words(iri) for iri in properties}
    for datatype in datatypes - set().union(*owned.values()):
        own = _telling_words(datatype)
        fitting = [iri for iri in properties if telling[iri] and telling[iri] <= own]
        most = max((len(telling[iri]) for iri in fitting), default=0)
        if len(best := [iri for iri in fitting if len(telling[iri]) == most]) == 1:
            owned[best[0]].add(datatype)
    return owned


def _mentioned(onto: Ontology, ranges: list[Expression]) -> set[str]:
    """The datatypes in these data ranges, in their definitions, and below them."""
    seen: set[str] = set()
    while ranges:
        for term in walk(ranges.pop()):
            if isinstance(term, str) and term not in seen and not is_built_in(term):
                seen.add(term)
                if term not in fuzzy_datatypes(onto):
                    ranges += _within(onto).get(term, ())
                    ranges += onto.subjects(RDFS.subClassOf, term)  # No axiom of OWL 2, but in use.
    return seen


@per_ontology
def _within(onto: Ontology) -> dict[str, list[Expression]]:
    """For each datatype, its definitions and the datatypes that narrow it."""
    within: dict[str, list[Expression]] = defaultdict(list)
    for definition in stated(onto, DatatypeDefinition):
        within[definition.datatype].append(definition.expression)
        if isinstance(definition.expression, Facets):
            within[definition.expression.datatype].append(definition.datatype)
    return within


def _telling_words(iri: str) -> set[str]:
    return {word.lower() for word in split_name(local_name(iri))} - _FILLER_WORDS
