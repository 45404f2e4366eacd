"""The question in hand, and the one way in which the page changes it.

A change is a function of the question as the project holds it at that moment, never of the one that
was drawn. So clicks that outrun the page all count, in their order.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import streamlit as st

from workbench.bayes.analysis.answer import Answer, answer
from workbench.bayes.board.description import solver_data, usual_outcomes
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError
from workbench.project.questions import WhatIf
from workbench.ui import session
from workbench.ui.design.remedies import NETWORK_REMEDIES

METHOD_TITLES = {
    "virtual": "Likelihood (virtual)",
    "distribution": "Averaged (distribution)",
    "soft": "Fixed probability (soft)",
}
_MOST_NODES, _MOST_PRODUCTS = 250, 300_000
"""Past either, the server is the quicker."""


class Solver(NamedTuple):
    """The browser's ``program``, empty if the server must answer, and each node's usual outcome."""

    program: dict[str, Any]
    outcomes: dict[str, str | None]


@session.cached
def solver(network: Network) -> Solver:
    with suppress(WorkbenchError):
        data = solver_data(network) if len(network) <= _MOST_NODES else None
        if data and data["program"]["products"] <= _MOST_PRODUCTS:
            return Solver(data, usual_outcomes(network))
    return Solver({}, usual_outcomes(network, solve=False))


def current() -> WhatIf:
    """Until an outcome is chosen, it is the one on which a calculator opens."""
    project = session.project()
    question = WhatIf.of(project, project.get("network"))
    if "state" in project.get("what_if", {}):
        return question
    return replace(question, state=solver(question.network).outcomes[question.target])


def ask(change: Callable[[WhatIf], WhatIf]) -> None:
    if (changed := change(before := current())).to_json() != before.to_json():
        changed.save(session.project())


def _with_method(question: WhatIf, method: str) -> WhatIf:
    return replace(question, scenario=replace(question.scenario, method=method))


REMEDIES: dict[str, Callable[[Any], object]] = {
    **NETWORK_REMEDIES,
    "method": lambda method: ask(lambda question: _with_method(question, method)),
    "approximate": lambda on: ask(lambda question: replace(question, approximate=on)),
}


def answer_to(question: WhatIf) -> Answer:
    asked = question.network, question.evidence, question.target, question.state
    return session.cached(answer)(*asked, **question.options)


def with_outcome(question: WhatIf) -> WhatIf:
    """With the state that the answer speaks of, so that every panel speaks of that one too."""
    if question.state is None:
        with suppress(WorkbenchError):
            return replace(question, state=answer_to(question).state)
    return question


def presenting() -> bool:
    return st.session_state.get("what_if:presenting", False)
