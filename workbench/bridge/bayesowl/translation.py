"""BayesOWL's structural translation: a node for each class, and one for each logical relation.

Pairwise logic nodes over k disjoint classes would need a table of 2^k cells. A large family gets
one node instead, which says which of them holds. The distribution over the classes is the same.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from workbench import limits
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bridge.bayesowl.taxonomy import Taxonomy
from workbench.bridge.binding.features.base import YES_NO
from workbench.bridge.binding.features.classes import InClass
from workbench.bridge.binding.naming import distinct_names, distinguished
from workbench.core.errors import TooLarge
from workbench.core.words import unique_name
from workbench.ontology.expressions import And, Expression, Not, Or, walk
from workbench.ontology.store import Ontology

Truth = NDArray[np.bool_]


@dataclass(frozen=True)
class Translation:
    """``classes`` gives each class's node, and ``families`` the members of each family's node.

    ``network`` means what the taxonomy does only while each node in ``logic`` is observed "yes".
    """

    network: Network
    classes: dict[str, str]
    families: dict[str, tuple[str, ...]]
    logic: tuple[str, ...]


def translate(onto: Ontology, classes: Iterable[str] | None = None) -> Translation:
    """Translate these classes and all below them; by default, every class."""
    taxonomy = Taxonomy(onto, classes)
    nodes: dict[str, Node] = {}
    names: dict[str, str] = {}
    for iri in nx.lexicographical_topological_sort(taxonomy.graph):
        parents = [nodes[n] for n in sorted(map(names.__getitem__, taxonomy.graph.pred[iri]))]
        node = distinguished(onto, InClass.new_node(onto, iri, (), YES_NO), nodes)
        check_width(node.name, parents)
        chance = np.zeros((2,) * len(parents))
        chance[(0,) * len(parents)] = 0.5
        cpt = yes_or_no(chance)
        nodes[node.name] = replace(node, parents=tuple(p.name for p in parents), cpt=cpt)
        names[iri] = node.name
    tests = {iri: (nodes[name], 0) for iri, name in names.items()}
    logic, families = {}, {}
    for family in taxonomy.families:
        members = [nodes[names[iri]] for iri in family]
        states = distinct_names([*(member.title for member in members), "none of them"])
        which = Node(unique_name(f"{states[0]}, {states[1]} or another", nodes), states)
        nodes[which.name], families[which.name] = which, tuple(m.name for m in members)
        for place, (iri, member) in enumerate(zip(family, members, strict=True)):
            agree = np.equal.outer(np.arange(len(states)) == place, [True, False])
            name = f"{member.name} excludes the rest of its family"
            logic[name] = Node(name, YES_NO, (which.name, member.name), yes_or_no(agree))
            tests[iri] = which, place
    for name, relation in taxonomy.relations():
        logic[name] = _logic_node(name, relation, tests)
    network = Network([*nodes.values(), *logic.values()], name=onto.name)
    return Translation(network, names, families, tuple(logic))


def state_grid(name: str, parents: Sequence[Node]) -> dict[str, NDArray[np.intp]]:
    """Each parent's state in every row of a table over them all."""
    check_width(name, parents)
    grid = np.broadcast_arrays(*np.indices([len(p.states) for p in parents], sparse=True))
    return {parent.name: states for parent, states in zip(parents, grid, strict=True)}


def yes_or_no(chance: NDArray) -> Floats:
    """The table that has this chance of "yes" in each row."""
    yes = np.asarray(chance, float)
    return np.stack([yes, 1 - yes], axis=-1)


def check_width(name: str, parents: Sequence[Node]) -> None:
    if 2 * math.prod(len(parent.states) for parent in parents) > limits.NODE_CELLS:
        raise TooLarge(
            f"{name} is tied to {len(parents)} other classes at once, which needs too large a "
            "table. Choose a smaller branch of the taxonomy."
        )


def _logic_node(name: str, relation: Expression, tests: Mapping[str, tuple[Node, int]]) -> Node:
    """``tests`` gives, for each class, a node and the state that it is in when the class holds."""
    used = {part: tests[part] for part in walk(relation) if isinstance(part, str)}
    grid = state_grid(name, list(dict.fromkeys(node for node, _ in used.values())))
    truths = {iri: grid[node.name] == state for iri, (node, state) in used.items()}
    return Node(name, YES_NO, tuple(grid), yes_or_no(_evaluate(relation, truths)))


def _evaluate(expression: Expression, truths: Mapping[str, Truth]) -> Truth:
    match expression:
        case And(parts):
            return np.logical_and.reduce([_evaluate(part, truths) for part in parts])
        case Or(parts):
            return np.logical_or.reduce([_evaluate(part, truths) for part in parts])
        case Not(part):
            return ~_evaluate(part, truths)
    return truths[str(expression)]
