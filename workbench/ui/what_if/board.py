"""The board of the calculator and the notebook, with the project behind it."""

from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from workbench.bayes.board import description
from workbench.bayes.board.inputs import Hedges, finding_from_page
from workbench.bayes.board.served import served_answer
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, member, neighbourhood
from workbench.core.errors import ImpossibleEvidence, WorkbenchError
from workbench.fuzzy.labels import fuzzy_modifiers
from workbench.ontology.names import label
from workbench.project.questions import WhatIf, saved_scenarios
from workbench.project.storage.fingerprints import fingerprint
from workbench.ui import session
from workbench.ui.controls.components import Component
from workbench.ui.failures import show_error
from workbench.ui.what_if.state import (
    METHOD_TITLES,
    REMEDIES,
    ask,
    current,
    presenting,
    solver,
)

_BOARD = Component(
    __file__,
    "<section></section>",
    typed_into=True,
    library=description.SCRIPT,
    style=description.STYLE,
)
_FRAME = 760, 400  # What the picture has in a laptop's window.
_POINTED = "what_if:pointed at"


class _Reply(NamedTuple):
    """The server's answer, if the browser cannot have its own; or why there is none.

    With both, the target has an answer and the ``error`` is that of the other bars.
    """

    served: dict[str, Any] | None = None
    error: WorkbenchError | None = None


def board(question: WhatIf, near: bool) -> None:
    """Show it, with only the nodes ``near`` the question drawn."""
    network, hedges = question.network, _hedges()
    only = _near(question) if near else None
    model = session.cached(_model)(network, hedges)
    served, error = _reply(question, only)
    asked = {"target": question.target, "state": question.state}
    saved = saved_scenarios(session.project()).values()
    data = {
        "name": fingerprint([network, hedges]),
        "model": model | {"target": question.target},
        "picture": session.cached(description.picture_data)(network, question.target, _FRAME, only),
        "scenarios": [description.scenario_data(network, scenario) for scenario in saved],
        "question": description.scenario_data(network, question.entered) | asked,
        "approximate": question.approximate,
        "served": served,
        "refusal": _refusal(question, error) if error and not served else None,
        "follows": near,
        "presenting": presenting(),
    }
    with st.container(key="board"):
        _BOARD.show("what_if:board", data, _heard)
        if served and error:
            st.caption("The other bars are empty, for this reason:")
            show_error(error, "what_if:bars", **REMEDIES)


def _hedges() -> Hedges:
    onto = session.project().ontology
    return {label(onto, iri): m for iri, m in fuzzy_modifiers(onto).items()} if onto else {}


def _model(network: Network, hedges: Hedges) -> dict[str, Any]:
    program, outcomes = solver(network)
    return description.form_data(network, hedges) | program | {"outcomes": [*outcomes.values()]}


def _near(question: WhatIf) -> list[str]:
    network, scenario = question.network, question.scenario
    centres = network.nodes.keys() & {question.target, st.session_state.get(_POINTED, "")}
    return sorted(neighbourhood(network, centres) | {*scenario.evidence, *scenario.interventions})


def _in_browser(question: WhatIf) -> bool:
    """Whether the board answers by itself."""
    network, scenario = question.network, question.scenario
    plain = scenario.method == "virtual" and not question.approximate
    causal = not (scenario.interventions and origin.associations(network))
    return plain and causal and bool(solver(network).program)


def _reply(question: WhatIf, only: list[str] | None) -> _Reply:
    """Even a question that the browser answers is put here, since only a refusal has remedies."""
    try:
        question.require_fit()
        served = _served(question, [])
    except WorkbenchError as error:
        return _Reply(error=error)
    if _in_browser(question):
        return _Reply()
    try:
        return _Reply(_served(question, only or [*question.network.nodes]))
    except WorkbenchError as error:
        return _Reply(served, error)


def _served(question: WhatIf, drawn: list[str]) -> dict[str, Any]:
    method = question.scenario.method
    asked = question.target, question.state, drawn, question.approximate
    served = session.cached(served_answer)(question.network, question.scenario, *asked)
    said = [f"Method: {METHOD_TITLES[method].lower()}."] * (method != "virtual")
    return served | {"notes": [*said, *served["notes"]]}


def _refusal(question: WhatIf, error: WorkbenchError) -> dict[str, Any]:
    unfit = [*question.unfit.evidence, *question.unfit.interventions]
    return {
        "message": error.cause,
        "culprits": error.findings if isinstance(error, ImpossibleEvidence) else unfit[:1],
        "remedies": [way.label for way in error.remedies if way.keyword in REMEDIES],
    }


def _heard(edit: dict[str, Any]) -> None:
    """What ``edited``, in the board's script, has already shown is now done to the project."""
    try:
        if edit["kind"] == "point":
            st.session_state[_POINTED] = edit["node"]
        elif edit["kind"] == "remedy":
            _mend(edit["label"], edit["message"])
        else:
            ask(lambda question: _edited(question, edit))
    except WorkbenchError as error:
        session.notify(error.cause)


def _edited(question: WhatIf, edit: dict[str, Any]) -> WhatIf:
    network = question.network
    match edit:
        case {"kind": "ask", "target": target, "state": state}:
            return replace(question, target=network.node(target).name, state=state)
        case {"kind": "enter", "node": name, "finding": None}:
            return question.observe(name, None)
        case {"kind": "enter", "node": name, "finding": sent, "forced": forced}:
            node = member(network, name)
            finding = finding_from_page(node, sent, _hedges())
            return question.observe(node.name, finding, forced=forced)
        case {"kind": "load", "name": name}:
            return _chosen(question, name)
    return question.showing(Scenario("", method=question.scenario.method))


def _chosen(question: WhatIf, name: str) -> WhatIf:
    saved, now = saved_scenarios(session.project()), question.scenario
    if name not in saved:
        raise WorkbenchError(f"There is no longer a scenario called {name!r}.")
    if (now.evidence or now.interventions) and now not in saved.values():
        session.notify("Your findings were not saved as a scenario. Undo brings them back.")
    return question.showing(saved[name])


def _mend(chosen: str, message: str) -> None:
    """Take a way out of the refusal that the user read, if that is still the one in force."""
    error = _reply(question := current(), [question.target]).error
    for way in error.remedies if error and error.cause == message else ():
        if way.label == chosen:
            REMEDIES[way.keyword](way.value)
