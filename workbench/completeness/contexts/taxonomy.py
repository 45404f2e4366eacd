"""Contexts whose attributes are classes: types, superclasses, and the paper's class-kind split."""

from functools import cached_property

import numpy as np
from scipy import sparse

from workbench.completeness.contexts.assertions import Assertions
from workbench.completeness.contexts.definitions import definitions
from workbench.completeness.contexts.own_values import OwnValues
from workbench.completeness.contexts.shortcuts import shared_by_children
from workbench.completeness.contexts.strangers import strangers
from workbench.completeness.contexts.wording import wording
from workbench.completeness.gap_rules import first_served, one_way
from workbench.completeness.ranking.tuning import TUNING
from workbench.core.sparse import (
    Floats,
    Indices,
    Mask,
    column_counts,
    incidence,
    transitive_closure,
)
from workbench.core.sparse_kernels import many_values_at, meet
from workbench.core.words import with_article
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Not, Or
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.schema import disjointness, domains, ranges
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, Triple
from workbench.reasoning.crisp.classes import excludes, unsatisfiable
from workbench.reasoning.crisp.facts import asserted_types
from workbench.reasoning.facts import needs_reasoner, types
from workbench.reasoning.reasoner import reasoner_for

_MOST_SIBLINGS = 100
"""A larger group of disjoint classes describes its members as one trait, not as one for each."""
_OPENS_WITH = 0.9
"""A mention this strong is among the first words of a definition."""


def _agreeing(onto: Ontology, rows: Indices, classes: Indices) -> Mask:
    """Whether each class is disjoint with no better one that is kept for its row."""
    closure, (marks, bans, _) = class_hierarchy(onto).closure, disjointness(onto)
    return first_served(rows, classes, closure @ marks, closure @ bans)


