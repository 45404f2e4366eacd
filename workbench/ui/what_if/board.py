"""The question, its answer and the network with its belief bars."""

from dataclasses import replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.bayes.decisions.actions import actions_of
from workbench.bayes.inference.evidence import describe
from workbench.bayes.inference.query import query
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.model.network import draw_network, neighbourhood
from workbench.core.errors import WorkbenchError
from workbench.drawing.shapes import percent
from workbench.project.questions import WhatIf
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.actions import offer_remedies
from workbench.ui.graph_view import GraphEvent, graph_view
from workbench.ui.text import md
from workbench.ui.what_if import live
from workbench.ui.what_if.scenarios import scenario_choice
from workbench.ui.what_if.state import (
    BEHIND,
    BOARD,
    FOCUS,
    REMEDIES,
    answer_to,
    ask,
    asking,
    current,
    presenting,
)

_READABLE_NODES = 30
_WITHOUT_SIDEBAR = """<style>
[data-testid="stSidebar"], [data-testid="stExpandSidebarButton"] { display: none; }
</style>"""


def top_row(question: WhatIf) -> None:
    network = question.network
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("What if", anchor=False)
        if not presenting():
            target = asking("target", lambda now, name: replace(now, target=name, state=None))
            titles = widgets.node_titles(network)
            fields.choice("Ask about", titles, question.target, *target, width=170)
            outcome = asking("state", lambda now, state: replace(now, state=state))
            states = {None: "The likeliest"} | {s: s for s in network.nodes[question.target].states}
            fields.choice("Outcome", states, question.state, *outcome, width=150)
        scenario_choice(question)
        widgets.action("Clear findings", lambda: ask(_cleared), icon=":material/ink_eraser:")
        st.toggle("Present", key="what_if:presenting", help="Hide everything but the essentials.")
    if presenting():
        st.html(_WITHOUT_SIDEBAR)


def _cleared(question: WhatIf) -> WhatIf:
    return replace(question, scenario=Scenario("", method=question.scenario.method))


@st.fragment(key=BOARD)
def board(banner: DeltaGenerator) -> None:
    """The network here, and the answer in ``banner``."""
    question = current()
    with banner, st.container(key="banner"):
        answered = _answer(question)
    _network(question, answered)


def _answer(question: WhatIf) -> bool:
    """Show the answer, or why there is none; say which."""
    try:
        found = answer_to(question)
    except WorkbenchError as error:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            widgets.show_error(error.cause)
            offer_remedies(error, "what_if:answer", REMEDIES)
        return False
    live.banner(percent(found.probability), found.summary, _advice(question))
    return True


def _advice(question: WhatIf) -> str:
    """The cheapest action, or the two that tie, if the network has a table of costs."""
    if not (actions := actions_of(question.network)):
        return ""
    try:
        about = actions.node.name
        belief = query(question.network, question.evidence, [about], **question.options)[about]
    except WorkbenchError:
        return ""
    costs = actions.costs @ list(belief.values())
    best, rival = costs.argsort(kind="stable")[:2]
    tied = costs[rival] - costs[best] <= 1e-12 * abs(costs[rival])
    return " or ".join(actions.decision.states[place] for place in (best, rival)[: 1 + int(tied)])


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
    with st.container(), widgets.problems_shown("what_if:bars", **REMEDIES):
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
        live=live.question_data(question, answered),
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
    """A node comes in hand. Its state is observed, or set if it was set, or else taken back."""

    def change(question: WhatIf) -> WhatIf:
        forced = question.scenario.interventions
        state = None if {**question.evidence, **forced}.get(event.node) == event.bar else event.bar
        return (question.force if event.node in forced else question.observe)(event.node, state)

    if event.kind in ("node", "bar"):
        st.session_state.update({FOCUS: event.node, BEHIND: True})
    if event.kind == "value":
        st.session_state[BEHIND] = True
        live.measure(event.node, event.value)
    if event.kind == "bar":
        ask(change)
