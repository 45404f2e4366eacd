"""What an observation is worth to the decision, against what it costs."""

from __future__ import annotations

import pandas as pd

from workbench.bayes.analysis.outcome import Analysis
from workbench.bayes.decisions.actions import actions_of
from workbench.bayes.decisions.plan import Plan, amount
from workbench.bayes.decisions.plots import plot_tests
from workbench.bayes.inference.causes import acted_on
from workbench.bayes.inference.evidence import Evidence, Not
from workbench.bayes.model.network import Network, Node
from workbench.core.arguments import checked

_NOISE = 1e-10


@checked
def next_tests(
    diagram: Network, evidence: Evidence | None = None, *, method: str = "virtual"
) -> Analysis:
    """What it is worth to learn the state of each open node before deciding, less its ``cost``.

    ``diagram``, ``evidence`` and ``method`` are as in ``wb.decide``. The target is no test, and
    nor is the node of a table of costs, a latent node, or one that depends on an open decision.

    Returns a result with ``.summary``, ``.figure()`` and a ``.table``, best first. ``value`` is the
    expected gain in utility, ``net`` that less the ``cost``, and ``changes`` the probability that
    the result changes the best action.

    >>> import workbench as wb
    >>> costs = {"scan": {"yes": 1, "no": 1}, "wait": {"yes": 4, "no": 0}}
    >>> net = wb.set_actions(wb.load_example("cancer").network, costs, tests={"calcium": 0.05})
    >>> wb.next_tests(net).table["node"][0]
    'calcium'
    """
    plan, rows = Plan(diagram, evidence, method), []
    noise = _NOISE * abs(plan.expected_utility)
    nodes = _open_nodes(diagram, plan)
    for node, outcomes in zip(nodes, plan.supposing(nodes), strict=True):
        value = sum(chance * worth for chance, worth, _ in outcomes) - plan.expected_utility
        value = value if value > noise else 0.0
        changes = sum(chance for chance, _, action in outcomes if value and action != plan.action)
        rows.append((node.name, node.title, value, node.cost, value - node.cost, float(changes)))
    table = pd.DataFrame(rows, columns=["node", "label", "value", "cost", "net", "changes"])
    table = table.sort_values("net", ascending=False, kind="stable", ignore_index=True)
    sentence = "No single observation could change the decision."
    if table["value"].any():
        sentence = "No single observation is worth what it costs."
    if (table["net"] > 0).any():
        best = table.iloc[0]
        price = f"costs {amount(diagram, best['cost'])}" if best["cost"] else "has no cost entered"
        worth = amount(diagram, best["value"])
        sentence = (
            f"Observe {best['label']} next: it is worth {worth} to the decision, and {price}."
        )
    return Analysis(table, sentence, "", plot_tests)


def _open_nodes(diagram: Network, plan: Plan) -> list[Node]:
    closed = {name for name, finding in plan.evidence.items() if not isinstance(finding, Not)}
    closed |= {*diagram.decisions, diagram.target or ""}
    if actions := actions_of(diagram):
        closed.add(actions.node.name)
    for decision, reached in acted_on(diagram).items():
        closed |= set() if decision in plan.chosen else reached
    return [node for node in diagram.nodes.values() if not (node.latent or node.name in closed)]
