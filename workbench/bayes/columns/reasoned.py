"""What a table of an ontology's individuals knows beyond its cells. It travels in ``attrs``."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

import pandas as pd

from workbench.bayes.model.network import Node
from workbench.core.errors import WorkbenchError

REASONING, INDIVIDUAL = "reasoning", "individual"

Consequences = Callable[[frozenset[str]], Mapping[str, pd.Index]]
"""Given hidden nodes: by column, the rows whose cells would give those nodes away."""


class Reasoning(dict[str, Any]):
    """``remarks`` for a summary, and ``questions`` that must be answered before learning.

    It is a dictionary because pandas writes ``attrs`` to Parquet as JSON. Consequences take a
    second reasoning, so they are worked out only when a node is hidden. ``rows`` and ``nodes`` are
    those that the table had at first.
    """

    def __init__(
        self,
        said: list[str],
        asked: dict[str, str],
        follows: Consequences,
        rows: pd.Index,
        nodes: Mapping[str, Node],
    ) -> None:
        super().__init__(remarks=said, questions=asked)
        self.consequences, self.rows, self.nodes = follows, rows, nodes

    def __deepcopy__(self, memo: object) -> Reasoning:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def remarks(table: object) -> tuple[str, ...]:
    """Sentences on the cells that were assumed, and on the columns that never vary."""
    return tuple(_reasoning(table).get("remarks", ()))


def questions(table: object) -> Mapping[str, str]:
    """By node, why the user must say what "not stated" means for it."""
    return _reasoning(table).get("questions", {})


def require_decided(table: object) -> None:
    """Refuse to learn from blanks that may well mean "no"."""
    if asked := questions(table):
        raise WorkbenchError(
            "\n".join(asked.values()) + "\nSay which it is in the node's settings, or with "
            f'wb.set_unstated(network, {{{next(iter(asked))!r}: "no"}}) or "unknown", and take the '
            "cases again."
        )


def without_consequences(table: Any, hidden: Collection[str] | None) -> Any:
    """The table without the cells that follow only from the ``hidden`` nodes."""
    if not hidden or not isinstance(reasoning := _reasoning(table), Reasoning):
        return table
    blanked = {
        column: table[column].mask(_individuals(table).isin(rows))
        for column, rows in reasoning.consequences(frozenset(hidden)).items()
        if column in table
    }
    return table.assign(**blanked) if blanked else table


def is_case_table(table: pd.DataFrame) -> bool:
    """Whether the table came from an ontology, perhaps by way of a file."""
    return REASONING in table.attrs or INDIVIDUAL in (table.index.name, *table.columns)


def reasoned_nodes(table: pd.DataFrame) -> set[str]:
    """The nodes among which the table can still tell what follows from what."""
    reasoning = _reasoning(table)
    if isinstance(reasoning, Reasoning) and _individuals(table).isin(reasoning.rows).all():
        return set(reasoning.nodes)
    return set()


def source_node(table: pd.DataFrame, column: str) -> Node | None:
    """The node for which a column was read from the ontology."""
    reasoning = _reasoning(table)
    return reasoning.nodes.get(column) if isinstance(reasoning, Reasoning) else None


def _individuals(table: pd.DataFrame) -> pd.Index:
    moved = table.index.name != INDIVIDUAL and INDIVIDUAL in table
    return pd.Index(table[INDIVIDUAL]) if moved else table.index.get_level_values(0)


def _reasoning(table: object) -> Mapping[str, Any]:
    return table.attrs.get(REASONING, {}) if isinstance(table, pd.DataFrame) else {}
