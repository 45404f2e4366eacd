"""Features: what a node stands for. Each kind suggests, evaluates, names and stores itself.

A ``Binding`` is the plain record that a node carries, and a feature is its behaviour. A new kind
is a subclass of ``Feature`` that is listed here, with its name in ``bayes.model.binding.Kind``.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import Node
from workbench.bridge.binding.features.aggregates import Aggregated, Total
from workbench.bridge.binding.features.base import Feature, Observed
from workbench.bridge.binding.features.classes import InClass, WhichSubclass
from workbench.bridge.binding.features.data_values import DataValue
from workbench.bridge.binding.features.formulas import InExpression
from workbench.bridge.binding.features.links import LinkedTo
from workbench.bridge.storage.vocabulary import split_names
from workbench.core.errors import UnknownName, WorkbenchError
from workbench.ontology.entities import entities
from workbench.ontology.expressions import is_data_property
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.store import Ontology, per_ontology

KINDS: dict[str, type[Feature]] = {
    kind.kind: kind
    for kind in (InClass, WhichSubclass, DataValue, LinkedTo, InExpression, Aggregated, Total)
}


def feature_of(node: Node) -> Feature:
    """What a bound node stands for."""
    if node.binding is None:
        raise WorkbenchError(f"{node.title} stands for nothing in the ontology. Bind it first.")
    return KINDS[node.binding.kind](node, node.binding)


def feature_for(onto: Ontology, iri: str) -> type[Feature] | None:
    """The kind of feature that makes and binds nodes for an entity, if any does."""
    if is_data_property(onto, iri):
        return DataValue
    if iri in property_hierarchy(onto).position:
        return LinkedTo
    return WhichSubclass if iri in class_hierarchy(onto).position else None


def stored_binding(text: Callable[[str], str]) -> Binding | None:
    """The binding that ``Feature.record`` wrote, given the text of each property by its name."""
    if not (kind := text("bindingKind")):
        return None
    if kind not in KINDS:
        raise UnknownName("kind of binding", kind, KINDS)
    path, values = split_names(text("bindingPath")), split_names(text("bindingValues"))
    unstated: Any = text("unstated") or None
    entity = text("formula") or text("defineProbKnowAbout")
    return Binding(KINDS[kind].kind, entity, path, values, unstated)


def observe(onto: Ontology, node: Node, closed_world: bool = False) -> Observed:
    """A node's evidence. It depends on neither tables nor arcs, so edits to those cost nothing."""
    binding = node.binding
    if binding and binding.unstated:
        binding = replace(binding, unstated=None)
    return _observer(onto)(node.states, node.memberships, binding, closed_world)


@per_ontology
def _observer(onto: Ontology) -> Callable[..., Observed]:
    @lru_cache(maxsize=256)
    def observed(states: Any, memberships: Any, binding: Binding, closed_world: bool) -> Observed:
        feature = feature_of(Node("node", states, memberships=memberships, binding=binding))
        if feature.applies(onto):
            return feature.observe(onto, closed_world)
        count = len(entities(onto).individuals)
        return Observed(np.full(count, np.nan), np.zeros(count, bool))

    return observed
