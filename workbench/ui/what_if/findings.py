"""Entering a finding of any kind, and the list of those entered."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from operator import setitem
from typing import Any

import streamlit as st

from workbench.bayes.inference.evidence import Finding, Not, Term, describe
from workbench.bayes.model.network import Node
from workbench.fuzzy.labels import fuzzy_modifiers
from workbench.fuzzy.plots import plot_memberships
from workbench.ontology.names import label
from workbench.project.questions import WhatIf, saved_scenarios
from workbench.ui import session, widgets
from workbench.ui.controls import actions, fields
from workbench.ui.text import md
from workbench.ui.what_if import live
from workbench.ui.what_if.state import (
    FOCUS,
    REMEDIES,
    ask,
    asking,
    current,
    presenting,
    with_method,
)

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
    left, right = st.columns([5, 4], gap="xsmall")
    node = question.network.nodes[st.session_state[FOCUS]]
    with left:
        titles, focus = (
            widgets.node_titles(question.network),
            partial(setitem, st.session_state, FOCUS),
        )
        fields.choice("Finding on", titles, node.name, focus, "what_if:in hand")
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
    with right:
        titles = {title: title for title in kinds}
        kind = widgets.choose("Given as", titles, now, key=f"kind:{node.name}:{now}")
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
    live.slider(node, value)
    fields.number(
        "Exact value",
        value,
        *asking(f"number:{node.name}", lambda now, number: now.observe(node.name, number)),
        optional=True,
        ways=REMEDIES,
        placeholder="Type an exact value",
        label_visibility="collapsed",
    )
    states = dict(zip(node.states, node.memberships, strict=True))
    widgets.chart(
        session.cached(plot_memberships)(states, mark=value, height=200),
        "what_if:curves",
        savable=False,
    )


def _state(node: Node, finding: Finding) -> None:
    known = finding if isinstance(finding, str) else None
    _pills("It is", node, known, lambda now, state: now.observe(node.name, state))


def _in_words(node: Node, finding: Finding) -> None:
    onto = session.project().ontology
    hedges = {label(onto, iri): m for iri, m in fuzzy_modifiers(onto).items()} if onto else {}

    def said(finding: Finding) -> dict[str, str | None]:
        term = finding if isinstance(finding, Term) else Term("")
        state = term.state if isinstance(term.state, str) else None
        return {"state": state or None, "hedge": term.hedge if term.hedge in hedges else None}

    def say(part: str, now: WhatIf, picked: str | None) -> WhatIf:
        state, hedge = (said(now.evidence.get(node.name)) | {part: picked}).values()
        term = Term(state, hedges.get(hedge or ""), hedge or "") if state else None
        return now.observe(node.name, term)

    state, hedge = said(finding).values()
    _pills("It looks", node, state, partial(say, "state"))
    if hedges:
        _pills("How much", node, hedge, partial(say, "hedge"), options=list(hedges))
    else:
        st.caption("An ontology with fuzzy modifiers would add words such as “very” here.")


def _weighted(node: Node, finding: Finding) -> None:
    def given(finding: Finding) -> dict[str, float]:
        known = finding if isinstance(finding, Mapping) else dict.fromkeys(node.states, 1)
        return {state: float(known.get(state, 0)) for state in node.states}

    def change(state: str, now: WhatIf, weight: float) -> WhatIf:
        return now.observe(node.name, given(now.evidence.get(node.name)) | {state: weight})

    top = max(1.0, *given(finding).values())
    for state, weight in given(finding).items():
        save, key = asking(f"weight:{node.name}:{state}", partial(change, state))
        st.slider(md(state), 0.0, top, weight, 0.01, **fields.bound(key, weight, save))
    if isinstance(finding, Mapping):
        method_choice(current())


def _ruled_out(node: Node, finding: Finding) -> None:
    def change(now: WhatIf, states: list[str]) -> WhatIf:
        return now.observe(node.name, Not(*states) if states else None)

    states = list(finding.states) if isinstance(finding, Not) else []
    _pills("It is not", node, states, change, selection_mode="multi")


def _forced(node: Node, finding: Finding) -> None:
    state = current().scenario.interventions.get(node.name)
    _pills(
        "Set it to",
        node,
        state if isinstance(state, str) else None,
        lambda now, picked: now.force(node.name, picked),
    )
    st.caption(
        "Setting a node, as a treatment does, moves its effects and says nothing of its causes."
    )


def _pills(
    title: str, node: Node, value: Any, change: Callable[[WhatIf, Any], WhatIf], **looks: Any
) -> None:
    save, key = asking(f"{title}:{node.name}", change)
    looks = {"options": node.states, **looks, **fields.bound(key, value, save)}
    st.pills(title, default=value, format_func=md, **looks)


_KINDS = {
    "Measurement": _measured,
    "State": _state,
    "Words": _in_words,
    "Weights": _weighted,
    "Not this": _ruled_out,
    "Intervention": _forced,
}


def method_choice(question: WhatIf, place: str = "editor") -> None:
    saving = asking(f"method:{place}", with_method)
    fields.choice(
        "Read weights and memberships as", METHOD_TITLES, question.scenario.method, *saving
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
                key=actions.once(f"what_if:retract:{name}"),
                icon=":material/close:",
                icon_position="right",
                size="small",
                on_click=lambda name: ask(lambda now: now.observe(name, None)),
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
        fields.toggle(
            "Approximate, for networks too large to solve exactly",
            question.approximate,
            *asking("approximate", lambda now, on: replace(now, approximate=on)),
        )
