"""A planned table as OWL: a class for the rows, a property a column, an individual a row."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, repeat
from urllib.parse import quote

import pandas as pd

from workbench.bridge.binding.features.base import YES_NO
from workbench.bridge.from_table.plan import Plan, cell_text
from workbench.bridge.from_table.variables import Variable
from workbench.bridge.storage.vocabulary import TABLE
from workbench.core.words import pieces
from workbench.fuzzy.authoring import label_property
from workbench.fuzzy.fuzzifying import first_terms
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.triples import axiom_triples
from workbench.ontology.expressions import Expression, Facets, OneOf, Value
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, XSD, Triple, literal
from workbench.tables.cells import cleaned
from workbench.tables.columns import CATEGORIES

_ISO_DATE = r"\d{4}-\d\d-\d\d.*"


def empty_ontology(name: str) -> Ontology:
    iri = f"urn:pfo-workbench:data:{quote(name, safe='')}"
    return Ontology.from_triples(
        [(iri, RDF.type, OWL.Ontology)], name=name, prefixes={"": f"{iri}#"}
    )


class Writer:
    """Gathers what is to be added to an ontology, under names that are not in use there."""

    def __init__(self, onto: Ontology, namespace: str) -> None:
        self.onto, self.namespace = onto, namespace
        self.triples: list[Triple] = []
        self._taken = {label_property(onto)}

    def ontology(self) -> Ontology:
        used = {predicate for _, predicate, _ in self.triples if predicate in TABLE}
        declared = [(predicate, RDF.type, OWL.AnnotationProperty) for predicate in used]
        prefixes = {**({"table": str(TABLE)} if used else {}), **self.onto.prefixes}
        return replace(self.onto.edit(add=[*self.triples, *declared]), prefixes=prefixes)

    def new_individual(self, name: str) -> str:
        return self._unused(quote(name, safe=""))

    def new_class(self, text: str) -> str:
        iri = self._unused(_xml_name("".join(w[0].upper() + w[1:] for w in pieces(text))))
        self.triples += [(iri, RDF.type, OWL.Class), (iri, RDFS.label, literal(text, None, "en"))]
        return iri

    def new_property(self, found: Variable, cells: pd.Series, population: str) -> str:
        """A functional property with its range and terms, which answers to the column's name."""
        iri = self._unused(_xml_name(found.column))
        self.triples += [
            (iri, RDF.type, OWL.DatatypeProperty),
            (iri, RDF.type, OWL.FunctionalProperty),
            (iri, RDFS.domain, population),
            (iri, RDFS.label, literal(found.label, language="en")),
            (iri, TABLE.column, literal(found.column)),
        ]
        if found.column not in (found.label, iri.removeprefix(self.namespace)):
            self.triples.append((iri, RDFS.label, literal(found.column)))
        said = {RDFS.comment: found.entry.description, TABLE.unit: found.entry.unit}
        self.triples += [(iri, key, literal(text)) for key, text in said.items() if text]
        self.state(ax.Range(iri, _range(found, cells)))
        self.add_terms(iri, found, XSD.decimal)
        return iri

    def add_terms(self, iri: str, found: Variable, numbers: str) -> None:
        named = Ontology.from_triples(
            [
                (iri, RDFS.label, literal(found.label)),
                *self.onto.triples(self.onto.iri, RDF.type, OWL.Ontology),
            ]
        )
        onto = self.onto if self.onto.id(iri) >= 0 else named
        self._taken.update(self.onto.terms if len(self._taken) < len(self.onto.terms) else ())
        self.triples += first_terms(onto, iri, found.terms, numbers, self._taken)

    def outcome_classes(self, iri: str, found: Variable, population: str) -> dict[str, str]:
        """A class for each of the target's values, by state."""
        classes = {state: self.new_class(f"{found.label}: {state}") for state in found.states}
        for state, kind in classes.items():
            self.state(ax.SubClassOf(kind, population))
            self.state(ax.EquivalentClasses(kind, Value(iri, state_literal(found, state))))
        self.state(ax.DisjointClasses(tuple(classes.values())))
        return classes

    def state(self, axiom: ax.Axiom) -> None:
        self.triples += axiom_triples(self.onto, axiom)

    def add_column(
        self, people: Sequence[str], iri: str, cells: pd.Series, term: Callable[[object], str]
    ) -> None:
        """A statement for each cell that is not missing. ``term`` is asked once for each value."""
        codes, values = pd.factorize(cells)
        terms = [term(value) for value in values]
        pairs = zip(people, codes.tolist(), strict=True)
        self.triples += [(who, iri, terms[code]) for who, code in pairs if code >= 0]

    def _unused(self, name: str) -> str:
        iri = first = self.namespace + name
        turns = count(2)
        while iri in self._taken or self.onto.id(iri) >= 0:
            iri = f"{first}_{next(turns)}"
        self._taken.add(iri)
        return iri


