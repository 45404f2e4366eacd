"""Entering a finding of any kind, and the list of those entered."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace

import streamlit as st

from workbench.bayes.inference.evidence import METHODS, Finding, Not, Term, describe, value_span
from workbench.bayes.model.network import Node
from workbench.fuzzy.labels import fuzzy_modifiers
from workbench.fuzzy.plots import plot_memberships
from workbench.ontology.names import label
from workbench.project.questions import WhatIf, saved_scenarios
from workbench.ui import session, widgets
from workbench.ui.text import md
from workbench.ui.what_if.state import FOCUS, ask_board_first, current, mirror, presenting

_BOX = "what_if:focus box"
METHOD_TITLES = {
    "virtual": "Likelihood (virtual)",
    "distribution": "Averaged (distribution)",
    "soft": "Fixed probability (soft)",
}


def settle_focus(question: WhatIf) -> None:
    """Keep a node in hand: at first, one with a slider."""
    nodes = question.network.nodes
    if st.session_state.get(FOCUS) not in nodes:
        st.session_state[FOCUS] = min(
            nodes, key=lambda n: (n == question.target, not nodes[n].fuzzy)
        )


def editor(question: WhatIf) -> None:
    nodes = question.network.nodes
    left, right = st.columns([5, 4], gap="xsmall")
    node = nodes[st.session_state[FOCUS]]
    # The box has a key of its own, since a redraw of the board alone would reset the focus.
    st.session_state[_BOX] = node.name
    left.selectbox(
        "Finding on",
        list(nodes),
        format_func=lambda name: nodes[name].title,
        key=_BOX,
        on_change=lambda: st.session_state.update({FOCUS: st.session_state[_BOX]}),
    )
    finding = question.evidence.get(node.name)
    kinds = {
        title: draw
        for title, draw in _KINDS.items()
        if node.fuzzy or draw not in (_measured, _in_words)
    }
    now = (
        "Intervention" if node.name in question.scenario.interventions else _kind_of(node, finding)
    )
    # The key follows the finding's kind, so that a scenario or a click brings its own editor up.
    kind = right.selectbox(
        "Given as", list(kinds), list(kinds).index(now), key=f"kind:{node.name}:{now}"
    )
    kinds[kind](node, finding)


def _kind_of(node: Node, finding: Finding) -> str:
    match finding:
        case Term():
            return "Words"
        case Not():
            return "Not this"
        case Mapping():
            return "Weights"
    return "Measurement" if node.fuzzy else "State"


def _measured(node: Node, finding: Finding) -> None:
    value = float(finding) if isinstance(finding, int | float) else None
    low, high = value_span(node)
    digits = 2 - math.floor(math.log10(high - low))
    step, low, high = 10.0**-digits, round(low, digits), round(high, digits)

    def observe(number: float | None) -> WhatIf:
        return current().observe(node.name, number)

    resting = round((low + high) / 2, digits) if value is None else min(max(value, low), high)
    left, right = st.columns([3, 1], gap="xsmall", vertical_alignment="bottom")
    left.slider(
        md(f"Value, in {node.unit}" if node.unit else "Value")
        if value is not None
        else "Move to enter a value",
        low,
        high,
        step=step,
        format=f"%.{max(digits, 0)}f",
        **mirror(f"slider:{node.name}", resting, observe),
    )
    right.number_input(
        "Exact value",
        value=None,
        step=step,
        format="%g",
        placeholder="type",
        label_visibility="collapsed",
        **mirror(f"number:{node.name}", value, observe),
    )
    states = dict(zip(node.states, node.memberships, strict=True))
    widgets.chart(
        session.cached(plot_memberships)(states, mark=value, height=200), "what_if:curves"
    )


def _state(node: Node, finding: Finding) -> None:
    known = finding if isinstance(finding, str) else None
    _pills("It is", node, known, lambda state: current().observe(node.name, state))


def _in_words(node: Node, finding: Finding) -> None:
    onto = session.project().ontology
    hedges = {label(onto, iri): m for iri, m in fuzzy_modifiers(onto).items()} if onto else {}
    term = finding if isinstance(finding, Term) else Term("")

    def say(state: str | None, hedge: str | None) -> WhatIf:
        return current().observe(
            node.name, Term(state, hedges.get(hedge or ""), hedge or "") if state else None
        )

    state = term.state if isinstance(term.state, str) and term.state else None
    hedge = term.hedge if term.hedge in hedges else None
    _pills("It looks", node, state, lambda picked: say(picked, hedge))
    if hedges:
        change = mirror(f"hedge:{node.name}", hedge, lambda picked: say(state, picked))
        st.pills("How much", list(hedges), format_func=md, disabled=not state, **change)
    else:
        st.caption("An ontology with fuzzy modifiers would add words such as “very” here.")


def _weighted(node: Node, finding: Finding) -> None:
    known = isinstance(finding, Mapping)
    given = {
        s: float(finding.get(s, 0)) if isinstance(finding, Mapping) else 1.0 for s in node.states
    }

    def change(_: float) -> WhatIf:
        shown = {s: st.session_state[f"what_if:weight:{node.name}:{s}"] for s in node.states}
        return current().observe(node.name, shown)

    for state, weight in given.items():
        top = max(1.0, *given.values())
        st.slider(
            md(state),
            0.0,
            top,
            step=0.01,
            **mirror(f"weight:{node.name}:{state}", weight, change),
        )
    if known:
        method_choice(current())


def _ruled_out(node: Node, finding: Finding) -> None:
    def change(states: list[str]) -> WhatIf:
        return current().observe(node.name, Not(*states) if states else None)

    states = list(finding.states) if isinstance(finding, Not) else []
    keywords = mirror(f"not:{node.name}", states, change)
    st.pills("It is not", node.states, selection_mode="multi", format_func=md, **keywords)


def _forced(node: Node, finding: Finding) -> None:
    state = current().scenario.interventions.get(node.name)
    _pills(
        "Set it to",
        node,
        state if isinstance(state, str) else None,
        lambda s: current().force(node.name, s),
    )
    st.caption(
        "Setting a node, as a treatment does, moves its effects and says nothing of its causes."
    )


def _pills(
    title: str, node: Node, state: str | None, change: Callable[[str | None], WhatIf]
) -> None:
    st.pills(title, node.states, format_func=md, **mirror(f"{title}:{node.name}", state, change))


_KINDS = {
    "Measurement": _measured,
    "State": _state,
    "Words": _in_words,
    "Weights": _weighted,
    "Not this": _ruled_out,
    "Intervention": _forced,
}


def method_choice(question: WhatIf, place: str = "editor") -> None:
    def change(method: str) -> WhatIf:
        return replace(current(), scenario=replace(current().scenario, method=method))

    st.selectbox(
        "Read weights and memberships as",
        list(METHODS),
        format_func=METHOD_TITLES.__getitem__,
        **mirror(f"method:{place}", question.scenario.method, change),
    )
    st.caption(
        "A likelihood shifts what the network expects, so the bars will not equal your weights; "
        "a fixed probability makes them equal."
    )


def findings_list(question: WhatIf) -> None:
    nodes, scenario = question.network.nodes, question.scenario
    lines = {name: describe(nodes[name], finding) for name, finding in scenario.evidence.items()}
    lines |= {n: f"Set: {describe(nodes[n], state)}" for n, state in scenario.interventions.items()}
    with st.container(horizontal=True, gap="xsmall"):
        for name, line in lines.items():
            st.button(
                md(line),
                key=f"what_if:retract:{name}",
                icon=":material/close:",
                icon_position="right",
                size="small",
                on_click=lambda name: ask_board_first(current().observe(name, None)),
                args=(name,),
            )
    if scenario.comment and scenario in saved_scenarios(session.project()).values():
        st.caption(f"**{md(scenario.name)}.** {md(scenario.comment)}")
    if question.unfit:
        st.warning(f"The network no longer takes the findings on {md(', '.join(question.unfit))}.")
    if scenario.method != "virtual":
        st.caption(f"Method: {METHOD_TITLES[scenario.method].lower()}.")


def settings(question: WhatIf) -> None:
    if presenting():
        return
    with st.popover("Inference", icon=":material/settings:", type="tertiary"):
        method_choice(question, "settings")
        st.toggle(
            "Approximate, for networks too large to solve exactly",
            **mirror(
                "approximate", question.approximate, lambda on: replace(current(), approximate=on)
            ),
        )
