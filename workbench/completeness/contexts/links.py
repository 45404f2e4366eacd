"""Contexts from properties: who is linked to whom, and which classes use which properties."""

from functools import cached_property

import numpy as np
from scipy import sparse

from workbench.completeness.contexts.assertions import Assertions
from workbench.completeness.contexts.shortcuts import covered, leads_up
from workbench.completeness.gap_rules import first_served, one_way
from workbench.core.sparse import (
    Floats,
    Indices,
    Mask,
    column_counts,
    from_cells,
    incidence,
    positions,
    row,
    transitive_closure,
    widths,
)
from workbench.core.sparse_kernels import many_values_at
from workbench.core.words import split_name
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.names import label
from workbench.ontology.schema import (
    directed_closure,
    domains,
    properties_that_are,
)
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import RDFS, SKOS, Triple
from workbench.reasoning import facts
from workbench.reasoning.conflicts import LinkLimits
from workbench.reasoning.crisp.classes import are_apart
from workbench.reasoning.crisp.facts import asserted_links, asserted_types

_PEERS = 2_000
"""Unlinked individuals of the linked ones' classes are listed while they are at most so many."""
_ENOUGH_LINKS = 10
"""So many links, none of them returned, show that a property runs one way. One subject in so many
that is linked to itself shows that others may be."""


@per_ontology
def _ways_up(onto: Ontology) -> dict[str, sparse.csr_array]:
    """Individual by individual, for each relation that leads from narrower things to wider ones."""
    individuals, transitive = entities(onto).individuals, properties_that_are(onto, "Transitive")
    ways = {iri: facts.links(onto, iri) for iri in transitive}
    return {iri: way for iri, way in ways.items() if leads_up(way)} | {
        iri: incidence(individuals, individuals, onto.pairs(iri))
        for iri in (RDFS.subClassOf, SKOS.broader)
        if onto.id(iri) >= 0
    }