def write_columns(
    writer: Writer, plan: Plan, variables: Iterable[Variable], population: str, people: list[str]
) -> None:
    """New properties for these variables, and their values if there are ``people``."""
    for found in variables:
        cells = plan.cases[found.column]
        iri = writer.new_property(found, cells, population)
        outcome = found.column == plan.target and found.kind == CATEGORIES
        classes = writer.outcome_classes(iri, found, population) if outcome else {}
        if found.column == plan.owner:
            writer.triples.append((iri, TABLE.groupsCases, literal(True)))
        if not people:
            continue
        writer.add_column(people, iri, cells, _literals(found, cells))
        if classes:
            writer.add_column(people, RDF.type, cells, lambda state: classes[str(state)])  # noqa: B023


def memberships(people: Iterable[str], population: str) -> Iterator[Triple]:
    for kind in (OWL.NamedIndividual, population):
        yield from zip(people, repeat(RDF.type), repeat(kind))


def state_literal(found: Variable, state: str) -> str:
    if found.states == YES_NO:
        return literal(state == YES_NO[0])
    coded = all(re.fullmatch(r"-?\d+(\.\d+)?", each) for each in found.states)
    if coded and isinstance(cleaned(state), float):
        return literal(state, XSD.decimal if "." in state else XSD.integer)
    return literal(state)


def decimal_literal(number: object) -> str:
    text = cell_text(number)
    return literal(number, XSD.decimal) if "e" in text else f'"{text}"^^<{XSD.decimal}>'


def _literals(found: Variable, cells: pd.Series) -> Callable[[object], str]:
    if found.kind == CATEGORIES:
        return lambda state: state_literal(found, str(state))
    if found.range or (datatype := _datatype(cells)) == XSD.decimal:
        return decimal_literal
    if datatype == XSD.dateTime:
        return lambda cell: literal(pd.Timestamp(str(cell)).isoformat(), XSD.dateTime)
    return lambda cell: literal(cell_text(cell))


def _range(found: Variable, cells: pd.Series) -> Expression:
    """Measurements are decimals even if all were whole so far, since the next may not be."""
    if found.range:
        ends = map(decimal_literal, found.range)
        return Facets(
            XSD.decimal, tuple(zip((XSD.minInclusive, XSD.maxInclusive), ends, strict=True))
        )
    if found.states == YES_NO:
        return XSD.boolean
    if found.states:
        return OneOf(tuple(state_literal(found, state) for state in found.states))
    return _datatype(cells)


def _datatype(cells: pd.Series) -> str:
    """That of a column which is kept, though no node could describe it."""
    known = cells.dropna()
    if len(known) and known.dtype.kind in "iuf" and known.abs().max() < float("inf"):
        return XSD.decimal
    texts = known.astype(str)
    if len(known) and texts.str.fullmatch(_ISO_DATE).all():
        dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
        return XSD.dateTime if dates.notna().all() else XSD.string
    return XSD.string


def _xml_name(text: str) -> str:
    """RDF/XML can only write a property whose IRI ends in such a name.

    >>> _xml_name("weight (kg/m²)"), _xml_name("2nd visit"), _xml_name("hasAge")
    ('weight_kg_m2', '_2nd_visit', 'hasAge')
    """
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", text))
    name = "_".join(words)
    return name if name[:1].isalpha() else f"_{name}"
