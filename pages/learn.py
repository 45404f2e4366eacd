"""Learn: fill in the tables from cases, and see how far they can be trusted."""

from functools import partial

import streamlit as st

from workbench.bayes.columns import match_columns
from workbench.bayes.model import origin
from workbench.core.errors import WorkbenchError
from workbench.project.learning import misfit, project_cases
from workbench.ui import session, widgets
from workbench.ui.learn import arcs, checks, matching, outcome, running, settings, validating
from workbench.ui.table_input import table_input
from workbench.ui.text import md

widgets.heading("Learn", "Fill in the tables from cases, and see how far they can be trusted.")
running.keep_if_stopped()
project = session.project()
if not (net := project.network):
    widgets.nothing_yet("This project has no network yet.", "design", "Design a network")
if unbound := misfit(project):
    st.warning(md(unbound), icon=":material/warning:")
if (cases := project_cases(project)) is None:
    st.info("There are no cases yet. Load a table, or bind nodes to an ontology with individuals.")
    table_input()
    st.stop()
try:
    weights = cases.options.get("weights")
    match = session.cached(match_columns)(net, cases.table, cases.fixes, weights=weights)
except WorkbenchError as error:
    widgets.show_error(error, "learn", fixes=partial(settings.fix, cases))
    widgets.action("Forget my fixes", partial(settings.forget_fixes, cases))
    matching.source_choice(net, cases)
    st.stop()

running.controls(net, cases, match)
running.recall(net, cases)
job = running.job(net, cases)
with st.container():
    matching.problems(cases, match)
    if (found := job.result) is not None:
        job.mark_if_outdated()
        if not job.changed:
            said, onward = st.columns([6, 1], vertical_alignment="center")
            said.success(md(f"{found.fit.summary} {found.summary}"), icon=":material/task_alt:")
            with onward:
                widgets.link_to("what_if", "Ask what if")
outcome.outcome(net, None if found is None else found.fit)
with st.container(gap="xsmall"):
    st.markdown(matching.headline(cases, match))
    if about := project.get("about"):
        st.caption(md(about))

titles = ["Checks", "Cross-validation", "Cases"]
st.session_state.setdefault("learn:tab", titles[0 if found else -1])
title, tab = widgets.open_tab(titles, "learn:tab")
with tab:
    if title == "Cases":
        matching.source_choice(net, cases)
        matching.details(cases, match)
    elif title == "Cross-validation":
        validating.validation(net, cases, match)
    elif found:
        checks.checks(found)
        asked = net, cases.table, "arc confidence", cases.fixes, weights
        widgets.folded("How sure is each arc?", arcs.confidence, *asked, key="learn:arcs")
    else:
        again = " again" * bool(origin.learned_nodes(net))
        st.info(f"Learn the tables{again}, and the checks on them appear here.")

lines = [
    "cases = wb.project_cases(project)",
    "fit = wb.learn(project.network, cases.table, fixes=cases.fixes, **cases.options)",
    "wb.diagnose(fit, cases.table, fixes=cases.fixes).table",
]
if net.target in match.columns:
    lines.append("wb.cross_validate(fit.network, cases.table, fixes=cases.fixes, **cases.options)")
widgets.python_lines(lines)
