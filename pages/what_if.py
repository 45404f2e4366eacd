"""What if: enter findings and watch the answer change."""

import streamlit as st

from workbench.ui import session, widgets
from workbench.ui.what_if import analyses, board, decision, findings, live, scenarios, scoring
from workbench.ui.what_if.state import BEHIND, REMEDIES, current, presenting, with_outcome

project = session.project()
if not project.network:
    widgets.heading("What if", "Enter findings and watch the answer change.")
    widgets.nothing_yet("This project has no network yet.", "design", "Design a network")

question = current()
if decision.acts(question.network):
    decision.whole_page(question)
    st.stop()
st.session_state[BEHIND] = False
findings.settle_focus(question)
board.top_row(question)
banner = st.empty()

graph, side = widgets.picture_and_panel()
with graph:
    board.board(banner)
    findings.findings_list(question)
with side:
    with st.container(border=True):
        findings.editor(question)
    findings.settings(question)
    live.solver(question)

panels = {
    "Why": analyses.why,
    "What to do": decision.panel,
    "Response": analyses.response,
    "Best next test": decision.next_test,
    "Most probable picture": analyses.explanation,
    "Scenarios": scenarios.scenarios,
    "Cases": scoring.cases,
}
if not presenting():
    panels |= {"Sensitivity": analyses.sensitivity, "Methods": analyses.methods}
title, tab = widgets.open_tab(list(panels), "what_if:tab")
with tab, widgets.problems_shown("what_if:panel", **REMEDIES):
    panels[title](with_outcome(question))

if not presenting():
    widgets.python_lines(
        [
            "from workbench import Membership, Modifier, Not, Term",
            "",
            f"evidence = {dict(question.evidence)!r}",
            f"options = {question.options!r}",
            f"wb.query(project.network, evidence, **options)[{question.target!r}]",
        ]
    )
