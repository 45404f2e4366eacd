"""The short way to a decision: some actions, and what each costs in each state of one node."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

import numpy as np
import pandas as pd

from workbench.bayes.inference.evidence import state_of
from workbench.bayes.model.network import Floats, Network, Node, with_diagram
from workbench.bayes.model.node import CHANCE, DECISION, UTILITY
from workbench.core.arguments import Name, checked
from workbench.core.errors import WorkbenchError, listing
from workbench.core.words import unique_name


@dataclass(frozen=True, eq=False)
class Actions:
    """``costs`` has a row for each option of the ``decision``, and a column a state of ``node``."""

    decision: Node
    node: Node
    costs: Floats
    unit: str

    def ends(self, belief: Floats, state: int) -> Floats:
        """Each action's expected cost where a state is ruled out, and where it is certain.

        The other states keep the proportions that they have in ``belief``.
        """
        rest = np.where(np.arange(len(belief)) == state, 0, belief if belief[state] < 1 else 1)
        return np.column_stack([self.costs @ (rest / (rest.sum() or 1)), self.costs[:, state]])

    def flips(self, belief: Floats, state: int) -> list[tuple[float, int, int]]:
        """Each probability of a state at which the best action changes, with those either side."""
        starts, certain = self.ends(belief, state).T
        slopes = certain - starts
        crossings = {
            float((starts[b] - starts[a]) / (slopes[a] - slopes[b]))
            for a, b in combinations(range(len(starts)), 2)
            if slopes[a] != slopes[b]
        }
        edges = [0.0, *sorted({round(at, 12) for at in crossings if 0 < at < 1}), 1.0]
        bests = [int((starts + slopes * (a + b) / 2).argmin()) for a, b in pairwise(edges)]
        changes = zip(edges[1:-1], pairwise(bests), strict=True)
        return [(at, below, above) for at, (below, above) in changes if below != above]


def actions_of(network: Network) -> Actions | None:
    """The diagram as a table of costs, if it is one.

    That is one decision, which reads nothing and acts on nothing, and utilities that depend only
    on it and on one chance node.
    """
    if len(network.decisions) != 1:
        return None
    (decision,) = network.decisions.values()
    about = {up for node in network.utilities.values() for up in node.parents} - {decision.name}
    if len(about) != 1 or decision.parents or decision.name in network.nodes:
        return None
    node = network.nodes[about.pop()]
    costs = np.zeros((len(decision.states), len(node.states)))
    for utility in network.utilities.values():
        values = utility.cpt[..., 0]
        if utility.parents == (decision.name,):
            values = values[:, None]
        costs -= values.T if utility.parents == (node.name, decision.name) else values
    return Actions(decision, node, costs, next(iter(network.utilities.values())).unit)


@checked
def set_actions(
    network: Network,
    costs: Mapping[str, Mapping[Hashable, float]] | pd.DataFrame,
    target: Name | None = None,
    *,
    unit: str = "",
    tests: Mapping[str, float] | None = None,
) -> Network:
    """Give a network a decision, as a table of what each action costs.

    ``network``: one without a decision, or whose table of costs is to be replaced.
    ``costs``: by action, its cost in each state of the target; or a table with a row an action.
        A benefit is a negative cost.
    ``target``: the node on which the costs depend; by default the network's target.
    ``unit``: that of the costs.
    ``tests``: by node, what it costs to observe, for ``wb.next_tests``.

    Returns the network with a decision and a utility node, ready for ``wb.decide``.

    >>> import workbench as wb
    >>> costs = {"scan": {"yes": 1, "no": 1}, "wait": {"yes": 10, "no": 0}}
    >>> net = wb.set_actions(wb.load_example("cancer").network, costs)
    >>> wb.decide(net, {"coma": "yes"}).action
    'scan'
    """
    before = actions_of(network)
    if network.decision_nodes and not before:
        raise WorkbenchError(
            f"A table of costs would replace {listing(n.title for n in network.decision_nodes)}. "
            "Edit those nodes, or start from network.without_decisions()."
        )
    if target is None and (target := before.node.name if before else network.target) is None:
        raise WorkbenchError("The network has no target. Name the node on which the costs depend.")
    node = network.node(target)
    if isinstance(costs, pd.DataFrame):
        rows = [(str(action), row.to_dict()) for action, row in costs.iterrows()]
    else:
        rows = list(costs.items())
    if len(rows) < 2 or not all(action.strip() for action, _ in rows):
        raise WorkbenchError("A decision needs at least two actions, and a name for each.")
    values = [[0 - cost for cost in _row(node, *row)] for row in rows]
    decision, utility = _nodes(network, before)
    decision = replace(decision, states=tuple(action.strip() for action, _ in rows))
    utility = replace(utility, parents=(decision.name, node.name), cpt=np.array(values), unit=unit)
    nodes = {name: each for name, each in network.diagram.items() if each.kind == CHANCE}
    for name, cost in (tests or {}).items():
        nodes[network.node(name).name] = replace(network.node(name), cost=cost)
    return with_diagram(network, [*nodes.values(), decision, utility], network.target)


def _nodes(network: Network, before: Actions | None) -> tuple[Node, Node]:
    if before:
        return before.decision, next(iter(network.utilities.values()))
    action, value = (unique_name(name, network.nodes) for name in ("action", "payoff"))
    return (
        Node(action, (), label=action.capitalize(), kind=DECISION),
        Node(value, (), label=value.capitalize(), kind=UTILITY),
    )


def _row(node: Node, action: str, given: Mapping[Hashable, float]) -> list[float]:
    try:
        costs = {state_of(node, state): float(cost) for state, cost in given.items()}
    except WorkbenchError:
        raise
    except (TypeError, ValueError):
        raise WorkbenchError(f"The costs of {action} must be numbers.") from None
    if lacking := [s for i, s in enumerate(node.states) if not np.isfinite(costs.get(i, np.nan))]:
        raise WorkbenchError(
            f"Give the cost of {action} when {node.title} is {listing(lacking, 'or')}, even if 0."
        )
    return [costs[place] for place in range(len(node.states))]
