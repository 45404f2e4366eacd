"""The parts of the page that answer in the browser, ahead of the server.

The project stays the one record of the findings. Until the server has seen a click or a slider's
value, ``live.js`` lays it over those findings and repaints the bars and the banner by itself.
"""

from collections.abc import Callable
from typing import Any

from workbench.bayes.board.description import SOLVER, page_text, plain_findings, solver_data
from workbench.bayes.inference.evidence import value_span
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node
from workbench.core.errors import WorkbenchError
from workbench.project.questions import WhatIf
from workbench.ui import session
from workbench.ui.controls.components import Component
from workbench.ui.controls.numbers import slider_scale
from workbench.ui.what_if.state import ask

_MOST_NODES, _MOST_PRODUCTS = 250, 300_000
"""Past either, the server is the quicker."""
_PART = Component(__file__, "<div></div>", library=page_text(*SOLVER, "elements.js"))


def solver(question: WhatIf) -> None:
    """Hand the network's program to the browser. This shows nothing."""
    network = question.network
    if len(network) <= _MOST_NODES and (model := _model(network, question.target)):
        _show("what_if:solver", {"part": "solver", "name": _name(question), "model": model})


def banner(figure: str, sentence: str, action: str) -> None:
    _show("what_if:banner", {"part": "banner", "said": [figure, sentence, action]})


def slider(node: Node, value: float | None) -> None:
    """It enters nothing until it is moved, and one finding when it is let go."""
    data = {"node": node.name, "unit": node.unit, "scale": slider_scale(*value_span(node))[:3]}
    key = f"what_if:slider:{node.name}"
    _show(key, {"part": "slider", "value": value, **data}, lambda e: measure(e["node"], e["value"]))


def measure(name: str, value: float) -> None:
    try:
        ask(lambda question: question.observe(question.network.node(name).name, float(value)))
    except WorkbenchError as error:
        session.notify(error.cause)


def question_data(question: WhatIf, answered: bool) -> dict[str, Any]:
    """For the graph to carry. Its ``solver`` is None where only the server can answer."""
    network, scenario = question.network, question.scenario
    plain = scenario.method == "virtual" and not question.approximate
    causal = not (scenario.interventions and origin.associations(network))
    return {
        "solver": _name(question) if answered and plain and causal else None,
        "findings": plain_findings(network, scenario.evidence),
        "forced": plain_findings(network, scenario.interventions),
        "target": question.target,
        "state": question.state,
    }


@session.cached
def _model(network: Network, target: str) -> dict[str, Any] | None:
    try:
        model = solver_data(network, [target])
    except WorkbenchError:
        return None
    return model if model["program"]["products"] <= _MOST_PRODUCTS else None


def _name(question: WhatIf) -> str:
    return f"{question.network.fingerprint} {question.target}"


def _show(key: str, data: dict[str, Any], on_event: Callable[[Any], object] = id) -> None:
    _PART.show(key, data, on_event)
