"""What a reader finds in a file, and the checks on the way from there to nodes."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

import numpy as np

from workbench import limits
from workbench.bayes.model.network import Floats, Network, Node
from workbench.core.errors import TooLarge, listing

_AXES = 32

States = tuple[str, ...]
Line = Callable[[], int | None]
"""Finds a line number, which in plain text is too slow to do before a fault asks for it."""


class Malformed(Exception):
    """A fault in a file whose name the reader does not know."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        self.reason, self.line = reason, line


class Variable(NamedTuple):
    name: str
    states: States
    line: Line
    label: str = ""
    comment: str = ""


class Table(NamedTuple):
    """``values`` gives the cells, last axis fastest, from the parents' states and the node's."""

    node: str
    parents: tuple[str, ...]
    values: Callable[[list[States]], Floats]
    line: Line


@dataclass
class Draft:
    """``unsupported`` holds the names of nodes that are not discrete chance nodes, by kind."""

    variables: list[Variable] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    unsupported: dict[str, list[str]] = field(default_factory=dict)
    note: str = ""

    def refuse(self, kind: str, name: str) -> None:
        self.unsupported.setdefault(kind, []).append(name)


def assemble(draft: Draft, normalise: bool) -> list[Node]:
    """The nodes in the file's order. No table is built before all sizes are known to fit."""
    if draft.unsupported:
        kinds = "; ".join(
            f"{kind} nodes {listing(names)}" for kind, names in draft.unsupported.items()
        )
        raise Malformed(
            f"it has {kinds}. Only discrete chance nodes are read; convert or remove them."
        )
    if not draft.variables:
        raise Malformed("it defines no nodes. Check that it is the right file.")
    states = {variable.name: variable.states for variable in draft.variables}
    tables = _tables(draft, states)
    nodes = []
    for name, own, line, label, comment in draft.variables:
        if not own or name not in tables:
            raise Malformed(
                f"{name} has no {'table' if own else 'states'}. Add what is missing.", line()
            )
        cpt = _cells(tables[name], [*(states[parent] for parent in tables[name].parents), own])
        if normalise:
            with np.errstate(all="ignore"):
                cpt = cpt / abs(cpt).sum(axis=-1, keepdims=True)
        nodes.append(Node(name, own, tables[name].parents, cpt, label=label, comment=comment))
    return nodes


def _tables(draft: Draft, states: dict[str, States]) -> dict[str, Table]:
    tables, total = {}, 0
    for table in draft.tables:
        family = (*table.parents, table.node)
        if unknown := [name for name in family if not states.get(name)]:
            reason = f"a table is over {listing(unknown)}, for which no states are declared."
            raise Malformed(reason, table.line())
        if table.node in tables:
            raise Malformed(f"{table.node} has two tables. Remove one.", table.line())
        tables[table.node] = table
        cells = math.prod(len(states[name]) for name in family[:_AXES])
        total += cells
        if len(family) > _AXES or cells > limits.NODE_CELLS or total > limits.TREE_CELLS:
            raise TooLarge(
                f"The table of {table.node}, over {len(table.parents)} parents, takes the network "
                "past workbench.limits.NODE_CELLS or TREE_CELLS. Remove some of its parents."
            )
    return tables


def _cells(table: Table, axes: list[States]) -> Floats:
    shape = tuple(map(len, axes))
    try:
        return counted(table.values(axes), math.prod(shape)).reshape(shape)
    except Malformed as fault:
        raise Malformed(f"the table of {table.node} {fault.reason}", table.line()) from fault


def numbers(words: Sequence[str]) -> Floats:
    try:
        return np.array(words, float)
    except ValueError as error:
        for word in words[:-1]:  # One by one, so that the first culprit is named.
            numbers([word])
        raise Malformed(f"holds {words[-1][:40]!r}, which is not a number.") from error


def counted(values: Floats, wanted: int) -> Floats:
    if values.size != wanted:
        raise Malformed(f"has {values.size:,} numbers where its states call for {wanted:,}.")
    return values


def line_at(text: str, offset: int) -> Line:
    return lambda: text.count("\n", 0, offset) + 1


def rows(node: Node, separator: str = " ") -> Iterable[str]:
    """Each row of a table, in digits that read back as the same numbers."""
    return (
        separator.join(map(repr, row)) for row in node.cpt.reshape(-1, len(node.states)).tolist()
    )


def grid(net: Network) -> list[tuple[int, int]]:
    """A place for each node, a row for each generation, so that editors do not pile them up."""
    depth: dict[str, int] = {}
    for name in net.order:
        depth[name] = max((depth[parent] + 1 for parent in net.nodes[name].parents), default=0)
    columns = {generation: count() for generation in depth.values()}
    return [(40 + 150 * next(columns[depth[name]]), 40 + 100 * depth[name]) for name in net.nodes]
