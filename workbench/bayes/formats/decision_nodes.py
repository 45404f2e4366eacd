"""Decisions and utilities in files."""

import math
from collections.abc import Mapping

from workbench.bayes.decisions.information import sequence
from workbench.bayes.formats.parsed_nodes import (
    Draft,
    Malformed,
    States,
    Table,
    Variable,
    counted,
    numbers,
)
from workbench.bayes.model.network import Network, Node
from workbench.bayes.model.node import DECISION, UTILITY
from workbench.core.errors import listing

KINDS = DECISION, UTILITY


def decision_nodes(draft: Draft, states: Mapping[str, States]) -> list[Node]:
    """The decisions and utilities of a draft. A policy that was saved with one is left behind."""
    tables = {table.node: table for table in draft.tables}
    nodes = []
    for variable in draft.variables:
        if variable.kind in KINDS:
            table = tables.get(variable.name)
            nodes.append(
                Node(
                    variable.name,
                    variable.states,
                    table.parents if table else (),
                    _values(variable, table, states) if variable.kind == UTILITY else (),
                    kind=DECISION if variable.kind == DECISION else UTILITY,
                    label=variable.label if variable.label != variable.name else "",
                    comment=variable.comment,
                    unit=variable.unit,
                    position=variable.position,
                )
            )
    return nodes


def _values(variable: Variable, table: Table | None, states: Mapping[str, States]) -> list[float]:
    if table is None:
        raise Malformed(f"{variable.name} has no table. Add what is missing.", variable.at)
    try:
        if unknown := [parent for parent in table.parents if not states.get(parent)]:
            raise Malformed(f"is over {listing(unknown)}, for which no states are declared.")
        axes = [states[parent] for parent in table.parents]
        cells = table.cells([*axes, (UTILITY,)]) if callable(table.cells) else table.cells
        words = cells.split() if isinstance(cells, str) else cells
        return numbers(counted(words, math.prod(map(len, axes)))).tolist()
    except Malformed as fault:
        raise Malformed(f"the table of {table.node} {fault.reason}", table.at) from fault


def parents_first(net: Network) -> list[Node]:
    """The nodes of every kind, each after its parents, and the decisions in their sequence."""
    if not net.decision_nodes:
        return [net.nodes[name] for name in net.parents_first]
    done: dict[str, Node] = {}
    waiting = [*sequence(net), *net.diagram][::-1]
    while waiting:
        node = net.diagram[waiting[-1]]
        if ahead := [parent for parent in node.parents if parent not in done]:
            waiting += reversed(ahead)
        else:
            done[waiting.pop()] = node
    return list(done.values())
