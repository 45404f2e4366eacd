"""The classes and properties around the cases as nodes, and which of them a name means."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import islice

import numpy as np
import pandas as pd

from workbench.bayes.model.network import Node
from workbench.bridge.binding.aggregates.evaluation import reach
from workbench.bridge.binding.aggregates.proposals import least_cases
from workbench.bridge.binding.aggregates.syntax import Step
from workbench.bridge.binding.declarations import enumerated, restrictions
from workbench.bridge.binding.disjoint_groups import state_families
from workbench.bridge.binding.features import feature_for, feature_of, observe
from workbench.bridge.binding.features.base import MOST_STATES, Mask, NoStates, Path
from workbench.bridge.binding.features.classes import InClass, WhichSubclass
from workbench.bridge.binding.features.links import LinkedTo, many_valued
from workbench.bridge.binding.naming import distinguished, short_names
from workbench.bridge.binding.population import default_population, with_findings
from workbench.bridge.storage.records import network_terms
from workbench.core.errors import AmbiguousName, TooLarge, UnknownName
from workbench.core.sparse import incidence
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.names import resolve
from workbench.ontology.schema import domains, ranges
from workbench.ontology.store import Ontology
from workbench.ontology.terms import is_iri, local_name
from workbench.reasoning.case_reasoner import case_reasoner

MOST_CANDIDATES = 400


class Listing:
    """The candidates of a population; by default, of the one that ``candidate_nodes`` takes."""

    def __init__(self, onto: Ontology, population: str | None) -> None:
        self.onto, self.given = onto, population

    @cached_property
    def population(self) -> str | None:
        return self.given or default_population(self.onto)

    @cached_property
    def nodes(self) -> dict[str, Node]:
        return listed_nodes(self.onto, self.population)[0]

    def describes_cases(self, node: Node) -> bool:
        """Whether a node says something of a member of the population."""
        if self.population is None:
            return True
        members = case_reasoner(self.onto).lower(self.population) > 0
        feature, cases = feature_of(node), entities(self.onto).individuals[members]
        stated = feature.measured == feature.entity and not feature.path
        if stated and np.isin(self.onto.pairs(feature.entity)[0], cases).any():
            return True
        return bool(observe(self.onto, node).positive[members].any())

    def is_of_other_cases(self, nodes: Sequence[Node]) -> bool:
        """Whether nodes, with no population given, are properties of some other individuals."""
        if self.given or any(map(self.describes_cases, nodes)):
            return False
        valued = [node for node in nodes if node.binding and not node.binding.can_be_absent]
        return len(nodes) > 1 and bool(with_findings(self.onto, valued).any())

    def find(self, name: str) -> Node | None:
        """The candidate with this name or label, or else the one for the entity of that name."""
        if name in self.nodes:
            return self.nodes[name]
        found = [node for node in self.nodes.values() if node.title == name]
        with suppress(UnknownName):
            kinds = "classes", "data_properties", "object_properties"
            iri = None if found else resolve(self.onto, name, *kinds)
            found += [node for node in self.nodes.values() if feature_of(node).entity == iri]
        if own := [node for node in found if not feature_of(node).path]:
            return own[0]
        if len(found) > 1:
            raise AmbiguousName(name, [node.name for node in found])
        return next(iter(found), None)


def listed_nodes(
    onto: Ontology, population: str | None, depth: int = 2, most: int = MOST_CANDIDATES
) -> tuple[dict[str, Node], bool]:
    """The candidates by name, and whether those are all."""
    classes = [population] if population else []
    proposed = _Explorer(onto).explore(classes, members_of(onto, population), depth)
    found: dict[str, Node] = {}
    for node in islice(proposed, most):
        named = distinguished(onto, node, found)
        found[named.name] = named
    return found, next(proposed, None) is None


def members_of(onto: Ontology, population: str | None) -> Mask:
    if population is None:
        return np.ones(len(entities(onto).individuals), bool)
    return case_reasoner(onto).lower(population) > 0


class _Explorer:
    def __init__(self, onto: Ontology) -> None:
        self.onto, self.reasoner, self.hidden = onto, case_reasoner(onto), network_terms(onto)
        self.classes, self.properties = class_hierarchy(onto), property_hierarchy(onto)

    def explore(self, classes: list[str], members: Mask, depth: int) -> Iterator[Node]:
        """A case's own properties, then those of its neighbours, then the classes of each."""
        queue: list[tuple[Path, list[str], Mask]] = [((), classes, members)]
        for path, kinds, reached in queue:
            for iri in self._properties(kinds, reached):
                with suppress(NoStates, TooLarge):
                    yield from self._property_nodes(iri, path, reached, members)
                onward = feature_for(self.onto, iri) is LinkedTo and len(path) + 1 < depth
                if onward and iri not in path:
                    ends = self.reasoner.links(iri).T @ reached > 0
                    if (ends & ~members).any() or not ends.any():
                        queue.append(((*path, iri), self._range(iri), ends))
        for path, kinds, _ in queue:
            for kind in kinds:
                yield from self._class_nodes(kind, path)
            if not path and kinds:
                yield from self._other_classes(kinds[0], members)

    def _properties(self, classes: list[str], members: Mask) -> Iterator[str]:
        """Those that the members have, or that are declared for their classes."""
        onto, position = self.onto, self.classes.position
        used = incidence(entities(onto).individuals, self.properties.ids, (onto.s, onto.p))
        in_use = used.T @ members
        above = {a for kind in classes for a in self.classes.ancestors(kind)}
        restricted = {
            role
            for role, found in restrictions(onto).items()
            for owner, _ in found
            if owner in above
        }
        outside = np.ones(len(position), bool)
        outside[[position[kind] for kind in above]] = False
        declared = (domains(onto) @ ~outside) & ~(domains(onto) @ outside)
        for place, iri in enumerate(self.properties.iris):
            if (in_use[place] or declared[place] or iri in restricted) and iri not in self.hidden:
                yield iri

    def _range(self, iri: str) -> list[str]:
        """The most specific classes that a property's values must belong to."""
        places = ranges(self.onto)[[self.properties.position[iri]]].indices
        found = {self.classes.iris[place] for place in places}
        return sorted(k for k in found if not found.intersection(self.classes.children(k)))

    def _property_nodes(self, iri: str, path: Path, members: Mask, cases: Mask) -> Iterator[Node]:
        onto, kind = self.onto, feature_for(self.onto, iri)
        if kind is LinkedTo and many_valued(onto, iri):
            starts, ends, _ = reach(onto, tuple(map(Step, (*path, iri))))
            shared = np.bincount(ends[cases[starts]], minlength=len(cases)) * ~cases
            common = np.argsort(-shared, kind="stable")[:MOST_STATES]
            common = common[shared[common] >= least_cases(cases.sum())]
            values = onto.terms[entities(onto).individuals[common]]
            yield from (LinkedTo.one_value(onto, iri, v, path) for v in values if is_iri(v))
        elif kind and not self._identifies(node := kind.suggest(onto, iri, path), members):
            yield node

    def _identifies(self, node: Node, members: Mask) -> bool:
        """Whether each individual has a value of its own, as with a name or a record number."""
        feature = feature_of(node)
        if node.fuzzy or len(node.states) <= 3 or enumerated(self.onto, feature.entity):
            return False
        own = replace(node, binding=replace(feature.binding, path=()))
        return bool(pd.notna(observe(self.onto, own).cells[members]).sum() <= len(node.states))

    def _class_nodes(self, top: str, path: Path) -> Iterator[Node]:
        # The families of a property's range are that property's own states.
        for family in [] if path else state_families(self.onto, top):
            if len(family) <= MOST_STATES:
                states = short_names(self.onto, family)
                yield WhichSubclass.new_node(self.onto, top, (), states, family)
        queue, seen = [top], {top, *self.hidden}
        for iri in queue:
            for child in self.classes.children(iri):
                if child not in seen:
                    seen.add(child)
                    queue.append(child)
                    yield from self._nodes_of(child, path)

    def _other_classes(self, top: str, members: Mask) -> Iterator[Node]:
        """Classes that hold some of the cases, though nothing says that they lie under them."""
        counts = (self.reasoner.degree_matrix > 0).T.astype(np.int64) @ members
        known = {*self.classes.descendants(top), *self.classes.ancestors(top), *self.hidden}
        for place in np.flatnonzero(counts):
            if (iri := self.classes.iris[place]) not in known:
                yield from self._nodes_of(iri, ())

    def _nodes_of(self, iri: str, path: Path) -> Iterator[Node]:
        """A class's name means its disjoint subclasses, if it has any, as in ``bind_network``."""
        member, which = (kind.suggest(self.onto, iri, path) for kind in (InClass, WhichSubclass))
        if which.binding != member.binding:
            if len(which.states) <= MOST_STATES:
                yield replace(which, label=f"{member.title}: which kind")
            member = replace(member, name=f"is{local_name(iri)}")
        yield member
