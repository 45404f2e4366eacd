"""The feature of an object property: which individual, or which class of them, it leads to."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from workbench.bayes.model.network import Node
from workbench.bridge.binding.declarations import declared, enumerated
from workbench.bridge.binding.disjoint_groups import state_families
from workbench.bridge.binding.features.base import (
    OTHER,
    YES_NO,
    Feature,
    NoStates,
    Observed,
    Path,
    few,
)
from workbench.bridge.binding.naming import distinct_names, short_names
from workbench.ontology.axioms.model import Range
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, Some, Value
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label
from workbench.ontology.schema import properties_that_are
from workbench.ontology.store import Ontology
from workbench.ontology.terms import Triple, is_iri, is_literal, local_name
from workbench.reasoning.case_reasoner import case_reasoner


class LinkedTo(Feature):
    """Each state is an individual that the property leads to, or a class of them."""

    kind = "object"

    @classmethod
    def suggest(cls, onto: Ontology, iri: str, path: Path = ()) -> Node:
        """States from the range's members or disjoint subclasses, or else the values in use."""
        if many_valued(onto, iri):
            name = local_name(iri)
            raise NoStates(
                f"An individual can have several values of {name!r}, so they cannot be the states "
                f"of one node. Make a node for each: ({name!r}, value or class)."
            )
        values = enumerated(onto, iri)
        kinds = declared(onto, Range, iri)
        families = [
            family for kind in kinds for family in state_families(onto, kind, of_values=True)
        ]
        if families and not values:
            return cls.new_node(onto, iri, path, short_names(onto, families[0]), families[0])
        used = tuple(dict.fromkeys([*values, *_ends(onto, iri)]))
        values = used if values else few(onto, iri, used)
        states = distinct_names([label(onto, value) for value in values])
        return cls.new_node(onto, iri, path, states, values)

    @classmethod
    def one_value(cls, onto: Ontology, iri: str, value: str, path: Path = ()) -> Node:
        """The node for whether a property that may have many values has this one."""
        node = cls.new_node(onto, iri, path, YES_NO, (value, OTHER))
        return replace(node, name=local_name(value), label=f"{node.title}: {label(onto, value)}")

    @classmethod
    def bind(cls, onto: Ontology, node: Node, iri: str) -> Node:
        options = _ends(onto, iri)
        with suppress(NoStates):
            if suggested := cls.suggest(onto, iri).binding:
                options = [*dict.fromkeys([*suggested.values, *options])]
        return cls.bind_among(onto, node, iri, options)

    def concept(self, onto: Ontology, value: str) -> Expression | None:
        if is_literal(value) or onto.id(value) < 0:
            return None
        return link_concept(onto, self.entity, value)

    def observe(self, onto: Ontology, closed_world: bool) -> Observed:
        """A value that is none of the states stays as written, so that learning reports it."""
        cells, positive = super().observe(onto, closed_world)
        if OTHER in self.values:
            return Observed(cells, positive)
        reached = case_reasoner(onto).links(self.entity)
        for step in reversed(self.path):
            reached = case_reasoner(onto).links(step) @ reached
        starts, ends = reached.nonzero()
        lost = pd.isna(cells[starts]) & ~positive[starts]
        names = {end: self._stray(onto, end) for end in np.unique(ends[lost])}
        cells[starts[lost]] = [names[end] or np.nan for end in ends[lost]]
        return Observed(
            cells, positive | np.isin(range(len(cells)), starts[pd.notna(cells[starts])])
        )

    def _stray(self, onto: Ontology, end: int) -> str | None:
        """What a value is called. One of no known kind is merely missing."""
        classes = class_hierarchy(onto)
        if self.values[0] not in classes.position:
            term = onto.terms[entities(onto).individuals[end]]
            return label(onto, term) if is_iri(term) else None
        siblings = {k for top in declared(onto, Range, self.entity) for k in classes.children(top)}
        siblings -= {above for value in self.values for above in classes.ancestors(value)}
        kinds = {classes.iris[i] for i in case_reasoner(onto).degree_matrix[[end]].indices}
        return min((label(onto, kind) for kind in kinds & siblings), default=None)

    def settling(self, onto: Ontology, rows: NDArray[np.intp]) -> list[Triple]:
        """Of a property with many values, only the links to this node's own."""
        links = super().settling(onto, rows)
        if OTHER not in self.values:
            return links
        everyone, wanted = onto.terms[entities(onto).individuals], set(self.values)
        for kind in wanted & class_hierarchy(onto).position.keys():
            wanted.update(everyone[case_reasoner(onto).lower(kind) > 0])
        return [link for link in links if link[2] in wanted]

    def subjects(self, onto: Ontology) -> set[str]:
        return super().subjects(onto).union(declared(onto, Range, self.entity))


def link_concept(onto: Ontology, role: str, end: str) -> Expression:
    """Those whom a property links to an individual, or to a member of a class."""
    return Some(role, end) if end in class_hierarchy(onto).position else Value(role, end)


def many_valued(onto: Ontology, iri: str) -> bool:
    """Whether an object property leads from one individual to several."""
    if iri in properties_that_are(onto, "Functional"):
        return False
    return bool((case_reasoner(onto).links(iri) > 0).sum(axis=1).max(initial=0) > 1)


def _ends(onto: Ontology, iri: str) -> list[str]:
    """The named individuals to which an object property leads."""
    ends = np.unique(case_reasoner(onto).links(iri).nonzero()[1])
    return sorted(filter(is_iri, onto.terms[entities(onto).individuals[ends]]))
