"""The question, its answer and the network with its belief bars."""

from dataclasses import replace
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.bayes.analysis.answer import answer
from workbench.bayes.inference.evidence import describe
from workbench.bayes.inference.query import query
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import draw_network, neighbourhood
from workbench.core.errors import WorkbenchError
from workbench.drawing.shapes import percent
from workbench.project.questions import WhatIf, saved_scenarios
from workbench.ui import session, widgets
from workbench.ui.graph_view import GraphEvent, graph_view
from workbench.ui.text import md
from workbench.ui.what_if.state import (
    BEHIND,
    BOARD,
    FOCUS,
    ask,
    ask_board_first,
    current,
    mirror,
    presenting,
)

_READABLE_NODES = 30
_ANSWER = """<div data-testid="answer" role="status" style="display: flex; gap: 1.2rem;
align-items: center; min-height: 4.4rem; padding: 0.4rem 1.1rem; border-radius: 8px;
background: rgba(47, 127, 193, 0.12)"><b style="font-size: 2.3rem; min-width: 7rem">{}</b>
<span style="font-size: 1.15rem">{}</span></div>"""
_WITHOUT_SIDEBAR = """<style>
[data-testid="stSidebar"], [data-testid="stExpandSidebarButton"] { display: none; }
</style>"""


def top_row(question: WhatIf) -> None:
    nodes, saved = question.network.nodes, saved_scenarios(session.project())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("What if", anchor=False)
        if not presenting():
            st.selectbox(
                "Ask about",
                list(nodes),
                format_func=lambda name: nodes[name].title,
                width=180,
                **mirror(
                    "target", question.target, lambda n: replace(current(), target=n, state=None)
                ),
            )
            st.selectbox(
                "Outcome",
                nodes[question.target].states,
                index=None,
                placeholder="The likeliest",
                width=160,
                **mirror("state", question.state, lambda state: replace(current(), state=state)),
            )
        if saved:
            shown = next((name for name in saved if saved[name] == question.scenario), None)
            st.selectbox(
                "Scenario",
                list(saved),
                index=None,
                placeholder="Choose a saved one",
                width=220,
                **mirror(
                    "scenario",
                    shown,
                    lambda name: replace(current(), scenario=saved.get(name, Scenario(""))),
                ),
            )
        st.button(
            "Clear findings",
            icon=":material/ink_eraser:",
            disabled=not (question.evidence or question.scenario.interventions or question.unfit),
            on_click=ask,
            args=(replace(question, scenario=Scenario("", method=question.scenario.method)),),
        )
        st.toggle("Present", key="what_if:presenting", help="Hide everything but the essentials.")
    if presenting():
        st.html(_WITHOUT_SIDEBAR)


@st.fragment(key=BOARD)
def board(banner: DeltaGenerator) -> None:
    """The network here, and the answer in ``banner``."""
    question = current()
    with banner:
        answered = _answer(question)
    _network(question, answered)


def _answer(question: WhatIf) -> bool:
    """Show the answer, or why there is none; say which."""
    try:
        found = session.cached(answer)(
            question.network, question.evidence, question.target, question.state, **question.options
        )
    except WorkbenchError as error:
        widgets.show_error(error)
        return False
    st.html(_ANSWER.format(escape(percent(found.probability)), escape(found.summary)))
    return True


def _network(question: WhatIf, answered: bool) -> None:
    network, scenario = question.network, question.scenario
    only = None
    if len(network) > _READABLE_NODES and st.toggle(
        "Only the nodes next to the question and the node in hand",
        len(network) > 3 * _READABLE_NODES,
        key="what_if:near",
    ):
        near = neighbourhood(network, [question.target, st.session_state[FOCUS]])
        only = sorted(near | {*scenario.evidence, *scenario.interventions})
    beliefs = baseline = None
    with widgets.problems_shown():
        baseline = session.cached(query)(network, None, only, approximate=question.approximate)
        beliefs = query(network, question.evidence, only, **question.options) if answered else None

    def wording(name: str, finding: object) -> str:
        node = network.nodes[name]
        return describe(node, finding).removeprefix(f"{node.title} is ").partition(" (")[0]

    drawing = draw_network(
        network.replace(target=question.target) if network.target != question.target else network,
        beliefs or baseline,
        baseline=baseline,
        findings={
            n: f if isinstance(f, str) else wording(n, f) for n, f in scenario.evidence.items()
        },
        forced={
            n: f if isinstance(f, str) else wording(n, f) for n, f in scenario.interventions.items()
        },
        only=only,
    )
    behind = st.session_state.get(BEHIND)
    graph_view(
        drawing,
        "what_if:graph",
        on_event=_clicked,
        on_shown=st.rerun if behind else None,
        height=520,
    )
    if baseline and not answered:
        st.caption("The bars leave the findings out until the problem above is settled.")
    else:
        st.caption(
            "Click a state to observe it, and again to take it back. ▲ marks the probability "
            "before any finding. Round corners mark fuzzy states. "
            + md(beliefs.label if beliefs else "")
        )


def _clicked(event: GraphEvent) -> None:
    if event.kind not in ("node", "bar"):
        return
    st.session_state[FOCUS], question = event.node, current()
    if event.kind == "node":
        st.rerun()
    forced = question.scenario.interventions
    state = None if {**question.evidence, **forced}.get(event.node) == event.bar else event.bar
    ask_board_first(
        (question.force if event.node in forced else question.observe)(event.node, state)
    )
