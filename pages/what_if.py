"""What if: enter findings and watch the answer change."""

from workbench.bayes.inference.causes import acted_on
from workbench.ui import session, widgets
from workbench.ui.what_if import analyses, board, decision, scenarios, scoring, settings
from workbench.ui.what_if.state import REMEDIES, current, presenting, with_outcome

project = session.project()
if not project.network:
    widgets.heading("What if", "Enter findings and watch the answer change.")
    widgets.nothing_yet("This project has no network yet.", "design", "Design a network")

question = current()
board.board(question, settings.top_row(question))

rare = {"Cases": scoring.cases, "Most probable picture": analyses.explanation}
if not presenting():
    rare |= {"Sensitivity": analyses.sensitivity, "Methods": analyses.methods}
panels = {
    "Why": analyses.why,
    "What to do": decision.panel,
    "Best next test": decision.next_test,
    "Response": analyses.response,
    "Scenarios": scenarios.scenarios,
    **widgets.more(rare, "what_if:more"),
}
if acting := acted_on(question.network):
    panels = {title: panels[title] for title in ("What to do", "Best next test")}
title, tab = widgets.open_tab(list(panels), "what_if:tab")
with tab, widgets.problems_shown("what_if:panel", **REMEDIES):
    question.require_fit()
    panels[title](with_outcome(question))

if not (presenting() or acting):
    widgets.python_lines(
        [
            "from workbench import Membership, Modifier, Not, Term",
            "",
            f"evidence = {dict(question.evidence)!r}",
            f"options = {question.options!r}",
            f"wb.query(project.network, evidence, **options)[{question.target!r}]",
        ]
    )
