"""Which axioms an ontology's triples state, by the W3C's mapping from RDF to OWL 2.

Assertions of named classes and of properties are many, so they stay in the store's columns;
:func:`assertions` makes values of them for those who need every axiom.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from workbench.core.errors import WorkbenchError
from workbench.ontology.axioms import model as ax
from workbench.ontology.entities import blank_mask, entities
from workbench.ontology.expressions import (
    CONSTRUCTORS,
    is_data_range,
    overloaded,
    read_definition,
    read_expression,
    read_property,
)
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import (
    OWL,
    RDF,
    RDFS,
    SWRL,
    Triple,
    is_blank,
    is_iri,
    local_name,
)

Kind = TypeVar("Kind", bound=ax.Axiom)
_Read = Callable[[Ontology, Any], Any]


class Unread(NamedTuple):
    """Something that was meant as an axiom, and why it is none."""

    text: str
    reason: str


def _name(onto: Ontology, term: str) -> str:
    return term


def _list_of(read: _Read) -> _Read:
    def members(onto: Ontology, head: str) -> tuple[Any, ...]:
        if items := onto.items(head):
            return tuple([read(onto, item) for item in items])
        raise WorkbenchError("Its list is empty or broken.")

    return members


_CLASS, _ROLE = read_expression, read_property
_LINKS: dict[str, tuple[Callable[..., ax.Axiom], _Read, _Read]] = {
    RDFS.subClassOf: (ax.SubClassOf, _CLASS, _CLASS),
    OWL.equivalentClass: (ax.EquivalentClasses, _CLASS, _CLASS),
    OWL.disjointUnionOf: (ax.DisjointUnion, _name, _list_of(_CLASS)),
    RDFS.subPropertyOf: (ax.SubPropertyOf, _ROLE, _ROLE),
    OWL.equivalentProperty: (ax.EquivalentProperties, _ROLE, _ROLE),
    OWL.inverseOf: (ax.InverseProperties, _ROLE, _ROLE),
    RDFS.domain: (ax.Domain, _ROLE, _CLASS),
    RDFS.range: (ax.Range, _ROLE, _CLASS),
    OWL.hasKey: (ax.HasKey, _CLASS, _list_of(_ROLE)),
    OWL.sameAs: (ax.SameIndividual, _name, _name),
}
"""The axioms of one triple: how its subject and its object are read."""
_GROUPS: dict[Callable[..., ax.Axiom], tuple[str, str, _Read]] = {
    ax.DisjointClasses: (OWL.disjointWith, OWL.AllDisjointClasses, _CLASS),
    ax.DisjointProperties: (OWL.propertyDisjointWith, OWL.AllDisjointProperties, _ROLE),
    ax.DifferentIndividuals: (OWL.differentFrom, OWL.AllDifferent, _name),
}
"""The axioms that have a predicate for two members and a node for more."""
PREDICATES = {kind: predicate for predicate, (kind, _, _) in _LINKS.items()}
GROUPS = {kind: (pair, node) for kind, (pair, node, _) in _GROUPS.items()}


def axioms(onto: Ontology) -> list[ax.Axiom]:
    """Every logical axiom but the :func:`assertions`."""
    return _bulk(onto).axioms + _others(onto).axioms


def structural_axioms(onto: Ontology) -> list[ax.Axiom]:
    """:func:`axioms` without ``A SubClassOf B``, ``A SubClassOf r some C`` and ``SameAs``.

    Large ontologies consist of little else, so what needs none of them is spared their reading.
    """
    return _others(onto).axioms


def stated(onto: Ontology, kind: type[Kind]) -> list[Kind]:
    """The :func:`axioms` of one kind.

    >>> onto = Ontology.from_triples([("urn:x:owns", RDFS.domain, "urn:x:Person")])
    >>> stated(onto, ax.Domain)
    [Domain(role='urn:x:owns', expression='urn:x:Person')]
    """
    among = axioms if kind in (ax.SubClassOf, ax.SameIndividual) else structural_axioms
    return [axiom for axiom in among(onto) if isinstance(axiom, kind)]


def unread(onto: Ontology) -> list[Unread]:
    """Malformed axioms, and rules, which OWL 2 lacks."""
    return _bulk(onto).unread + _others(onto).unread


def assertions(onto: Ontology) -> Iterator[ax.Axiom]:
    """The assertions of named classes and of properties."""
    found = entities(onto)
    about = np.isin(onto.s, found.individuals)
    kinds = np.append(found.classes, onto.ids([OWL.Thing, OWL.Nothing]))
    typing = about & (onto.p == onto.id(RDF.type)) & np.isin(onto.o, kinds)
    linking = about & np.isin(onto.p, np.union1d(found.object_properties, found.data_properties))
    for s, p, o in _triples(onto, typing):
        yield ax.ClassAssertion(s, o, origin=(s, p, o))
    for triple in _triples(onto, linking):
        yield ax.PropertyAssertion(*triple, origin=triple)


def _triples(onto: Ontology, rows: np.ndarray) -> Iterator[Triple]:
    return zip(*(onto.terms[ids[rows]].tolist() for ids in (onto.s, onto.p, onto.o)), strict=True)


def _is_bulk(onto: Ontology) -> np.ndarray:
    """For each triple, whether :func:`structural_axioms` leaves it out."""
    anonymous = blank_mask(onto).copy()
    anonymous[[i for i in onto.ids([OWL.Thing, OWL.Nothing]) if i >= 0]] = True
    plain = ~anonymous
    plain[onto.pairs(OWL.someValuesFrom)[0]] = True
    under = (onto.p == onto.id(RDFS.subClassOf)) & ~anonymous[onto.s] & plain[onto.o]
    return under | (onto.p == onto.id(OWL.sameAs))


class _Reader:
    def __init__(self, onto: Ontology, rows: np.ndarray) -> None:
        self.onto = onto
        self.axioms: list[ax.Axiom] = []
        self.unread: list[Unread] = []
        annotating = np.isin(onto.s, entities(onto).annotation_properties)
        for predicate, (kind, left, right) in _LINKS.items():
            chosen = rows & (onto.p == onto.id(predicate)) & ~(annotating & (left is _ROLE))
            for triple in _triples(onto, chosen):
                s, _, o = triple
                if left is _CLASS and is_iri(s) and is_data_range(onto, s):
                    if kind is ax.EquivalentClasses:
                        self.add(ax.DatatypeDefinition, triple, (_name, s), (_CLASS, o))
                elif is_iri(s) or kind not in (ax.InverseProperties, ax.DisjointUnion):
                    self.add(kind, triple, (left, s), (right, o))

    def add(self, kind: Callable[..., ax.Axiom], origin: Triple, *parts: tuple[_Read, Any]) -> None:
        try:
            self.axioms.append(kind(*[read(self.onto, t) for read, t in parts], origin=origin))
        except WorkbenchError as error:
            s, o = (local_name(term) if is_iri(term) else "…" for term in origin[::2])
            self.unread.append(Unread(f"{s} {kind.__name__} {o}", str(error)))

    def definitions(self) -> None:
        """OWL 1 hangs a constructor on the name itself."""
        onto = self.onto
        for triple in (t for p in CONSTRUCTORS for t in onto.triples(p=p) if is_iri(t[0])):
            name = triple[0]
            kind = ax.DatatypeDefinition if is_data_range(onto, name) else ax.EquivalentClasses
            self.add(kind, triple, (_name, name), (read_definition, triple))
        for node in overloaded(onto):
            role = onto.value(node, OWL.onProperty)
            shown = f"A restriction on {label(onto, role)}" if role else "An expression"
            self.unread.append(
                Unread(shown, "It says several things at once, and only one is read.")
            )

    def groups(self) -> None:
        onto = self.onto
        for kind, (predicate, node_type, read) in _GROUPS.items():
            for triple in onto.triples(p=predicate):
                self.add(kind, triple, (_each(read), triple[::2]))
            for triple in onto.triples(p=RDF.type, o=node_type):
                for link in (OWL.members, OWL.distinctMembers):
                    for head in onto.objects(triple[0], link):
                        self.add(kind, triple, (_list_of(read), head))

    def properties(self) -> None:
        for triple in self.onto.triples(p=OWL.propertyChainAxiom):
            self.add(ax.PropertyChain, triple, (_list_of(_ROLE), triple[2]), (_ROLE, triple[0]))
        for trait in ax.Trait:
            for triple in self.onto.triples(p=RDF.type, o=OWL[f"{trait}Property"]):
                self.add(ax.Characteristic, triple, (_ROLE, triple[0]), (_name, trait))

    def individuals(self) -> None:
        onto = self.onto
        for triple in _triples(onto, (onto.p == onto.id(RDF.type)) & blank_mask(onto)[onto.o]):
            self.add(ax.ClassAssertion, triple, (_name, triple[0]), (_CLASS, triple[2]))
        for triple in onto.triples(p=OWL.assertionProperty):
            node, _, role = triple
            source = onto.value(node, OWL.sourceIndividual)
            target = onto.value(node, OWL.targetIndividual) or onto.value(node, OWL.targetValue)
            if source and target:
                parts = (_name, source), (_ROLE, role), (_name, target)
                self.add(ax.NegativeAssertion, triple, *parts)
            else:
                self.unread.append(Unread("A negative assertion", "It lacks one of its ends."))

    def rules(self) -> None:
        for rule in self.onto.subjects(RDF.type, SWRL.Imp):
            name = label(self.onto, rule)
            shown = "A SWRL rule" if is_blank(name) else f"The SWRL rule {name}"
            self.unread.append(Unread(shown, "Rules are not applied."))


def _each(read: _Read) -> Callable[[Ontology, Any], Any]:
    def members(onto: Ontology, terms: Sequence[str]) -> tuple[Any, ...]:
        return tuple([read(onto, term) for term in terms])

    return members


@per_ontology
def _bulk(onto: Ontology) -> _Reader:
    return _Reader(onto, _is_bulk(onto))


@per_ontology
def _others(onto: Ontology) -> _Reader:
    reader = _Reader(onto, ~_is_bulk(onto))
    reader.definitions()
    reader.groups()
    reader.properties()
    reader.individuals()
    reader.rules()
    return reader
