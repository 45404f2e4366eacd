"""Reading an ontology by local names, since neither vocabulary has a published namespace."""

from collections import defaultdict

import numpy as np

from workbench.bridge.storage.vocabulary import NETWORK, UOFBN, VOCABULARIES, declarations
from workbench.ontology.entities import entities
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import RDF, is_iri, lexical, local_name, number

_MISSPELT = {"hasproability": "hasprobability", "probabilsticstatement": "probabilisticstatement"}


def plain_name(iri: str) -> str:
    """A local name without letter case, punctuation or the misspellings of Fukushige's paper.

    >>> plain_name("urn:x#Left-Shoulder"), plain_name("urn:x#hasProability")
    ('leftshoulder', 'hasprobability')
    """
    name = "".join(filter(str.isalnum, local_name(iri))).casefold()
    return _MISSPELT.get(name, name)


class Records:
    """The properties of an ontology's resources, whatever their namespace."""

    def __init__(self, onto: Ontology) -> None:
        self.onto = onto
        self._predicates: dict[str, list[int]] = defaultdict(list)
        for predicate in np.unique(onto.p).tolist():
            self._predicates[plain_name(onto.terms[predicate])].append(predicate)
        self._columns: dict[str, dict[str, list[str]]] = {}

    def column(self, name: str) -> dict[str, list[str]]:
        """Each subject of a property, with its values."""
        if name not in self._columns:
            column: dict[str, list[str]] = {}
            for predicate in self._predicates.get(name.casefold(), ()):
                subjects, values = (self.onto.terms[ids] for ids in self.onto.pairs(predicate))
                for subject, value in zip(subjects.tolist(), values.tolist(), strict=True):
                    column.setdefault(subject, []).append(value)
            self._columns[name] = column
        return self._columns[name]

    def all(self, subject: str, name: str) -> list[str]:
        return self.column(name).get(subject, [])

    def one(self, subject: str, name: str) -> str | None:
        return next(iter(self.all(subject, name)), None)

    def text(self, subject: str, name: str) -> str:
        return lexical(self.one(subject, name) or "")

    def number(self, subject: str, name: str) -> float:
        """NaN when there is none."""
        return number(self.one(subject, name) or "")

    def flag(self, subject: str, name: str) -> bool:
        return self.text(subject, name) in ("true", "1")

    def kinds(self, subject: str) -> set[str]:
        """The plain names of a resource's types."""
        return set(map(plain_name, self.onto.objects(subject, RDF.type)))

    def typed(self, *kinds: str) -> list[str]:
        """The resources with a type of one of these plain names."""
        members, types = self.onto.pairs(RDF.type)
        wanted = [kind for kind in np.unique(types) if plain_name(self.onto.terms[kind]) in kinds]
        return self.onto.terms[np.unique(members[np.isin(types, wanted)])].tolist()

    def name(self, term: str) -> str:
        """What a stored node or state is called: its stated name, or else its local name."""
        if stated := self.onto.value(term, UOFBN.name):
            return lexical(stated)
        return local_name(term) if is_iri(term) else self.text(term, "label") or lexical(term)


@per_ontology
def records(onto: Ontology) -> Records:
    return Records(onto)


def uofbn_nodes(onto: Ontology) -> list[str]:
    """The individuals that are nodes. A class called Node is not enough to make them so."""
    found = records(onto)
    nodes = found.typed("fuzzynode", "crispnode")
    if found.column("priorProbValue") or found.column("condProbValue"):
        nodes += found.typed("node")
    return [node for node in dict.fromkeys(nodes) if found.all(node, "hasState")]


def partitions(onto: Ontology) -> dict[str, list[str]]:
    """Each partition with its cases, which may come one by one or as a list."""
    found = records(onto)
    cases = {
        partition: [case for value in values for case in onto.items(value) or [value]]
        if not all(map(found.column("about").__contains__, values))
        else values
        for partition, values in found.column("case").items()
    }
    return {
        partition: members
        for partition, members in cases.items()
        if any(found.all(case, "about") and found.all(case, "hasProbability") for case in members)
    }


def holds_network(onto: Ontology) -> bool:
    """Whether the ontology describes a network, or part of one, in either vocabulary."""
    return bool(onto.subjects(RDF.type, UOFBN.Network) or uofbn_nodes(onto) or partitions(onto))


@per_ontology
def network_terms(onto: Ontology) -> frozenset[str]:
    """The classes and properties in which another tool wrote a network into this ontology."""
    if all(term in NETWORK for term in (*uofbn_nodes(onto), *partitions(onto))):
        return frozenset()
    names = {plain_name(term) for name in VOCABULARIES for term, _, _ in declarations(name)}
    found = entities(onto)
    schema = np.concatenate([found.classes, found.object_properties, found.data_properties])
    return frozenset(term for term in onto.terms[schema] if plain_name(term) in names)
