"""The nodes, cuts and arcs that a table suggests, one at a time."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.bayes.columns.cells import grades
from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import state_weights
from workbench.bayes.columns.ranges import is_missing_code, spread
from workbench.bayes.columns.reasoned import source_node
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.model.origin import Arc, Recipe
from workbench.bayes.structure.dependence import common_states, state_codes
from workbench.bayes.structure.search import choose_arcs
from workbench.bayes.structure.sharpness import shaped
from workbench.bayes.structure.tuning import TUNING
from workbench.core.errors import listing
from workbench.core.progress import Progress, silent
from workbench.fuzzy.partitions import Partition, entropy_ramps, propose_partition
from workbench.tables.cells import cleaned
from workbench.tables.columns import MEASUREMENT, ColumnKind, numbers_in, uncertain_reports
from workbench.tables.units import unit_of


def target_classes(
    network: Network, target: str | None, frame: pd.DataFrame, fixes: Fixes | None
) -> Floats | None:
    """The target's state in each row, NaN if missing or too rare to cut for; None if no column."""
    weights = state_weights(network, frame, fixes, [target]).get(target or "")
    if weights is None:
        return None
    codes = state_codes(weights * common_states(weights))
    return np.where(codes < 0, np.nan, codes)


def partition_of(values: Floats, classes: Floats | None, most: int, *, tuned: bool) -> Partition:
    if classes is None or not np.isfinite(values + classes).any():
        return propose_partition(values, min(most, TUNING.blind_states), "quantiles")
    if ramps := entropy_ramps(values, classes, most, TUNING.overlap, TUNING.cut_margin):
        return shaped(ramps, values, classes, tuned=tuned)
    return propose_partition(values, 2, "even")


def cut_node(
    node: Node, values: Floats, classes: Floats | None, most: int, *, tuned: bool = True
) -> Node:
    partition = partition_of(values, classes, most, tuned=tuned)
    return replace(node, states=tuple(partition), memberships=tuple(partition.values()))


def arcs_from(
    network: Network,
    frame: pd.DataFrame,
    fixes: Fixes | None,
    recipe: Recipe,
    progress: Progress = silent,
) -> list[Arc]:
    weights = state_weights(network, frame, fixes)
    columns = {name: weights[name] for name in recipe.nodes if name in weights}
    return choose_arcs(columns, recipe, progress)


def linked(network: Network, arcs: Iterable[Arc]) -> Network:
    parents: dict[str, list[str]] = {name: [] for name in network.nodes}
    for parent, child in arcs:
        parents[child].append(parent)
    return network.with_nodes(
        *(
            replace(node, parents=tuple(parents[name]), cpt=np.empty(0))
            for name, node in network.nodes.items()
            if set(node.parents) != set(parents[name])
        )
    )


def uncut_node(name: str, column: pd.Series, kind: ColumnKind) -> tuple[Node, str]:
    """A column's node, which knows the span of its numbers, and a note on any odd ones."""
    about = column.attrs.get("descriptions", {}).get(name, "")
    node = Node(name, kind.states, unit=unit_of(column, name), comment=about)
    if kind.kind == MEASUREMENT:
        found = spread(numbers_in(column))
        return replace(node, seen=found.span, unit=unit_of(column, name)), found.note
    if (steps := grades(node)) is not None:
        return replace(node, seen=(steps.min(), steps.max())), ""
    codes = [
        s for s in kind.states if isinstance(key := cleaned(s), float) and is_missing_code(key)
    ]
    return node, f"Does {listing(codes, 'or')} mean missing?" if codes else ""


def reported_node(name: str, table: pd.DataFrame) -> Node | None:
    """For a case table's measurements among uncertain reports: the states that those speak of."""
    source = source_node(table, name)
    if not (source and source.fuzzy and uncertain_reports(table[name]).any()):
        return None
    return Node(name, source.states, memberships=source.memberships, unit=source.unit)


def within_seen(node: Node, numbers: Floats) -> Floats:
    """The numbers with NaN for each slip, which is what lies outside the span that a node saw."""
    low, high = node.seen or (-np.inf, np.inf)
    return np.where((low <= numbers) & (numbers <= high), numbers, np.nan)


def without_slips(numbers: Floats) -> Floats:
    return np.where(np.isin(numbers, spread(numbers).slips), np.nan, numbers)
