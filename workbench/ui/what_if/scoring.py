"""An individual or a table row as the evidence, and scoring them all."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from workbench.bayes.columns import row_evidence
from workbench.bayes.inference.prediction import predict
from workbench.bayes.inference.scenario import Scenario
from workbench.bridge.binding.population import individual_titles
from workbench.core.words import counted
from workbench.project.learning import ONTOLOGY, TABLE, Cases, cases_from, sources
from workbench.project.questions import WhatIf
from workbench.tables import load_table
from workbench.ui import session, widgets
from workbench.ui.text import md
from workbench.ui.what_if.state import ask

_UPLOAD, _ROWS_SHOWN = "upload", 5000
_SOURCES = {
    ONTOLOGY: "The ontology's individuals",
    TABLE: "The project's table",
    _UPLOAD: "Another table",
}


def cases(question: WhatIf) -> None:
    project = session.project()
    offered = [*sources(project, question.network), _UPLOAD]
    source = st.segmented_control(
        "Cases from", offered, default=offered[0], required=True, format_func=_SOURCES.__getitem__
    )
    found = _uploaded() if source == _UPLOAD else cases_from(project, question.network, str(source))
    if found is None or found.table.empty:
        st.caption("There are no cases here yet.")
        return
    node = question.network.nodes[question.target]
    scores = session.cached(predict)(
        question.network, found.table, [node.name], fixes=found.fixes, **question.options
    )
    names = _names(found)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.number_input(
            "Load case number",
            1,
            len(names),
            None,
            key=(key := f"what_if:case:{source}"),
            on_change=lambda: _load(question, found, (st.session_state[key] or 0) - 1),
            width=180,
        )
        widgets.download_table("Download all scores", scores, f"{node.name} scores")
    listed = scores[node.name].set_axis(names.rename("Case"))[:_ROWS_SHOWN]
    st.dataframe(
        listed,
        column_config=dict.fromkeys(node.states, widgets.bar_column()),
        hide_index=False,
        selection_mode="single-row",
        key=(picked := f"what_if:cases:{source}"),
        on_select=lambda: _load(
            question, found, max(st.session_state[picked].selection.rows, default=-1)
        ),
    )
    st.caption(
        f"Tick a case to load it as the findings. What it says of {md(node.title)} is left out. "
        f"{len(listed):,} of {len(scores):,} are listed. {md(scores.attrs.get('label', ''))}"
    )
    if unscored := int(scores.iloc[:, 0].isna().sum()):
        some = counted(unscored, "case holds", "cases hold")
        st.warning(f"{some} findings that conflict. Load one to see which.")


def _uploaded() -> Cases | None:
    for source in widgets.choose_files("A table to score", "what_if:table"):
        st.session_state["what_if:upload"] = load_table(source)
    table = st.session_state.get("what_if:upload")
    return None if table is None else Cases(_UPLOAD, table, {}, {})


def _names(found: Cases) -> pd.Index:
    if found.source == ONTOLOGY:
        return found.table.index.map(individual_titles(session.project().get(ONTOLOGY)))
    return pd.RangeIndex(1, len(found.table) + 1)


def _load(question: WhatIf, found: Cases, row: int) -> None:
    if row < 0:  # The choice was cleared.
        return
    now = question.scenario
    left_out = [question.target, *now.interventions]
    evidence = row_evidence(question.network, found.table, row, found.fixes, left_out)
    ask(replace(question, scenario=Scenario("", evidence, now.interventions, now.method)))
