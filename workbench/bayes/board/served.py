"""An answer for the board, worked out in Python where the browser cannot."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from workbench.bayes.analysis.answer import Answer, answer
from workbench.bayes.board.plans import advice, as_planned, plan_advice
from workbench.bayes.decisions.actions import actions_of
from workbench.bayes.decisions.plan import decide
from workbench.bayes.inference.causes import acted_on
from workbench.bayes.inference.credible import FEW_CASES
from workbench.bayes.inference.query import query
from workbench.bayes.inference.question import choices_apart, intervene
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError


def served_answer(
    network: Network,
    scenario: Scenario,
    target: str,
    state: str | None,
    drawn: Collection[str],
    approximate: bool = False,
) -> dict[str, Any]:
    """The beliefs in the ``drawn`` nodes and the target, its interval, and what to do."""
    names = [name for name in network.nodes if name == target or name in drawn]
    evidence, method, forced = scenario.evidence, scenario.method, scenario.interventions
    asked, interval = network, None
    options: dict[str, Any] = {"method": method, "approximate": approximate}
    if acted_on(network):
        asked = as_planned(intervene(network, forced), evidence, method)
    else:
        options["interventions"] = forced
        interval = _interval(answer(network, evidence, target, state, **options))
    beliefs = query(asked, evidence, names, **options)
    baseline = query(as_planned(network), None, names, approximate=approximate)
    found = {
        "beliefs": [[name, [*beliefs[name].values()]] for name in names],
        "baselines": [[name, [*baseline[name].values()]] for name in names],
        "interval": interval,
        "notes": [beliefs.label] if beliefs.label else [],
    }
    try:
        return found | {"action": _action(network, scenario, options)}
    except WorkbenchError as error:
        return found | {"action": {"lack": error.cause}}


def _interval(found: Answer) -> dict[str, Any] | None:
    if found.interval is None:
        return None
    low, high = found.interval
    few = found.cases is not None and found.cases < FEW_CASES
    return {"low": low, "high": high, "few": few, "given": found.taken_as_exact}


def _action(network: Network, scenario: Scenario, options: dict[str, Any]) -> dict[str, Any] | None:
    """A table of costs needs only one belief, which may be approximate."""
    if (actions := actions_of(network)) and not choices_apart(network, scenario.evidence)[0]:
        about = actions.node.name
        belief = query(network, scenario.evidence, [about], **options)[about]
        return advice(network, actions.decision.name, -actions.costs @ [*belief.values()])
    if not network.decision_nodes:
        return None
    cut = intervene(network, scenario.interventions)
    return plan_advice(network, decide(cut, scenario.evidence, method=scenario.method))
