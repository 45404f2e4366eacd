"""The stated class and property hierarchies, and their closures."""

from functools import cached_property

import numpy as np
from scipy import sparse

from workbench.core.sparse import incidence, row, transitive_closure
from workbench.ontology.entities import entities
from workbench.ontology.store import Ids, Ontology, per_ontology
from workbench.ontology.terms import OWL, RDFS


class Hierarchy:
    """Named terms ordered by "is a kind of". Matrices are indexed by position in ``iris``.

    ``direct[i, j]`` says that i is stated to be under j; an equivalence links both ways.
    ``closure`` adds each term itself and every chain of links.
    """

    def __init__(self, onto: Ontology, ids: Ids, direct: sparse.csr_array) -> None:
        self.ids = ids
        self.iris: list[str] = onto.terms[ids].tolist()
        self.position = {iri: place for place, iri in enumerate(self.iris)}
        self.direct = direct > self._identity

    def __len__(self) -> int:
        return len(self.iris)

    @cached_property
    def closure(self) -> sparse.csr_array:
        return transitive_closure(self.direct + self._identity)

    @cached_property
    def roots(self) -> list[str]:
        """The terms with nothing strictly above them."""
        above = (self.closure > self.closure.T).sum(axis=1)
        return [self.iris[place] for place in np.flatnonzero(above == 0)]

    def parents(self, iri: str) -> list[str]:
        return self._row(self.direct, iri)

    def children(self, iri: str) -> list[str]:
        return self._row(self._direct_down, iri)

    def ancestors(self, iri: str) -> list[str]:
        """The term and all above it."""
        return self._row(self.closure, iri)

    def descendants(self, iri: str) -> list[str]:
        """The term and all below it."""
        return self._row(self._closure_down, iri)

    @property
    def _identity(self) -> sparse.csr_array:
        return sparse.eye_array(len(self), dtype=bool, format="csr")

    @cached_property
    def _direct_down(self) -> sparse.csr_array:
        return self.direct.T.tocsr()

    @cached_property
    def _closure_down(self) -> sparse.csr_array:
        return self.closure.T.tocsr()

    def _row(self, matrix: sparse.csr_array, iri: str) -> list[str]:
        if (place := self.position.get(iri)) is None:
            return []
        return [self.iris[j] for j in row(matrix, place)]


@per_ontology
def class_hierarchy(onto: Ontology) -> Hierarchy:
    """Subclass and equivalence links, with those that an intersection or a union spells out."""
    ids = entities(onto).classes
    links = []
    for node, _, head in onto.triples(p=OWL.intersectionOf):
        below = [node, *_equivalents(onto, node), *onto.subjects(RDFS.subClassOf, node)]
        links += [(child, part) for child in below for part in onto.items(head)]
    for node, _, head in onto.triples(p=OWL.unionOf) + onto.triples(p=OWL.disjointUnionOf):
        above = [node, *_equivalents(onto, node), *onto.objects(node, RDFS.subClassOf)]
        links += [(part, parent) for parent in above for part in onto.items(head)]
    spelled = onto.ids(link[0] for link in links), onto.ids(link[1] for link in links)
    stated = _stated(onto, ids, RDFS.subClassOf, OWL.equivalentClass)
    return Hierarchy(onto, ids, stated + incidence(ids, ids, spelled))


@per_ontology
def property_hierarchy(onto: Ontology) -> Hierarchy:
    """Sub-property and equivalence links among object and data properties."""
    ids = np.union1d(entities(onto).object_properties, entities(onto).data_properties)
    return Hierarchy(onto, ids, _stated(onto, ids, RDFS.subPropertyOf, OWL.equivalentProperty))


def _stated(onto: Ontology, ids: Ids, under: str, same: str) -> sparse.csr_array:
    equivalent = incidence(ids, ids, onto.pairs(same))
    return incidence(ids, ids, onto.pairs(under)) + equivalent + equivalent.T


def _equivalents(onto: Ontology, term: str) -> list[str]:
    return onto.objects(term, OWL.equivalentClass) + onto.subjects(OWL.equivalentClass, term)
