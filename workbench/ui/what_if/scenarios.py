"""Saving, comparing and deleting named scenarios."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from workbench.bayes.analysis.comparison import compare_scenarios
from workbench.project.questions import WhatIf, delete_scenario, save_scenario, saved_scenarios
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.text import md
from workbench.ui.what_if.analyses import show
from workbench.ui.what_if.state import current, presenting

_DRAFTS = "what_if:new scenario:"
_NAME, _COMMENT, _OVERWRITE = (_DRAFTS + name for name in ("name", "comment", "overwrite"))


def scenarios(question: WhatIf) -> None:
    project = session.project()
    if not presenting():
        _saving()
    saved = list(saved_scenarios(project).values())
    if not saved:
        st.caption("Save the findings under a name, and compare scenarios side by side here.")
        return
    chart, notes = st.columns([3, 2])
    with chart:
        about: dict[str, Any] = {"state": question.state, "approximate": question.approximate}
        show(session.cached(compare_scenarios)(question.network, saved, question.target, **about))
    for scenario in saved:
        with notes.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"**{md(scenario.name)}**  \n{md(scenario.comment)}", width="stretch")
            if not presenting():
                delete = partial(delete_scenario, project, scenario.name)
                widgets.action("Delete", delete, f"what_if:delete:{scenario.name}", type="tertiary")


def _saving() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.text("Name", *fields.draft(_NAME, ""), width=220)
        fields.text("Comment", *fields.draft(_COMMENT, ""))
        fields.checkbox("Replace one of that name", *fields.draft(_OVERWRITE, False))
        widgets.action("Save scenario", _save, icon=":material/bookmark_add:")


def _save() -> None:
    question, overwrite = current(), fields.drafted(_OVERWRITE, False)
    question.require_fit()
    named = {"name": fields.drafted(_NAME, ""), "comment": fields.drafted(_COMMENT, "")}
    scenario = replace(question.scenario, **named)
    save_scenario(session.project(), scenario, overwrite=overwrite, question=question)
    fields.forget(_DRAFTS)
