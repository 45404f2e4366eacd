"""What in an ontology could be a node: the first phase of Riali, Fareh and Bouarfa (2019)."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from workbench.bayes.model.network import Node
from workbench.bridge.binding.declarations import enumerated, restrictions
from workbench.bridge.binding.disjoint_groups import state_families
from workbench.bridge.binding.features import feature_for, feature_of, observe
from workbench.bridge.binding.features.base import MOST_STATES, Mask, NoStates, Path
from workbench.bridge.binding.features.classes import InClass, WhichSubclass
from workbench.bridge.binding.features.links import LinkedTo, many_valued
from workbench.bridge.binding.naming import distinguished, short_names
from workbench.bridge.binding.unstated import reading_of, with_reading
from workbench.bridge.storage.records import network_terms
from workbench.core.arguments import Whole, checked
from workbench.core.results import Result
from workbench.core.sparse import incidence
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.schema import domains, ranges
from workbench.ontology.store import Ontology
from workbench.ontology.terms import is_iri, local_name
from workbench.reasoning.crisp.facts import entailed_types
from workbench.reasoning.facts import types
from workbench.reasoning.reasoner import case_reasoner

MOST_CANDIDATES = 400


@dataclass(frozen=True, repr=False)
class Candidates(Result):
    """Bound nodes without arcs. ``known`` counts the cases that have a value for each.

    ``complete`` is false if there were too many to list; ``wb.bind_network`` makes any other.
    """

    nodes: Mapping[str, Node]
    population: str | None
    known: Mapping[str, int]
    complete: bool
    paths: Mapping[str, str]

    @property
    def table(self) -> pd.DataFrame:
        rows = [
            (
                name,
                n.title,
                "fuzzy" if n.fuzzy else "crisp",
                list(n.states),
                feature_of(n).origin,
                self.known[name],
                self.paths[name],
            )
            for name, n in self.nodes.items()
        ]
        columns = ["node", "label", "kind", "states", "origin", "known", "path"]
        return pd.DataFrame(rows, columns=columns)

    @property
    def summary(self) -> str:
        return f"{'' if self.complete else 'The first '}{len(self.nodes):,} candidate nodes."


def populations(onto: Ontology) -> pd.DataFrame:
    """The classes whose individuals could be the cases: those with most said about them first."""
    hierarchy, members = class_hierarchy(onto), types(onto).astype(np.int64)
    properties = property_hierarchy(onto).ids
    facts = incidence(entities(onto).individuals, properties, (onto.s, onto.p)).sum(axis=1)
    found = pd.DataFrame(
        {
            "class": hierarchy.iris,
            "individuals": members.sum(axis=0),
            # On a tie, "Patient" beats an "Elderly" that all are in to some degree.
            "stated": entailed_types(onto).sum(axis=0),
            "facts": members.T @ facts,
            "properties": domains(onto).sum(axis=0),
            "depth": hierarchy.closure.sum(axis=1),
        }
    )
    useful = (found.individuals + found.properties > 0) | found["class"].isin(hierarchy.roots)
    found = found[useful & ~found["class"].isin(network_terms(onto))]
    # A property is declared for a class that lies within all of its domains.
    needed = domains(onto).astype(np.int64)
    met = (hierarchy.closure[found.index.to_numpy()] @ needed.T).tocoo()
    declared = np.bincount(met.row[met.data == needed.sum(axis=1)[met.col]], minlength=len(found))
    found = found.assign(declared=declared, cases=found.individuals.where(found.facts > 0, 0))
    found = found.sort_values(
        ["facts", "cases", "declared", "stated", "individuals", "depth"], ascending=False
    )
    found.insert(1, "label", [label(onto, iri) for iri in found["class"]])
    return found[["class", "label", "individuals"]].reset_index(drop=True)


@checked
def candidate_nodes(
    onto: Ontology, population: str | None = None, *, depth: Whole = 2
) -> Candidates:
    """List possible nodes: the properties and subclasses of the cases, and of what they link to.

    - ``onto``: the ontology.
    - ``population``: the class whose individuals are the cases. By default, the class about whose
      members most is stated.
    - ``depth``: how many properties may lie between a case and a value.

    Returns up to 400 candidates. ``.table`` gives the states of each, where those come from,
    how many cases have a value, and the path from a case. ``.nodes`` holds the bound nodes by name;
    ``wb.bind_network`` takes those names or nodes.

    >>> import workbench as wb
    >>> onto = wb.load_example("cancer").ontology
    >>> found = wb.candidate_nodes(onto, "Patient")
    >>> found.nodes["age"].states, found.known["age"]
    (('younger', 'elderly'), 6)
    """
    if population is None:
        population = next(iter(populations(onto)["class"]), None)
    else:
        population = resolve(onto, population, "classes")
    found, complete = listed_nodes(onto, population, depth)
    rows = np.flatnonzero(_members(onto, population))
    known = {name: int(pd.notna(observe(onto, n).cells[rows]).sum()) for name, n in found.items()}
    nodes = {name: with_reading(n, reading_of(onto, n, rows)) for name, n in found.items()}
    paths = {name: feature_of(node).title(onto) for name, node in found.items()}
    return Candidates(nodes, population, known, complete, paths)


def listed_nodes(
    onto: Ontology, population: str | None, depth: int = 2, most: int = MOST_CANDIDATES
) -> tuple[dict[str, Node], bool]:
    """The candidates by name, and whether those are all."""
    classes = [population] if population else []
    proposed = _Explorer(onto).explore(classes, _members(onto, population), depth)
    found: dict[str, Node] = {}
    for node in islice(proposed, most):
        named = distinguished(onto, node, found)
        found[named.name] = named
    return found, next(proposed, None) is None


def _members(onto: Ontology, population: str | None) -> Mask:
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
                with suppress(NoStates):
                    yield from self._property_nodes(iri, path, reached)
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

    def _property_nodes(self, iri: str, path: Path, members: Mask) -> Iterator[Node]:
        onto, kind = self.onto, feature_for(self.onto, iri)
        if kind is LinkedTo and many_valued(onto, iri):
            shared = (self.reasoner.links(iri) > 0).T.astype(np.int64) @ members
            common = np.argsort(-shared, kind="stable")[:MOST_STATES]
            values = onto.terms[entities(onto).individuals[common[shared[common] > 1]]]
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
