"""What a table of an ontology's individuals knows beyond its cells. It travels in ``attrs``."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from workbench.bayes.model.network import Node
from workbench.core.errors import WorkbenchError

REASONING, INDIVIDUAL = "reasoning", "individual"

Consequences = Callable[[frozenset[str]], Mapping[str, pd.Index]]
"""Given hidden nodes: by column, the rows whose cells would give those nodes away."""


@dataclass(frozen=True, eq=False)
class Pool:
    """Further nodes that an ontology could give the cases, and their ``numbers`` by individual.

    A yes-or-no node has 1 and 0. The ``uncut`` nodes leave their fuzzy states to the data, and the
    ``withheld`` would have given a hidden node away. ``complete`` is false if there were more.
    """

    nodes: Mapping[str, Node]
    numbers: pd.DataFrame
    uncut: frozenset[str]
    complete: bool
    withheld: Mapping[str, Node] = field(default_factory=dict)

    def numbers_for(self, table: pd.DataFrame, names: list[str]) -> pd.DataFrame:
        """Those of the rows of a case table."""
        return self.numbers[names].reindex(_individuals(table)).set_axis(table.index)

    def added_to(self, table: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
        """A case table with the cells of these nodes."""
        cells = dict(self.numbers_for(table, sorted(names)).items())
        for name, node in ((name, self.nodes[name]) for name in cells):
            if not node.fuzzy:
                cells[name] = cells[name].map(dict(zip((1, 0), node.states, strict=True)))
        return table.assign(**cells)


Pools = Callable[[frozenset[str], frozenset[str]], Pool]
"""Given hidden nodes, and the formulas and IRIs to avoid."""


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
        pools: Pools,
    ) -> None:
        super().__init__(remarks=said, questions=asked)
        self.consequences, self.rows, self.nodes, self.pools = follows, rows, nodes, pools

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


def pool_of(table: pd.DataFrame, hidden: frozenset[str], barred: frozenset[str]) -> Pool | None:
    """What else the ontology behind a table could say of its rows, if it is still there."""
    reasoning = _reasoning(table)
    if isinstance(reasoning, Reasoning) and reasoned_nodes(table) >= hidden:
        return reasoning.pools(hidden, barred)
    return None


def source_node(table: pd.DataFrame, column: str) -> Node | None:
    """The node for which a column was read from the ontology."""
    reasoning = _reasoning(table)
    return reasoning.nodes.get(column) if isinstance(reasoning, Reasoning) else None


def _individuals(table: pd.DataFrame) -> pd.Index:
    moved = table.index.name != INDIVIDUAL and INDIVIDUAL in table
    return pd.Index(table[INDIVIDUAL]) if moved else table.index.get_level_values(0)


def _reasoning(table: object) -> Mapping[str, Any]:
    return table.attrs.get(REASONING, {}) if isinstance(table, pd.DataFrame) else {}
