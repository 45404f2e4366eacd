"""How the entities of one ontology are linked, as matrices over their inventory positions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from workbench.core.sparse import (
    Ints,
    Matrix,
    from_values,
    incidence,
    positions,
    transitive_closure,
    widths,
)
from workbench.matching.inventory import INDIVIDUAL, inventory
from workbench.ontology.axioms.model import Domain, Range
from workbench.ontology.axioms.simple import conditions, simple
from workbench.ontology.expressions import Or, Some, Value
from workbench.ontology.hierarchy import class_hierarchy, pairs_matrix, property_hierarchy
from workbench.ontology.schema import Disjointness, disjointness, domains, inverses, ranges
from workbench.ontology.store import Ids, Ontology, per_ontology
from workbench.ontology.terms import RDF, SKOS

_SCHEMA_ORG = "http://schema.org/", "https://schema.org/"


@dataclass(frozen=True, eq=False)
class Structure:
    """``links[name][i, j]`` says that j is i's parent, domain, range, inverse or type, is related
    to i by a restriction or a fact, or is where a property leads from i (a role).

    ``under`` and ``disjoint`` hold what follows logically. There an individual stands for the set
    of itself and a property for the set of its subjects; the set of its values is a further node,
    ``values_node[property]``, after the entities.
    """

    links: dict[str, Matrix]
    under: Matrix
    disjoint: Disjointness
    values_node: Ints

    @cached_property
    def above(self) -> Matrix:
        """Each entity with its parents, broader concepts and types."""
        return self.links["parent"] + self.links["type"]

    @cached_property
    def ancestors(self) -> Matrix:
        """Each entity with itself and all above it."""
        return _reflexive_closure(self.above)

    @cached_property
    def kinds_below(self) -> Matrix:
        """Each entity with itself and all under it, but for its members."""
        return _reflexive_closure(self.links["parent"]).T.tocsr()

    @cached_property
    def higher(self) -> Matrix:
        """Each entity with all that it is a kind of, and that is no kind of it."""
        return (self.kinds_below < self.kinds_below.T).tocsr()

    def lowest(self, sets: Matrix) -> Matrix:
        """Of each row's entities, those that are above none of the others."""
        held = Matrix(sets > 0)
        return held > held @ self.higher

    @cached_property
    def within(self) -> Matrix:
        """Each node with every node whose set must contain it."""
        return _reflexive_closure(self.under)


def _reflexive_closure(links: Matrix) -> Matrix:
    return transitive_closure(links + sparse.eye_array(links.shape[0], dtype=bool, format="csr"))


@per_ontology
def structure(onto: Ontology) -> Structure:
    listed = inventory(onto)
    ids, classes, properties = listed.ids, class_hierarchy(onto), property_hierarchy(onto)

    def placed(links: Matrix, rows: Ids, columns: Ids) -> Matrix:
        i, j = links.nonzero()
        return incidence(ids, ids, (rows[i], columns[j]))

    def stated(predicate: str) -> Matrix:
        return incidence(ids, ids, onto.pairs(predicate))

    subclass = placed(classes.direct, classes.ids, classes.ids)
    subproperty = placed(properties.direct, properties.ids, properties.ids)
    inverse = placed(inverses(onto), properties.ids, properties.ids)
    domain, value_range = _with_unions(onto, ids, Domain), _with_unions(onto, ids, Range)
    for base in _SCHEMA_ORG:
        domain += stated(f"{base}domainIncludes")
        value_range += stated(f"{base}rangeIncludes")
    links = {
        "parent": subclass + subproperty + stated(SKOS.broader) + stated(SKOS.narrower).T,
        "domain": _or_else(domain, inverse @ value_range),
        "range": _or_else(value_range, inverse @ domain),
        "inverse": inverse,
        "type": stated(RDF.type).multiply(listed.kinds[:, None] == INDIVIDUAL).tocsr() > 0,
        "related": _restrictions(onto, ids) + _facts(onto, ids) + stated(SKOS.related),
    }
    links["role"] = (links["domain"].T @ links["range"]).tocsr()
    own = np.flatnonzero(listed.is_property)
    values_node = np.full(len(ids), -1)
    values_node[own] = len(ids) + np.arange(len(own))
    of_subjects, of_values = (
        placed(ends(onto), properties.ids, classes.ids) for ends in (domains, ranges)
    )
    above = subclass + subproperty + links["type"] + of_subjects
    under = sparse.block_array(
        [[above, None], [of_values[own], subproperty[own][:, own]]], format="csr", dtype=bool
    )
    nodes = incidence(ids, classes.ids, (classes.ids, classes.ids))
    nodes.resize(under.shape[0], len(classes))
    disjoint = Disjointness._make(nodes @ part for part in disjointness(onto))
    return Structure(links, under, disjoint, values_node)


def _or_else(stated: Matrix, inferred: Matrix) -> Matrix:
    return stated + inferred.multiply(widths(stated)[:, None] == 0).tocsr() > 0


def _with_unions(onto: Ontology, ids: Ids, end: type[Domain] | type[Range]) -> Matrix:
    """Each property's stated domains or ranges, with every member of a union."""
    axioms: list[Domain | Range] = simple(onto, end)
    said = [(axiom.role, axiom.expression) for axiom in axioms]
    said += [(role, part) for role, kind in said if isinstance(kind, Or) for part in kind.parts]
    return pairs_matrix(onto, ids, ids, said)


def _restrictions(onto: Ontology, ids: Ids) -> Matrix:
    """From each class to the fillers of its existential restrictions, such as its whole."""
    said = conditions(onto)
    pairs = [(owner, part.filler) for owner, part in said if isinstance(part, Some)]
    pairs += [(owner, part.value) for owner, part in said if isinstance(part, Value)]
    return pairs_matrix(onto, ids, ids, pairs)


def _facts(onto: Ontology, ids: Ids) -> Matrix:
    """From each individual to the individuals that it has as values."""
    individuals = np.append(inventory(onto).kinds == INDIVIDUAL, False)
    i, j = positions(ids, onto.s), positions(ids, onto.o)
    kept = individuals[i] & individuals[j] & (i != j)
    return from_values(i[kept], j[kept], (len(ids), len(ids))) > 0
