"""The stated class and property hierarchies, and their closures."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from scipy import sparse

from workbench.core.sparse import incidence, row, transitive_closure
from workbench.ontology.axioms.model import SubClassOf, SubPropertyOf
from workbench.ontology.axioms.simple import simple
from workbench.ontology.entities import entities
from workbench.ontology.store import Ids, Ontology, per_ontology
from workbench.ontology.terms import RDFS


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
    spelled = pairs_matrix(onto, ids, ids, ((a.sub, a.sup) for a in simple(onto, SubClassOf)))
    return Hierarchy(onto, ids, incidence(ids, ids, onto.pairs(RDFS.subClassOf)) + spelled)


@per_ontology
def property_hierarchy(onto: Ontology) -> Hierarchy:
    """Sub-property and equivalence links among object and data properties."""
    ids = np.union1d(entities(onto).object_properties, entities(onto).data_properties)
    links = ((axiom.sub, axiom.sup) for axiom in simple(onto, SubPropertyOf))
    return Hierarchy(onto, ids, pairs_matrix(onto, ids, ids, links))


def pairs_matrix(
    onto: Ontology, rows: Ids, columns: Ids, pairs: Iterable[tuple[object, object]]
) -> sparse.csr_array:
    """True at those pairs that are of two names, one among ``rows`` and one among ``columns``."""
    names = [(a, b) for a, b in pairs if isinstance(a, str) and isinstance(b, str)]
    return incidence(rows, columns, (onto.ids(a for a, _ in names), onto.ids(b for _, b in names)))
