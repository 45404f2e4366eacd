"""All that the board knows of a network, as plain data. Nothing else reaches the page."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from workbench.bayes.board.inputs import node_input, plain_finding
from workbench.bayes.board.program import compile_program, packed
from workbench.bayes.columns.watchers import MEASURED, watched
from workbench.bayes.decisions.actions import actions_of
from workbench.bayes.inference import credible
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.inference.evidence import Evidence, Not, state_of, weights
from workbench.bayes.inference.query import query
from workbench.bayes.inference.question import Question, findings_of
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, draw_network
from workbench.core.errors import WorkbenchError
from workbench.tables.cells import truths

PAGE = Path(__file__).with_name("page")
SOLVER = ("program.js", "words.js", "findings.js", "interval.js", "answers.js", "bars.js")
BOARD = (*SOLVER, "elements.js", "form.js", "verdict.js", "board.js")

_FRAME = 1000, 700


def page_text(*names: str) -> str:
    """Files of the page, end to end. They share one scope, so nothing has to build them."""
    return "\n".join((PAGE / name).read_text(encoding="utf-8") for name in names)


def solver_data(network: Network, targets: Collection[str]) -> dict[str, Any]:
    """What it takes to answer questions about these nodes."""
    if not network.nodes:
        raise WorkbenchError(f"{network.name} has no nodes. Add some first.")
    actions = _actions(network)
    return {
        "program": compile_program(network),
        "nodes": [node_input(node, name in targets) for name, node in network.nodes.items()],
        "posterior": _posterior(network),
        "actions": actions,
        "watchers": [[name, source, MEASURED] for name, source in watched(network).items()],
    }


def board_data(
    network: Network, target: str | None, state: object, scenarios: Iterable[Scenario]
) -> dict[str, Any]:
    """That, with the picture, the question on which the board opens, and the scenarios."""
    data, baseline = solver_data(network, network.nodes), query(network)
    busiest = max(network.nodes, key=lambda name: len(network.children(name)))
    node = network.node(target or network.target or busiest)
    outcomes = {name: _outcome(baseline[name]) for name in network.nodes}
    if state is not None:
        outcomes[node.name] = node.states[state_of(node, state)]
    drawing = draw_network(network.replace(target=node.name), baseline, only=network.nodes).fitted(
        *_FRAME
    )
    return data | {
        "target": node.name,
        "outcomes": list(outcomes.values()),
        "causal": not origin.associations(network),
        "svg": drawing.svg,
        "drawn": [each.id for each in drawing.nodes],
        "arcs": [edge.target for edge in drawing.edges],
        "scenarios": [found for each in scenarios if (found := _scenario(network, each))],
    }


def plain_findings(network: Network, evidence: Evidence | None) -> list[tuple[str, Any]]:
    """Pairs, since a node may have any name and a script's objects may not."""
    found = findings_of(network, evidence).items()
    return [(name, plain_finding(network.nodes[name], finding)) for name, finding in found]


def reads_as_likelihoods(network: Network, scenario: Scenario) -> bool:
    """Whether the scenario's method gives what the default one does, which is the board's."""
    return scenario.method == "virtual" or all(
        isinstance(finding, Not) or np.count_nonzero(weights(network.nodes[name], finding)) == 1
        for name, finding in findings_of(network, scenario.evidence).items()
    )


def _outcome(baseline: Mapping[str, float]) -> str | None:
    """Of two states, the yes or else the rarer. None stands for the likeliest of several."""
    if len(states := list(baseline)) != 2:
        return None
    said = truths(states)
    return states[said.index(True)] if True in said else min(states, key=baseline.__getitem__)


def _actions(network: Network) -> dict[str, Any] | None:
    if actions := actions_of(network):
        return {
            "about": actions.node.name,
            "names": actions.decision.states,
            "costs": actions.costs.tolist(),
            "unit": actions.unit,
        }
    if network.decision_nodes:
        raise WorkbenchError(
            f"The decisions of {network.name} are more than a table of costs, which is all that a "
            "browser solves. Use wb.decide, or pass network.without_decisions()."
        )
    return None


def _posterior(network: Network) -> dict[str, Any] | None:
    if (posterior := credible.posterior_of(network)) is None:
        return None
    own = np.array_equal(posterior.model.tables, model_of(network).tables)
    return {
        "tables": None if own else packed(posterior.model.tables),
        "strengths": packed(posterior.strengths),
        "z": credible.Z,
        "halfCase": credible.HALF_CASE,
        "fewCases": credible.FEW_CASES,
    }


def left_out(network: Network, scenario: Scenario) -> str:
    """Why the board cannot offer a scenario; empty if it can."""
    try:
        Question(network, scenario.evidence, scenario.method, scenario.interventions)
        if not reads_as_likelihoods(network, scenario):
            raise WorkbenchError(f"It needs the {scenario.method} method, which only Python has.")
        if scenario.interventions and origin.associations(network):
            raise WorkbenchError("It intervenes, and some arcs are not marked as causal.")
    except WorkbenchError as error:
        return f"The scenario {scenario.name!r} is left out. {error.cause}"
    return ""


def _scenario(network: Network, scenario: Scenario) -> dict[str, Any] | None:
    if reason := left_out(network, scenario):
        warnings.warn(reason, stacklevel=2)
        return None
    return {
        "name": scenario.name,
        "comment": scenario.comment,
        "findings": plain_findings(network, scenario.evidence),
        "forced": plain_findings(network, scenario.interventions),
    }
