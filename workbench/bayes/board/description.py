"""All that the board knows of a network, as plain data. Nothing else reaches the page."""

from __future__ import annotations

import warnings
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from workbench.bayes.board.inputs import Hedges, node_input, plain_findings
from workbench.bayes.board.plans import as_planned, planning_program
from workbench.bayes.board.program import compile_program, packed
from workbench.bayes.columns.watchers import MEASURED, watched
from workbench.bayes.decisions.actions import actions_of
from workbench.bayes.inference import credible
from workbench.bayes.inference.causes import acted_on, askable
from workbench.bayes.inference.engine.flat_network import model_of
from workbench.bayes.inference.evidence import Not, state_of, weights
from workbench.bayes.inference.query import query
from workbench.bayes.inference.question import Question, findings_of
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, draw_network
from workbench.core.errors import WorkbenchError
from workbench.drawing import viewer
from workbench.tables.cells import truths

PAGE = Path(__file__).with_name("page")
_ALL_CLEAR = {"healthy", "normal", "benign", "negative", "absent", "control"}


def page_text(*names: str) -> str:
    """Files of the page, end to end. They share one scope, so nothing has to build them."""
    return "\n".join((PAGE / name).read_text(encoding="utf-8") for name in names)


SCRIPT = viewer.SCRIPT + page_text(*sorted(path.name for path in PAGE.glob("*.js")))
"""The board. Each place that shows it adds a script that keeps the question."""
STYLE = page_text("board.css") + viewer.STYLE


def form_data(network: Network, hedges: Hedges | None) -> dict[str, Any]:
    """What it takes to enter findings. Without ``hedges`` they are only states and measurements."""
    if not network.nodes:
        raise WorkbenchError(f"{network.name} has no nodes. Add some first.")
    return {
        "nodes": [node_input(node, hedges) for node in askable(network).values()],
        "ways": hedges is not None,
        "watchers": [[name, source, MEASURED] for name, source in watched(network).items()],
        "causal": not origin.associations(network),
        "costs": bool(actions_of(network)),
        "acts": bool(acted_on(network)),
    }


def solver_data(network: Network) -> dict[str, Any]:
    """What it takes to answer in the browser."""
    posterior = None if acted_on(network) else _posterior(network)
    if network.decision_nodes:
        return planning_program(network) | {"posterior": posterior}
    return {"program": compile_program(model_of(network), network.name), "posterior": posterior}


def picture_data(
    network: Network, target: str, frame: tuple[int, int], only: Collection[str] | None = None
) -> dict[str, Any]:
    """Its bars are empty, for the page to paint. A table of costs is not drawn."""
    only = network.nodes if only is None and actions_of(network) else only
    empty = {name: dict.fromkeys(node.states, 0.0) for name, node in network.nodes.items()}
    drawing = draw_network(network.replace(target=target), empty, only=only)
    return viewer.picture_of(drawing.fitted(*frame))


def usual_target(network: Network) -> str:
    """The network's target, or else the chance node with the most children."""
    chance = [name for name in network.nodes if name not in network.decisions]
    return network.target or max(chance, key=lambda name: len(network.children(name)))


def _outcome(states: list[str], baseline: Mapping[str, float] | None) -> str | None:
    """Of two states, the yes, the ill or the rarer. None stands for the likeliest."""
    if len(states) != 2:
        return None
    if True in (said := truths(states)):
        return states[said.index(True)]
    if len(troubles := [s for s in states if _ALL_CLEAR.isdisjoint(s.lower().split())]) == 1:
        return troubles[0]
    return min(states, key=baseline.__getitem__) if baseline else None


def usual_outcomes(network: Network, *, solve: bool = True) -> dict[str, str | None]:
    """For each node. Which state is the rarer is known only if the network is solved."""
    baseline = query(as_planned(network)) if solve else {}
    return {n: _outcome([*node.states], baseline.get(n)) for n, node in network.nodes.items()}


def scenario_data(network: Network, scenario: Scenario) -> dict[str, Any]:
    return {
        "name": scenario.name,
        "comment": scenario.comment,
        "findings": plain_findings(network, scenario.evidence),
        "forced": plain_findings(network, scenario.interventions),
        "method": scenario.method,
    }


def board_data(
    network: Network,
    target: str | None,
    state: object,
    scenarios: Iterable[Scenario],
    hedges: Hedges | None = None,
) -> dict[str, Any]:
    """All that a board needs where no server stands behind it."""
    data, outcomes = form_data(network, hedges) | solver_data(network), usual_outcomes(network)
    node = network.node(target or usual_target(network))
    if state is not None:
        outcomes[node.name] = node.states[state_of(node, state)]
    offered = []
    for scenario in scenarios:
        if reason := left_out(network, scenario):
            warnings.warn(reason, stacklevel=2)
        else:
            offered.append(scenario_data(network, scenario))
    return data | {
        "target": node.name,
        "outcomes": list(outcomes.values()),
        "picture": picture_data(network, node.name, (1000, 600)) | {"height": 560},
        "scenarios": offered,
    }


def reads_as_likelihoods(network: Network, scenario: Scenario) -> bool:
    """Whether the scenario's method gives what the default one does, which is the board's."""
    return scenario.method == "virtual" or all(
        isinstance(finding, Not) or np.count_nonzero(weights(network.nodes[name], finding)) == 1
        for name, finding in findings_of(network, scenario.evidence).items()
    )


def _posterior(network: Network) -> dict[str, Any] | None:
    if (posterior := credible.posterior_of(network)) is None:
        return None
    own = np.array_equal(posterior.model.tables, model_of(network).tables)
    return {
        "tables": None if own else packed(posterior.model.tables),
        "strengths": packed(posterior.strengths),
        "misfits": [
            {
                "about": name,
                "own": misfit.own,
                "each": misfit.each,
                "findings": [*misfit.findings.items()],
            }
            for name, misfit in posterior.misfits.items()
        ],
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
