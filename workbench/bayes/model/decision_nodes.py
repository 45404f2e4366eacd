"""How decisions and utilities are kept beside the chance nodes of a network.

Inference and learning read only a network's ``nodes``. A decision that acts on a chance node
appears among them as a stand-in: a frozen root, which a finding or a column sets.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from workbench.bayes.model.node import CHANCE, DECISION, STAND_IN, Node, altered


def gathered(nodes: list[Node], kept: Iterable[Node]) -> list[Node]:
    """All the nodes of a diagram: ``nodes``, and those of ``kept`` that they do not replace."""
    others = {node.name: node for node in kept}
    whole = []
    for node in nodes:
        before = others.pop(node.name, None) if node.kind != CHANCE else None
        if node.kind == STAND_IN and before:
            whole.append(altered(node, kind=DECISION, parents=before.parents, frozen=False))
        else:
            whole.append(node)
    whole = [altered(n, kind=DECISION, frozen=False) if n.kind == STAND_IN else n for n in whole]
    # A stand-in must not move its decision ahead of those that were listed before it.
    places = {node.name: place for place, node in enumerate(kept)}
    every = [*whole, *others.values()]
    return sorted(every, key=lambda n: -1 if n.kind == CHANCE else places.get(n.name, len(places)))


def with_stand_ins(whole: Mapping[str, Node]) -> dict[str, Node]:
    """The chance nodes, after a stand-in for each decision that one of them depends on."""
    chance = {name: node for name, node in whole.items() if node.kind == CHANCE}
    acting = {parent for node in chance.values() for parent in node.parents} - chance.keys()
    return {name: _stand_in(node) for name, node in whole.items() if name in acting} | chance


def _stand_in(decision: Node) -> Node:
    even = np.full(len(decision.states), 1 / len(decision.states))
    return altered(decision, kind=STAND_IN, parents=(), cpt=even, frozen=True)


def following_states(node: Node, old: Mapping[str, Node], new: Mapping[str, Node]) -> Node:
    """A utility whose values stay with their states, where a parent lists those in a new order."""
    for axis, parent in enumerate(node.parents if node.cpt.size else ()):
        before, after = old[parent].states, new.get(parent, old[parent]).states
        if before != after and sorted(before) == sorted(after):
            node = altered(node, cpt=node.cpt.take([before.index(s) for s in after], axis))
    return node
