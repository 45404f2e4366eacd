"""Choosing again, from some rows alone, all that data once chose in a network."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.bayes import editing
from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import measurements
from workbench.bayes.columns.sources import WEIGHT, repeated, sample_rows
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node
from workbench.bayes.model.origin import Recipe
from workbench.bayes.model.paths import directed_path
from workbench.bayes.structure.parts import (
    arcs_from,
    cut_node,
    linked,
    target_classes,
    uncut_node,
    within_seen,
    without_slips,
)
from workbench.core.progress import Progress, silent
from workbench.tables.columns import LEFT_OUT, MEASUREMENT, column_kind, numbers_in


def refit(
    network: Network, table: pd.DataFrame, fixes: Fixes | None = None, progress: Progress = silent
) -> Network:
    """The network as it would have been had only these rows been at hand, and still to be learned.

    What the user has changed since the suggestion stays: arcs that were added are required, arcs
    that were removed are forbidden, and an expert's table keeps the states and parents it is for.
    """
    net, recipe = origin.unlearned(network), origin.recipe(network)
    if recipe is None:
        return net
    sample = sample_rows(repeated(table), len(net) * recipe.max_states)
    if names := data_cuts(net):
        numbers = measurements(net, sample, fixes, names)
        classes = target_classes(net, recipe.target, sample, fixes)
        most, tuned = recipe.max_states, origin.is_for_target(net)
        cut = [
            cut_node(net.nodes[name], without_slips(numbers[name]), classes, most, tuned=tuned)
            for name in names
            if name in numbers and np.isfinite(numbers[name]).any()
        ]
        cut = [_as_fixes_name_it(node, net.nodes[node.name], fixes) for node in cut]
        children = [net.nodes[child] for node in cut for child in net.children(node.name)]
        net = net.with_nodes(*(replace(node, cpt=np.empty(0)) for node in (*children, *cut)))
    if not recipe.nodes:
        return net
    experts = {node.name for node in expert_nodes(net)}
    free = set(recipe.arcs) - set(recipe.required)
    required = [
        arc
        for arc in net.arcs
        if arc not in free or arc[1] in experts or any(net.nodes[end].latent for end in arc)
    ]
    forbidden = [*recipe.forbidden, *(arc for arc in recipe.arcs if arc not in net.arcs)]
    forbidden += [(parent, child) for child in experts for parent in net.nodes]
    barred = tuple(set(forbidden) - set(required))
    rules = replace(recipe, required=tuple(required), forbidden=barred)
    return linked(net, arcs_from(net, sample, fixes, rules, progress))


def pruned_nodes(network: Network) -> list[str]:
    """The suggested nodes that are gone, and that the data had not tied to the target.

    Whoever removed them followed the data, so those that are left were chosen by the data too.
    """
    recipe = origin.recipe(network) or Recipe()
    gone = [name for name in recipe.nodes if name not in network.nodes]
    both_ways = [*recipe.arcs, *((child, parent) for parent, child in recipe.arcs)]
    target = network.target or ""
    if target not in recipe.nodes:
        return []
    return [name for name in gone if not directed_path(both_ways, target, name)]


def with_pruned(network: Network, table: pd.DataFrame) -> Network:
    """The network with its :func:`pruned_nodes` back, for :func:`refit` to choose from."""
    headers = {str(column).strip(): column for column in table if column != WEIGHT}
    recipe, nodes = origin.recipe(network) or Recipe(), []
    for name in pruned_nodes(network):
        if (
            name in headers
            and (kind := column_kind(column := table[headers[name]])).kind != LEFT_OUT
        ):
            node = uncut_node(name, column, kind)[0]
            if kind.kind == MEASUREMENT:
                node = cut_node(
                    node, within_seen(node, numbers_in(column)), None, recipe.max_states
                )
            nodes.append(node)
    if not nodes:
        return network
    cuts = {**recipe.cuts, **{node.name: origin.cuts_hash(node) for node in nodes if node.fuzzy}}
    back = {node.name for node in nodes}
    arcs = tuple(arc for arc in recipe.arcs if back.isdisjoint(arc))
    return origin.with_recipe(network.with_nodes(*nodes), replace(recipe, cuts=cuts, arcs=arcs))


def data_cuts(network: Network) -> list[str]:
    """The fuzzy nodes that :func:`refit` cuts again."""
    recipe = origin.recipe(network) or Recipe()
    experts = expert_nodes(origin.unlearned(network))
    fixed = {network.target, *(name for node in experts for name in (node.name, *node.parents))}
    return [n.name for n in network.nodes.values() if recipe.has_cut(n) and n.name not in fixed]


def _as_fixes_name_it(new: Node, old: Node, fixes: Fixes | None) -> Node:
    """New cuts bring new names, but a fix that reads "<5" as the lowest state must still hold."""
    named = (fixes or {}).get("values", {}).get(old.name, {}).values()
    if not any(state in old.states for state in named):
        return new
    inner = old if len(old.states) == len(new.states) else new
    return replace(new, states=(old.states[0], *inner.states[1:-1], old.states[-1]))


def expert_nodes(network: Network) -> list[Node]:
    """Those whose tables somebody gave."""
    nodes = network.nodes.values()
    suggested = (origin.recipe(network) or Recipe()).nodes
    return [
        node
        for node in nodes
        if (node.frozen or node.prior_strength or (suggested and node.name not in suggested))
        and not editing.is_uniform(node)
    ]
