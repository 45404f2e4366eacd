"""Columns that may only repeat the target, in cases that can no longer say whether they do."""

from __future__ import annotations

from collections.abc import Iterable
from math import lgamma, log

import numpy as np
import pandas as pd

from workbench.bayes.columns.encoding import Encoder, Fixes
from workbench.bayes.columns.observations import state_weights
from workbench.bayes.columns.reasoned import is_case_table, reasoned_nodes
from workbench.bayes.columns.sources import sample_rows
from workbench.bayes.model.network import Floats, Network
from workbench.core.errors import Remedy, WorkbenchError
from workbench.core.words import counted

_LUCK = 1e-4
"""A rule without exceptions is taken seriously if chance would give it less often than this."""


def refuse_echoes(
    network: Network, table: pd.DataFrame, targets: Iterable[str], fixes: Fixes | None
) -> None:
    """Ask about each column that an ontology may have worked out from a target.

    The DataFrame from ``case_table`` knows which cells those are. Once it has been through a file,
    or its rows or columns have other names, all that shows is a rule without an exception. Such
    rules are common in other tables, so only case tables and bound nodes are asked about.
    """
    matched = Encoder(network, list(table.columns), fixes).matched
    known, vouched = reasoned_nodes(table), {*map(str, (fixes or {}).get("columns", {}))}
    hidden = [network.nodes[name] for name in targets if name in matched]
    for target in hidden:
        suspects = [
            node
            for node in map(network.nodes.__getitem__, matched)
            if node not in hidden and not node.fuzzy and str(matched[node.name]) not in vouched
            if is_case_table(table) or (node.binding and target.binding)
            if not {target.name, matched[node.name]} <= known
        ]
        if not suspects:
            continue
        names = [node.name for node in (target, *suspects)]
        cells = state_weights(network, sample_rows(table, len(names)), fixes, names)
        for node in suspects:
            if rule := _rule(cells[target.name], cells[node.name]):
                (given, then, count), column = rule, str(matched[node.name])
                raise WorkbenchError(
                    f"{node.title} is {node.states[then]} in all {counted(count, 'case')} where "
                    f"{target.title} is {target.states[given]}. If the ontology concluded that "
                    f"from {target.title}, it gives the answer away, and this table cannot tell. "
                    "Take the cases from the ontology again, or say which it is."
                ).offering(
                    Remedy(f"Leave {column!r} unread", "fixes", {"columns": {column: None}}),
                    Remedy("It was observed by itself", "fixes", {"columns": {column: node.name}}),
                )


def _rule(target: Floats, other: Floats) -> tuple[int, int, int] | None:
    """A state of the target, the one state that goes with it, and the number of such cases."""
    counts = np.round(target).T @ np.round(other)
    total, sums = counts.sum(), counts.sum(axis=0)
    for given in np.argsort(counts.sum(axis=1)).tolist():
        then = int(counts[given].argmax())
        count = counts[given, then]
        if count == counts[given].sum() and _draws(sums[then], count) < (
            _draws(total, count) + log(_LUCK)
        ):
            return given, then, int(count)
    return None


def _draws(pool: float, count: float) -> float:
    """The logarithm of the number of ways to draw so many from a pool, in order."""
    return lgamma(pool + 1) - lgamma(pool - count + 1)