class Links(Assertions):
    """Individuals by the individuals that one object property links them to."""

    def __init__(self, onto: Ontology, iri: str, alpha: float) -> None:
        self._iri, self._label = iri, label(onto, iri)
        self._symmetric = iri in properties_that_are(onto, "Symmetric")
        self._transitive = iri in properties_that_are(onto, "Transitive")
        self._known, entailed = facts.links(onto, iri), facts.links(onto, iri, alpha)
        loops = asserted_links(onto, iri).diagonal()
        self._has_loops = _ENOUGH_LINKS * loops.sum() > np.count_nonzero(widths(self._known))
        subjects, values = entailed.sum(axis=1) > 0, entailed.sum(axis=0) > 0
        if self._symmetric or self._transitive:
            subjects = values = subjects | values
        self._rows, self._columns = _with_peers(onto, subjects), _with_peers(onto, values)
        whole = self._cut(entailed)
        stated = self._cut(asserted_links(onto, iri)).multiply(whole) if self._transitive else whole
        if self._symmetric:
            stated = sparse.triu(stated + stated.T, format="csr")
        individuals = entities(onto).individuals
        super().__init__(onto, stated, individuals[self._rows], individuals[self._columns])
        following = self._following(stated)
        self._otherwise, self._partly = whole > following, following > whole

    def _cut(self, links: sparse.csr_array) -> sparse.csr_array:
        return links[self._rows][:, self._columns]

    def _following(self, stated: sparse.csr_array) -> sparse.csr_array:
        links = stated + stated.T if self._symmetric else stated
        return transitive_closure(links) if self._transitive else links

    def entail(self, stated: sparse.csr_array) -> sparse.csr_array:
        if not (self._symmetric or self._transitive):
            return stated
        return (self._following(stated + self._otherwise) > self._partly) + stated

    def allows(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Mask:
        subjects, values = self._rows[rows], self._columns[columns]
        allowed = self._limits.allow(subjects, values) & ~many_values_at(self._weak, rows, columns)
        allowed &= super().allows(crosses, rows, columns)
        allowed &= subjects <= values if self._symmetric else True
        allowed &= (subjects != values) | self._has_loops
        if self._limits.single[0]:
            allowed &= widths(crosses)[rows] == 0
        if self._limits.single[1]:
            allowed &= column_counts(crosses)[columns] == 0
        return allowed

    def plausibility(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Floats:
        """0 where a narrower value covers the one suggested, or a one-way link would run back.

        A handful of links is too few to learn from, and lowers every chance.
        """
        subjects, values = crosses.nonzero()
        known = from_cells(self._rows[subjects], self._columns[values], self._known.shape)
        ends = self._rows[rows], self._columns[columns]
        ways_up = [way for iri, way in _ways_up(self.onto).items() if iri not in self._related]
        idle = covered(known, ways_up + [known] * leads_up(known), *ends)
        if known.nnz >= _ENOUGH_LINKS and not known.multiply(known.T).nnz:
            idle |= many_values_at(known, *ends[::-1])
        return ~idle * min(known.nnz / _ENOUGH_LINKS, 1)

    def unrivalled(self, rows: Indices, columns: Indices) -> Mask:
        ends, kept = np.array([self._rows[rows], self._columns[columns]]), np.ones(len(rows), bool)
        if self._limits.one_way:
            kept = one_way(*ends)
        if unique := [axis for axis in (0, 1) if self._limits.single[axis]]:
            # A link uses up its unique ends. Only a symmetric one does not tell the two apart.
            size, links = self._known.shape[0], np.arange(kept.sum(), dtype=np.int32)
            ends[1] += 0 if self._symmetric else size
            cells = np.tile(links, len(unique)), ends[unique][:, kept].ravel()
            used = from_cells(*cells, (len(links), 2 * size))
            kept[kept] = first_served(np.zeros_like(links), links, used, used)
        return kept

    @cached_property
    def _limits(self) -> LinkLimits:
        return LinkLimits(self.onto, self._iri)

    @cached_property
    def _weak(self) -> sparse.csr_array:
        """The links that are known, to a degree too low for a cross."""
        return self._cut(self._known) > self.crosses()

    @cached_property
    def _related(self) -> list[str]:
        """The properties that imply this one or follow from it; they would give its facts away."""
        hierarchy, closure = property_hierarchy(self.onto), directed_closure(self.onto)
        places = (closure + closure.T)[[hierarchy.position[self._iri]]].indices
        return [hierarchy.iris[place % len(hierarchy)] for place in places]

    @cached_property
    def reading(self) -> tuple[str, bool]:
        """The first of the properties with the same links, and whether it has them backwards."""
        hierarchy, closure = property_hierarchy(self.onto), directed_closure(self.onto)
        own = hierarchy.position[self._iri]
        same = [place for place in row(closure, own).tolist() if own in row(closure, place)]
        first, backwards = min(divmod(place, len(hierarchy))[::-1] for place in [own, *same])
        return hierarchy.iris[first], bool(backwards)

    def descriptions(self) -> sparse.csr_array:
        return self.surroundings(without=self._related)

    @cached_property
    def _other_links(self) -> tuple[Indices, Indices, np.ndarray]:
        """The cells that other properties link, either way, with a number for each such way."""
        onto = self.onto
        other = ~np.isin(onto.p, onto.ids(self._related))
        s, p, o = onto.s[other], onto.p[other], onto.o[other]
        rows, columns, inside = self._cells(np.concatenate([s, o]), np.concatenate([o, s]))
        return rows, columns, np.unique(np.concatenate([p, -1 - p])[inside], return_inverse=True)[1]

    def _cells(self, subjects: Indices, values: Indices) -> tuple[Indices, Indices, Mask]:
        """The rows and columns of the pairs of terms that have a cell, and which pairs do."""
        rows, columns = positions(self.objects, subjects), positions(self.attributes, values)
        inside = (rows >= 0) & (columns >= 0)
        return rows[inside], columns[inside], inside

    def hints(self, crosses: sparse.csr_array) -> list[sparse.csr_array]:
        """How reliably the other links between a pair go with this one, its own reverse too."""
        rows, columns, ways = self._other_links
        holders = np.repeat(self.objects, np.diff(crosses.indptr))
        back = self._cells(self.attributes[crosses.indices], holders)
        rows, columns = np.concatenate([(rows, columns), back[:2]], axis=1)
        ways = np.concatenate([ways + 1, np.zeros(len(back[0]), int)])
        hits = np.bincount(ways, many_values_at(crosses, rows, columns))
        doubts = np.log1p(-hits / (np.bincount(ways) + 1))[ways]
        found = sparse.csr_array((doubts, (rows, columns)), crosses.shape, np.float32)
        found.data = -np.expm1(found.data)
        return [found]

    def phrase(self, attribute: str) -> str:
        verb = " ".join(split_name(self._label)).lower()
        if verb.partition(" ")[0].endswith("s"):
            return f"{verb} {attribute}"
        return f"is linked by “{self._label}” to {attribute}"

    def triples(self, row: int, column: int) -> list[Triple]:
        terms = self.onto.terms
        return [(terms[self.objects[row]], self._iri, terms[self.attributes[column]])]


def _with_peers(onto: Ontology, linked: Mask) -> Indices:
    """The linked individuals, and those of the same classes that may have lost their only link."""
    types = asserted_types(onto)
    common = 2 * (linked.astype(int) @ types) >= types.sum(axis=0)
    peers = types @ ((linked @ types) & ~common) & ~linked
    chosen = linked | types @ common | (peers if peers.sum() <= _PEERS else False)
    return np.flatnonzero(chosen).astype(np.int32)


class Uses(Assertions):
    """Classes by the properties that any of their members use. No triple states such a cross."""

    def __init__(self, onto: Ontology, alpha: float) -> None:
        properties, members = property_hierarchy(onto), facts.types(onto, alpha)
        uses = incidence(entities(onto).individuals, properties.ids, (onto.s, onto.p))
        used = members.T.tocsr() @ uses @ properties.closure
        self._rows = np.flatnonzero(members.sum(axis=0)).astype(np.int32)
        self._columns = np.flatnonzero(used.sum(axis=0)).astype(np.int32)
        classes = class_hierarchy(onto).ids[self._rows]
        super().__init__(
            onto, used[self._rows][:, self._columns], classes, properties.ids[self._columns]
        )

    def allows(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Mask:
        kinds = class_hierarchy(self.onto).closure[self._rows]
        clashing = are_apart(self.onto, kinds, rows, domains(self.onto), self._columns[columns])
        return super().allows(crosses, rows, columns) & ~clashing

    def descriptions(self) -> sparse.csr_array:
        return class_hierarchy(self.onto).closure[self._rows]

    def phrase(self, attribute: str) -> str:
        return f"has members that use {attribute}"

    def triples(self, row: int, column: int) -> list[Triple]:
        return []
