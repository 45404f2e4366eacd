"""The rules that a network must keep, checked all at once."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from workbench import limits
from workbench.bayes.model.node import CHANCE, DECISION, UTILITY, Node

ROUNDING = 0.01 + 1e-9
"""How far from 1 a row may sum and still count as rounded, like 0.33, 0.33, 0.33."""
_ROWS_NAMED = 5
_SWEEPS = 8


def network_faults(nodes: Sequence[Node], target: str | None) -> list[str]:
    """A sentence for each fault."""
    faults = node_faults(nodes)
    if cycle := _cycle(nodes):
        faults.append(f"The arcs form a cycle: {' → '.join(cycle)}. Remove one of them.")
    if target is not None and all(node.name != target for node in nodes):
        faults.append(f"The target {target!r} is not a node; choose one that is.")
    elif target is not None and any(n.name == target and n.kind != CHANCE for n in nodes):
        faults.append(f"The target {target!r} is not a chance node; choose one that is.")
    return faults


def has_parents_first(nodes: Iterable[Node]) -> bool:
    """Whether each node comes after all of its parents."""
    return not _too_early(nodes, set())


def _too_early(nodes: Iterable[Node], done: set[str]) -> list[Node]:
    """The nodes that come before a parent is ``done``. The others join it."""
    waiting = []
    for node in nodes:
        if done.issuperset(node.parents):
            done.add(node.name)
        else:
            waiting.append(node)
    return waiting


def _cycle(nodes: Sequence[Node]) -> list[str]:
    done: set[str] = set()
    for _ in range(_SWEEPS):  # Far quicker than the sorter, and they settle most networks.
        if not (nodes := _too_early(nodes, done)[::-1]):
            return []
    try:
        TopologicalSorter({node.name: node.parents for node in nodes}).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def node_faults(nodes: Sequence[Node]) -> list[str]:
    """The faults in the nodes' names, states, parents and tables."""
    by_name = {node.name: node for node in nodes}
    faults = [
        f"Two nodes are called {name!r}; rename one." for name in _repeated([n.name for n in nodes])
    ]
    for node in nodes:
        faults += _definition_faults(node, by_name)
        parents = [by_name[p] for p in node.parents if p in by_name and by_name[p].states]
        if node.states and node.kind != DECISION and len(parents) == len(node.parents):
            faults += _table_faults(node, parents)
    return faults


def _repeated(names: Sequence[str]) -> list[str]:
    if len(set(names)) == len(names):
        return []
    return [name for name, count in Counter(names).items() if count > 1]


def _definition_faults(node: Node, by_name: Mapping[str, Node]) -> Iterator[str]:
    if not node.name.strip():
        yield "A node has no name; give it one."
    if not node.states:
        yield f"{node.name} has no states; give it some."
    for state in _repeated(node.states):
        yield f"{node.name} has the state {state!r} twice; rename one."
    for parent in _repeated(node.parents):
        yield f"{node.name} has the parent {parent!r} twice; remove one."
    for parent in node.parents:
        if parent not in by_name:
            yield f"{node.name} has the parent {parent!r}, which is not a node; add or remove it."
        elif by_name[parent].kind == UTILITY:
            yield f"Nothing can depend on the utility {parent}; remove its arc to {node.name}."
    if node.kind != CHANCE and (node.memberships or node.latent):
        yield f"{node.name} is a {node.kind}, so it can be neither fuzzy nor latent."
    if node.memberships and len(node.memberships) != len(node.states):
        yield (
            f"{node.name} has {len(node.states)} states but {len(node.memberships)} membership "
            "functions; give each state one."
        )
    if not 0 <= node.prior_strength < math.inf:
        yield f"{node.name} has a prior strength of {node.prior_strength:g}; use 0 or more."


def _table_faults(node: Node, parents: Sequence[Node]) -> Iterator[str]:
    shape = (*[len(parent.states) for parent in parents], len(node.states))
    cells = math.prod(shape)
    if cells > limits.NODE_CELLS or len(shape) > 32:
        yield (
            f"{node.name}'s table, over {len(parents)} parents, would have {cells:,} cells (the "
            f"limit is {limits.NODE_CELLS:,}, over 31); remove some of its parents or their states."
        )
    elif node.cpt.shape in (shape, (cells,), (cells // shape[-1], shape[-1])) or (
        node.kind == UTILITY and node.cpt.shape == shape[:-1]
    ):
        if node.kind == UTILITY:
            if not np.isfinite(node.cpt).all():
                yield f"The utility {node.name} has a missing or infinite value; give a number."
        elif node.drift > ROUNDING:
            yield from _row_faults(node, parents, node.cpt.reshape(shape))
    elif node.cpt.size:
        yield (
            f"{node.name}'s table has the shape {node.cpt.shape}, but its parents and states "
            f"call for {shape}."
        )


def _row_faults(node: Node, parents: Sequence[Node], cpt: np.ndarray) -> Iterator[str]:
    sums = cpt.sum(axis=-1)
    improper = ~(np.isfinite(cpt) & (cpt >= 0)).all(axis=-1)
    wrong = np.argwhere(improper | (abs(sums - 1) > ROUNDING))
    for row in map(tuple, wrong[:_ROWS_NAMED]):
        given = ", ".join(f"{p.name} = {p.states[i]}" for p, i in zip(parents, row, strict=True))
        where = f"{node.name}, given {given}," if given else node.name
        if improper[row]:
            yield f"{where} has a negative or missing probability; use numbers from 0 to 1."
        else:
            change = f"{'add' if sums[row] < 1 else 'take away'} {abs(1 - sums[row]):.4g}"
            yield f"{where} sums to {sums[row]:.4g}; {change} or normalise the row."
    if len(wrong) > _ROWS_NAMED:
        yield f"{node.name} has {len(wrong) - _ROWS_NAMED:,} more rows like those."
