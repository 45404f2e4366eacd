"""The question in hand, and the one way in which the page changes it.

A change is a function of the question as the project holds it at that moment, never of the one that
was drawn. So clicks that outrun the page all count, in their order.

A browser takes longer over the charts than over the network. So a new finding first redraws only
the board (the answer and the network), and the rest of the page follows once that is on screen.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from workbench.bayes.analysis.answer import Answer, answer
from workbench.core.errors import WorkbenchError
from workbench.project.questions import WhatIf
from workbench.ui import session
from workbench.ui.controls.fields import Save
from workbench.ui.design.remedies import NETWORK_REMEDIES

FOCUS, BOARD, BEHIND = "what_if:focus", "what_if:board", "what_if:behind"


def current() -> WhatIf:
    project = session.project()
    return WhatIf.of(project, project.get("network"))


def ask(change: Callable[[WhatIf], WhatIf]) -> None:
    change(current()).save(session.project())
    st.session_state[BEHIND] = True


def asking(name: str, change: Callable[[WhatIf, Any], WhatIf]) -> tuple[Save, str]:
    """The ``save`` and the key of a field. ``change`` gets the question and what was entered."""

    def save(entered: object) -> None:
        ask(lambda question: change(question, entered))
        st.rerun(BOARD)

    return save, f"what_if:{name}"


def with_method(question: WhatIf, method: str) -> WhatIf:
    return replace(question, scenario=replace(question.scenario, method=method))


def _mend_network(way: Callable[[Any], object], value: object) -> None:
    way(value)
    st.session_state[BEHIND] = True


REMEDIES: dict[str, Callable[[Any], object]] = {
    **{keyword: partial(_mend_network, way) for keyword, way in NETWORK_REMEDIES.items()},
    "method": lambda method: ask(lambda question: with_method(question, method)),
    "approximate": lambda on: ask(lambda question: replace(question, approximate=on)),
}


def answer_to(question: WhatIf) -> Answer:
    asked = question.network, question.evidence, question.target, question.state
    return session.cached(answer)(*asked, **question.options)


def with_outcome(question: WhatIf) -> WhatIf:
    """With the state that the answer speaks of, so that every panel speaks of that one too."""
    with suppress(WorkbenchError):
        return replace(question, state=answer_to(question).state)
    return question


def presenting() -> bool:
    return st.session_state.get("what_if:presenting", False)
