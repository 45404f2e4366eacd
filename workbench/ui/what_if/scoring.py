"""An individual or a table row as the evidence, and scoring them all."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from workbench.bayes.columns import row_evidence
from workbench.bayes.inference.evidence import describe
from workbench.bayes.inference.scenario import Scenario
from workbench.bayes.inference.scored_table import Scores, score_table
from workbench.bridge.binding.population import individual_titles
from workbench.project.fixes import still_valid
from workbench.project.learning import ONTOLOGY, TABLE, Cases, cases_from, misfit, sources
from workbench.project.questions import WhatIf
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.numbers import typed_number
from workbench.ui.files.reading_report import show_reading
from workbench.ui.learn import settings
from workbench.ui.table_input import table_file
from workbench.ui.text import md
from workbench.ui.what_if.state import REMEDIES, ask

_UPLOAD, _ROWS_SHOWN = "upload", 5000
_UPLOADED, _LOADED = "what_if:uploaded", "what_if:loaded case"
_SOURCES = {
    ONTOLOGY: "The ontology's individuals",
    TABLE: "The project's table",
    _UPLOAD: "Another table",
}


def cases(question: WhatIf) -> None:
    if unbound := misfit(session.project()):
        st.warning(md(unbound), icon=":material/warning:")
    name, found = _source(question)
    if found is None or found.table.empty:
        st.caption("There are no cases here yet.")
        return
    options = question.options | {"interventions": _interventions(question)}
    with widgets.problems_shown("what_if:cases", fixes=partial(_fix, found), **REMEDIES):
        scores = session.cached(score_table)(
            question.network, found.table, [question.target], fixes=found.fixes, **options
        )
        _scores(question, name, found, scores)


def _source(question: WhatIf) -> tuple[str, Cases | None]:
    """The chosen cases, and the name of their file."""
    project = session.project()
    offered = [*sources(project, question.network), _UPLOAD]
    source, keep, key = fields.draft("what_if:source", None)
    source = source if source in offered else offered[0]
    looks = {
        "required": True,
        "format_func": _SOURCES.__getitem__,
        **fields.bound(key, source, keep),
    }
    st.segmented_control("Cases from", offered, default=source, **looks)
    if source != _UPLOAD:
        name = project.get("table_name", "Table") if source == TABLE else project.get(source).name
        return name, cases_from(project, question.network, source)
    name, found = st.session_state.get(_UPLOADED, ("", None))
    table_file("A table to score", "what_if:table", _keep_upload, name, blank_rows=True)
    if found is None:
        return name, None
    show_reading(found.table)
    return name, replace(found, fixes=still_valid(found.fixes, question.network))


def _keep_upload(table: pd.DataFrame, name: str, again: bool) -> None:
    st.session_state[_UPLOADED] = name, Cases(_UPLOAD, table, {}, {})


def _fix(found: Cases, fixes: dict[str, Any]) -> None:
    if found.source != _UPLOAD:
        settings.fix(found, fixes)
        return
    name, kept = st.session_state[_UPLOADED]
    st.session_state[_UPLOADED] = name, replace(kept, fixes=settings.joined(kept.fixes, fixes))


def _interventions(question: WhatIf) -> Any:
    """Those on the board apply to the cases only on request."""
    if not (forced := question.scenario.interventions):
        return {}
    said = "; ".join(describe(question.network.nodes[n], state) for n, state in forced.items())
    wanted = f"what_if:set in every case:{said}", False
    fields.checkbox(md(f"Set in every case, whatever it says: {said}"), *fields.draft(*wanted))
    return forced if fields.drafted(*wanted) else {}


def _scores(question: WhatIf, name: str, found: Cases, scores: Scores) -> None:
    node, load = question.network.nodes[question.target], partial(_load, found)
    st.markdown(f"**{md(name)}.** {md(scores.summary)}")
    row, loaded = st.session_state.get(_LOADED, (0, None))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.number(
            "Load case number",
            row if loaded == (found.source, name, question.evidence) else None,
            partial(load, name),
            "what_if:case",
            partial(typed_number, least=1, most=len(found.table), whole=True),
            optional=True,
            width=180,
        )
        stem = f"{PurePath(name).stem} {node.name} scores"
        widgets.download_table(md(f"Download the scores of {name}"), scores.table, stem)
    listed = scores.probabilities[node.name].set_axis(_names(found, scores))[:_ROWS_SHOWN]
    picked = f"what_if:cases:{found.source}:{name}"
    st.dataframe(
        listed,
        column_config=dict.fromkeys(node.states, widgets.bar_column()),
        hide_index=False,
        selection_mode="single-row",
        key=picked,
        on_select=lambda: load(name, max(st.session_state[picked].selection.rows, default=-1) + 1),
    )
    st.caption(
        f"Tick a case to load it as the findings. What it says of {md(node.title)} is left out. "
        f"{len(listed):,} of {len(found.table):,} are listed."
    )


def _names(found: Cases, scores: Scores) -> pd.Index:
    if found.source == ONTOLOGY:
        titles = individual_titles(session.project().get(ONTOLOGY))
        return found.table.index.map(titles).rename("Case")
    return pd.Index(scores.ids.iloc[:, 0], name="Case")


def _load(found: Cases, name: str, number: int | None) -> None:
    def change(question: WhatIf) -> WhatIf:
        now = question.scenario
        left_out = [question.target, *now.interventions]
        evidence = row_evidence(question.network, found.table, row, found.fixes, left_out)
        scenario = Scenario("", evidence, now.interventions, now.method)
        st.session_state[_LOADED] = number, (found.source, name, scenario.evidence)
        return replace(question, scenario=scenario)

    if number:  # Otherwise the choice was cleared.
        row = number - 1
        ask(change)
