"""What a table of an ontology's individuals knows beyond its cells. It travels in ``attrs``."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import Any

import pandas as pd

from workbench.core.errors import WorkbenchError

REASONING = "reasoning"

Consequences = Callable[[frozenset[str]], Mapping[str, pd.Index]]
"""Given hidden nodes: by column, the rows whose cells would give those nodes away."""


class Reasoning(dict[str, Any]):
    """``remarks`` for a summary, and ``questions`` that must be answered before learning.

    It is a dictionary because pandas writes ``attrs`` to Parquet as JSON. Consequences take a
    second reasoning, so they are worked out only when a node is hidden.
    """

    def __init__(self, said: list[str], asked: dict[str, str], follows: Consequences) -> None:
        super().__init__(remarks=said, questions=asked)
        self.consequences = follows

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
        column: table[column].mask(table.index.isin(rows))
        for column, rows in reasoning.consequences(frozenset(hidden)).items()
        if column in table
    }
    return table.assign(**blanked) if blanked else table


def _reasoning(table: object) -> Mapping[str, Any]:
    return table.attrs.get(REASONING, {}) if isinstance(table, pd.DataFrame) else {}
