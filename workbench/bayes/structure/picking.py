"""Nodes that are picked from a pool for what they tell about the target.

The pick is the data's, like cuts and arcs, so a cross-validation makes it again in each fold.
"""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import state_weights
from workbench.bayes.columns.reasoned import Pool, pool_of
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node
from workbench.bayes.model.origin import Recipe
from workbench.bayes.structure.parts import linked, target_classes
from workbench.bayes.structure.refitting import expert_nodes, refit
from workbench.bayes.structure.screening import MOST_PICKS, pick_columns
from workbench.core.errors import WorkbenchError, listing
from workbench.core.progress import Progress, silent


class Picker:
    """Makes a network's picks afresh from any of the rows of one table.

    A pick that the user has made their own stays, and one that they removed does not come back.
    The nodes that ``settings`` name count as the user's.
    """

    def __init__(self, network: Network, table: pd.DataFrame, settings: Collection[str]) -> None:
        recipe = origin.recipe(network) or Recipe()
        self.network, self.pool, self.most = network, None, MOST_PICKS
        if not (free := _free_picks(origin.unlearned(network), recipe) - set(settings)):
            return
        present = set(map(_meaning, network.nodes.values()))
        if gone := set(recipe.picked) - present:
            self.most = len(free)
        hidden = frozenset(filter(None, (recipe.target, network.target)))
        self.pool = pool_of(table, hidden, frozenset({*recipe.barred, *gone}))
        if self.pool is None:
            titles = listing((network.nodes[name].title for name in sorted(free)), most=3)
            raise WorkbenchError(
                f"{titles} were picked by how well they predict, so each fold must pick again, and "
                "this table cannot offer the others. Use the cases as wb.case_table gives them, or "
                "score cases that played no part in the design with wb.evaluate."
            )
        self.network = _without(origin.unlearned(network), free)

    def refit(
        self, table: pd.DataFrame, rows: np.ndarray, fixes: Fixes | None
    ) -> tuple[Network, pd.DataFrame]:
        """The network that these rows suggest, and the whole table with a column for each pick."""
        if self.pool is None:
            return refit(self.network, table[rows], fixes), table
        network = with_picks(self.network, table[rows], self.pool, fixes, self.most)
        return network, self.pool.added_to(table, network.nodes.keys() - self.network.nodes)


def with_picks(
    network: Network,
    table: pd.DataFrame,
    pool: Pool,
    fixes: Fixes | None = None,
    most: int = MOST_PICKS,
    progress: Progress = silent,
) -> Network:
    """As :func:`refit`, with the nodes of the pool that help to predict the recipe's target."""
    recipe = origin.recipe(network) or Recipe()
    classes = target_classes(network, recipe.target, table, fixes)
    taken = set(map(_meaning, network.nodes.values()))
    offered = [node for name, node in pool.nodes.items() if name not in network.nodes]
    offered = [node for node in offered if _meaning(node) not in taken]
    picks: list[Node] = []
    if classes is not None and offered:
        others = state_weights(network, table, fixes, network.nodes.keys() - {recipe.target})
        given = np.hstack([np.empty((len(table), 0)), *map(_with_mean_for_gaps, others.values())])
        numbers = pool.numbers_for(table, [node.name for node in offered]).to_numpy()
        picks = [offered[place] for place in pick_columns(numbers, classes, given, most)]
    names = [node.name for node in picks]
    cuts = {node.name: origin.cuts_hash(node) for node in picks if node.name in pool.uncut}
    recipe = replace(recipe, nodes=(*recipe.nodes, *names), cuts={**recipe.cuts, **cuts})
    grown = origin.with_recipe(network.with_nodes(*picks), recipe)
    grown = refit(grown, pool.added_to(table, names), fixes, progress)
    family = [recipe.target, *grown.children(recipe.target)] if picks and recipe.target else []
    near = {name for member in family for name in (member, *grown.nodes[member].parents)}
    return _without(grown, set(names) - near)


def _meaning(node: Node) -> str | None:
    return node.binding.entity if node.binding else None


def _with_mean_for_gaps(weights: np.ndarray) -> np.ndarray:
    known = weights.any(axis=1, keepdims=True)
    return np.where(known, weights, weights.sum(axis=0) / max(known.sum(), 1))


def _free_picks(network: Network, recipe: Recipe) -> set[str]:
    """The picks whose states, arcs and table are still the data's."""
    if recipe.target not in network.nodes:
        return set()
    own = {name for node in expert_nodes(network) for name in (node.name, *node.parents)}
    suggested = set(recipe.arcs) - set(recipe.required)
    own |= {end for arc in network.arcs if arc not in suggested for end in arc}
    return {
        name
        for name, node in network.nodes.items()
        if _meaning(node) in recipe.picked and name not in {*own, network.target}
        if name not in recipe.cuts or recipe.has_cut(node)
    }


def _without(network: Network, names: set[str]) -> Network:
    """The network and its recipe as if these nodes had never been there."""
    if not names or not (recipe := origin.recipe(network)):
        return network
    lost = {arc for arc in network.arcs if not names.isdisjoint(arc)}
    loose = linked(network, (arc for arc in network.arcs if arc not in lost))
    recipe = replace(
        recipe,
        nodes=tuple(name for name in recipe.nodes if name not in names),
        arcs=tuple(arc for arc in recipe.arcs if arc not in lost),
        cuts={name: cut for name, cut in recipe.cuts.items() if name not in names},
    )
    rest = loose.replace(node for name, node in loose.nodes.items() if name not in names)
    return origin.with_recipe(rest, recipe)
