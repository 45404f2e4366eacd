"""What in an ontology could be a node: the first phase of Riali, Fareh and Bouarfa (2019)."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

from workbench.bayes.model.network import Node
from workbench.bridge.binding.declarations import enumerated, restrictions
from workbench.bridge.binding.disjoint_groups import disjoint_families
from workbench.bridge.binding.features import feature_for, feature_of, observe
from workbench.bridge.binding.features.base import MOST_STATES, Mask, NoStates, Path
from workbench.bridge.binding.features.classes import InClass, WhichSubclass
from workbench.bridge.binding.features.links import LinkedTo, many_valued
from workbench.bridge.binding.naming import distinguished, short_names
from workbench.bridge.storage.records import network_terms
from workbench.core.arguments import Whole, checked
from workbench.core.results import Result
from workbench.core.sparse import incidence
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.schema import domains, ranges
from workbench.ontology.store import Ontology
from workbench.ontology.terms import is_iri
from workbench.reasoning.crisp.facts import entailed_types
from workbench.reasoning.facts import types
from workbench.reasoning.reasoner import reasoner_for

_MOST_CANDIDATES = 400


@dataclass(frozen=True, repr=False)
class Candidates(Result):
    """Bound nodes without arcs. ``known`` counts the cases that have a value for each.

    ``complete`` is false if there were too many to list; ``wb.bind_network`` makes any other.
    """

    nodes: Mapping[str, Node]
    population: str | None
    known: Mapping[str, int]
    complete: bool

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
            )
            for name, n in self.nodes.items()
        ]
        return pd.DataFrame(rows, columns=["node", "label", "kind", "states", "origin", "known"])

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

    Returns up to 400 candidates. ``.table`` gives the states of each, where those come from, and
    how many cases have a value; ``.nodes`` holds the bound nodes by name.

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
    everyone = np.ones(len(entities(onto).individuals), bool)
    members = reasoner_for(onto).lower(population) > 0 if population else everyone
    proposed = _Explorer(onto).explore([population] if population else [], members, depth)
    found: dict[str, Node] = {}
    for node in islice(proposed, _MOST_CANDIDATES):
        named = distinguished(onto, node, found)
        found[named.name] = named
    known = {
        name: int(pd.notna(observe(onto, n).cells[members]).sum()) for name, n in found.items()
    }
    return Candidates(found, population, known, next(proposed, None) is None)


class _Explorer:
    def __init__(self, onto: Ontology) -> None:
        self.onto, self.reasoner, self.hidden = onto, reasoner_for(onto), network_terms(onto)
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
        for family in [] if path else disjoint_families(self.onto, top):
            if len(family) <= MOST_STATES:
                states = short_names(self.onto, family)
                yield WhichSubclass.new_node(self.onto, top, (), states, family)
        queue, seen = [top], {top, *self.hidden}
        for iri in queue:
            for child in self.classes.children(iri):
                if child not in seen:
                    seen.add(child)
                    queue.append(child)
                    yield InClass.suggest(self.onto, child, path)