class Types(Assertions):
    """Individuals by the classes that they belong to, to at least the degree ``alpha``."""

    def __init__(self, onto: Ontology, alpha: float) -> None:
        individuals, hierarchy = entities(onto).individuals, class_hierarchy(onto)
        entailed = types(onto, alpha)
        stated = asserted_types(onto).multiply(entailed)
        super().__init__(onto, stated, individuals, hierarchy.ids)
        inherited, properties = stated @ hierarchy.closure, property_hierarchy(onto).ids
        by_links = incidence(individuals, properties, (onto.s, onto.p)) @ domains(onto)
        by_links += incidence(individuals, properties, (onto.o, onto.p)) @ ranges(onto)
        self._otherwise = (entailed > inherited) + by_links.multiply(entailed)
        self._partly = types(onto) > entailed
        self._capped: dict[int, Mask] = {}

    def entail(self, stated: sparse.csr_array) -> sparse.csr_array:
        inherited = stated @ class_hierarchy(self.onto).closure > self._partly
        return stated + inherited + self._otherwise

    def allows(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Mask:
        allowed = super().allows(crosses, rows, columns)
        allowed &= ~many_values_at(self._partly, rows, columns)
        allowed &= ~excludes(self.onto, crosses + self._partly, rows, columns)
        if needs_reasoner(self.onto):
            order = np.argsort(columns, kind="stable")
            classes, starts = np.unique(columns[order], return_index=True)
            self._find_capped([column for column in classes if column not in self._capped])
            for column, cells in zip(classes, np.split(order, starts[1:]), strict=False):
                allowed[cells] &= ~self._capped[column][rows[cells]]
        return allowed

    def unrivalled(self, rows: Indices, columns: Indices) -> Mask:
        kept, closure = _agreeing(self.onto, rows, columns), class_hierarchy(self.onto).closure
        kept[kept] = first_served(rows[kept], columns[kept], closure, self._shunned)
        return kept

    def plausibility(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Floats:
        return np.where(meet(crosses, rows, self._shunned, columns), TUNING.unusual, 1)

    @cached_property
    def _shunned(self) -> sparse.csr_array:
        """Class by the classes that its members are never in."""
        return class_hierarchy(self.onto).closure @ strangers(self.onto, self.crosses())

    def _find_capped(self, columns: list[int]) -> None:
        """Note who cannot belong to these classes fully, or has values that deny it."""
        reasoner = reasoner_for(self.onto)
        complements = tuple(map(Not, self.onto.terms[self.attributes[columns]]))
        if len(complements) > 1:
            reasoner.lower(Or(complements))  # One round of reasoning then serves them all.
        for column, complement in zip(columns, complements, strict=True):
            denied = self._own_values.deny(complement.part)
            self._capped[column] = denied | (reasoner.lower(complement) > 0)

    @cached_property
    def _own_values(self) -> OwnValues:
        return OwnValues(self.onto)

    def descriptions(self) -> sparse.csr_array:
        return self.surroundings(without=[RDF.type])

    def phrase(self, attribute: str) -> str:
        return f"is {with_article(attribute)}"

    def triples(self, row: int, column: int) -> list[Triple]:
        terms = self.onto.terms
        return [(terms[self.objects[row]], RDF.type, terms[self.attributes[column]])]


class Subclasses(Assertions):
    """Classes by the classes that they lie under, themselves included."""

    chained = True
    hinted = "The name {} holds a word that marks the kinds of {}."

    def __init__(self, onto: Ontology, alpha: float) -> None:
        hierarchy = class_hierarchy(onto)
        stated = incidence(hierarchy.ids, hierarchy.ids, onto.pairs(RDFS.subClassOf))
        super().__init__(onto, stated.multiply(hierarchy.direct), hierarchy.ids, hierarchy.ids)
        itself = sparse.eye_array(len(hierarchy), dtype=bool, format="csr")
        self._spelled = hierarchy.direct > stated
        self._otherwise = self._spelled + itself
        self._inferred = itself
        if needs_reasoner(onto):
            links = reasoner_for(onto).subclass_links
            links = links[links["inferred"] & (links["degree"] >= alpha)]
            ends = onto.ids(links["subclass"]), onto.ids(links["superclass"])
            self._inferred = incidence(hierarchy.ids, hierarchy.ids, ends)

    def entail(self, stated: sparse.csr_array) -> sparse.csr_array:
        """Without what the reasoner infers, since that may rest on a hidden link."""
        return transitive_closure(stated + self._otherwise)

    def crosses(self) -> sparse.csr_array:
        return transitive_closure(self.stated + self._otherwise + self._inferred)

    def allows(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Mask:
        inferred = crosses @ self._inferred @ crosses
        allowed = super().allows(crosses, rows, columns)
        allowed &= ~many_values_at(inferred + (crosses + inferred).T, rows, columns)
        if disjointness(self.onto).marks.nnz:
            kinds = crosses + inferred + self._company
            allowed &= ~excludes(self.onto, kinds, rows, columns, crosses + inferred)
        return allowed

    def plausibility(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Floats:
        """By the names. Nor is a class under one that is defined as a kind of it."""
        words, mentions = wording(self.onto), definitions(self.onto).mentions
        links = class_hierarchy(self.onto).direct.multiply(crosses)
        backwards = many_values_at(mentions.T - mentions, rows, columns) > _OPENS_WITH
        unusual = words.dropped(links, rows, columns)[1]
        factors = words.plausibility(crosses, rows, columns) * np.exp(-unusual) * ~backwards
        shunned = class_hierarchy(self.onto).closure @ strangers(self.onto, crosses)
        factors[meet(self._company, rows, shunned, columns)] *= TUNING.unusual
        return factors * shared_by_children(links, crosses, rows, columns)

    def signs(
        self, stated: sparse.csr_array, crosses: sparse.csr_array, rows: Indices, columns: Indices
    ) -> list[np.ndarray]:
        """The words that the subclass would go without, and how much lies under it."""
        dropped = wording(self.onto).dropped(stated + self._spelled, rows, columns)[0]
        return [np.log1p(dropped), np.log(column_counts(crosses))[rows] / 2]

    def unrivalled(self, rows: Indices, columns: Indices) -> Mask:
        kept = one_way(rows, columns)
        kept[kept] = _agreeing(self.onto, rows[kept], columns[kept])
        return kept

    @cached_property
    def _company(self) -> sparse.csr_array:
        """Class by class: those that share a subclass or a member, beyond lying on one chain.

        A new superclass would be handed down to these too.
        """
        closure = class_hierarchy(self.onto).closure
        things = sparse.vstack([closure[~unsatisfiable(self.onto)], types(self.onto)], "csr")
        return things.T.tocsr() @ things > closure

    def descriptions(self) -> sparse.csr_array:
        groups = disjointness(self.onto).groups
        large = groups.sum(axis=0) > _MOST_SIBLINGS
        siblings = groups[:, ~large] @ groups[:, ~large].T
        links = self.surroundings(without=[RDF.type, RDFS.subClassOf, OWL.disjointWith])
        return sparse.hstack([links, siblings, groups[:, large], *self.restrictions()], "csr")

    def hints(self, crosses: sparse.csr_array) -> list[sparse.csr_array]:
        return [wording(self.onto).markers(crosses)]

    def definitions(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        return definitions(self.onto)

    def traits(self) -> list[Mask]:
        at_top = self.onto.ids(self.onto.subjects(RDFS.subClassOf, OWL.Thing))
        declared = self.onto.ids(self.onto.subjects(RDF.type))
        return [np.isin(self.objects, ids) for ids in (at_top, declared)]

    def phrase(self, attribute: str) -> str:
        return f"is a kind of {attribute}"

    def triples(self, row: int, column: int) -> list[Triple]:
        terms = self.onto.terms
        return [(terms[self.objects[row]], RDFS.subClassOf, terms[self.attributes[column]])]


class Kinds(Assertions):
    """The paper's split: terms with nothing under them are objects, the others attributes."""

    def __init__(self, onto: Ontology, alpha: float) -> None:
        self._types, self._subclasses = Types(onto, alpha), Subclasses(onto, alpha)
        hierarchy, self._members = class_hierarchy(onto), len(self._types.objects)
        above = hierarchy.closure.sum(axis=0) + types(onto, alpha).sum(axis=0) > 1
        self._inner, self._leaves = (np.flatnonzero(m).astype(np.int32) for m in (above, ~above))
        objects = np.concatenate([self._types.objects, hierarchy.ids[self._leaves]])
        stated = self._stacked(self._types.stated, self._subclasses.stated)
        super().__init__(onto, stated, objects, hierarchy.ids[self._inner])
        self._closure = hierarchy.closure[self._inner][:, self._inner]
        self._whole = [part.crosses() for part in (self._types, self._subclasses)]
        whole, inherited = self._stacked(*self._whole), stated @ self._closure
        self._otherwise, self._partly = whole > inherited, inherited > whole

    def _stacked(self, members: sparse.csr_array, subclasses: sparse.csr_array) -> sparse.csr_array:
        return sparse.vstack([members, subclasses[self._leaves]], "csr")[:, self._inner]

    def entail(self, stated: sparse.csr_array) -> sparse.csr_array:
        return stated + (stated @ self._closure > self._partly) + self._otherwise

    def allows(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Mask:
        classes, member = self._inner[columns], rows < self._members
        leaves, allowed = self._leaves[rows[~member] - self._members], np.empty(len(rows), bool)
        allowed[member] = self._types.allows(self._whole[0], rows[member], classes[member])
        allowed[~member] = self._subclasses.allows(self._whole[1], leaves, classes[~member])
        return allowed

    def plausibility(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Floats:
        leaf, factors = rows >= self._members, np.ones(len(rows))
        links = self._leaves[rows[leaf] - self._members], self._inner[columns[leaf]]
        factors[leaf] = self._subclasses.plausibility(self._whole[1], *links)
        return factors

    def unrivalled(self, rows: Indices, columns: Indices) -> Mask:
        return _agreeing(self.onto, rows, self._inner[columns])

    def descriptions(self) -> sparse.csr_array:
        parts = [self._types.descriptions(), self._subclasses.descriptions()[self._leaves]]
        return sparse.block_diag(parts, "csr")

    def phrase(self, attribute: str) -> str:
        return self._types.phrase(attribute)

    def triples(self, row: int, column: int) -> list[Triple]:
        if row < self._members:
            return self._types.triples(row, self._inner[column])
        return self._subclasses.triples(self._leaves[row - self._members], self._inner[column])
