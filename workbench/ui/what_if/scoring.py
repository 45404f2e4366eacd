"""An individual or a table row as the evidence, and scoring them all."""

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
from workbench.project.learning import ONTOLOGY, TABLE, TO_SCORE, Cases, cases_from, misfit, sources
from workbench.project.questions import WhatIf
from workbench.tables import load_to_score
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.numbers import typed_number
from workbench.ui.files.reading_report import show_reading
from workbench.ui.learn import settings
from workbench.ui.table_input import table_file
from workbench.ui.text import md
from workbench.ui.what_if.state import REMEDIES, ask

_UPLOAD_NAME, _LOADED = f"{TO_SCORE}_name", "what_if:loaded case"
_ROWS_SHOWN = 5000
_SOURCES = {
    ONTOLOGY: "The ontology's individuals",
    TABLE: "The project's table",
    TO_SCORE: "Another table",
}


def cases(question: WhatIf) -> None:
    if unbound := misfit(session.project()):
        st.warning(md(unbound), icon=":material/warning:")
    name, found = _source(question)
    if found is None or found.table.empty:
        st.caption("There are no cases here yet.")
        return
    options = question.options | {"interventions": _interventions(question)}
    with widgets.problems_shown("what_if:cases", fixes=partial(settings.fix, found), **REMEDIES):
        scores = session.cached(score_table)(
            question.network, found.table, [question.target], fixes=found.fixes, **options
        )
        _scores(question, name, found, scores)


def _source(question: WhatIf) -> tuple[str, Cases | None]:
    """The chosen cases, and the name of their file."""
    project = session.project()
    offered = [*sources(project, question.network), TO_SCORE]
    source, keep, key = fields.draft("what_if:source", None)
    if source not in offered:
        source = TO_SCORE if TO_SCORE in project.parts else offered[0]
    looks = {
        "required": True,
        "format_func": _SOURCES.__getitem__,
        **fields.bound(key, source, keep),
    }
    st.segmented_control("Cases from", offered, default=source, **looks)
    if source != TO_SCORE:
        name = project.get("table_name", "Table") if source == TABLE else project.get(source).name
        return name, cases_from(project, question.network, source)
    name = project.get(_UPLOAD_NAME, "")
    table_file("A table to score", "what_if:table", _keep_upload, name, load_to_score)
    if TO_SCORE not in project.parts:
        return name, None
    found = cases_from(project, question.network, TO_SCORE)
    show_reading(found.table)
    return name, found


def _keep_upload(table: pd.DataFrame, name: str, again: bool) -> None:
    save, note = (
        (session.revise, f"Read {name} again") if again else (session.edit, f"Score {name}")
    )
    save(note, **{TO_SCORE: table, _UPLOAD_NAME: name})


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
    if scores.notes:
        notes = [scores.notes.get(row, "") for row in range(len(listed))]
        listed.insert(len(node.states), "Note", notes, allow_duplicates=True)
    if scores.intervals is not None:
        state = question.state if question.state in node.states else node.states[0]
        ends = scores.intervals.to_numpy()[:_ROWS_SHOWN].reshape(len(listed), -1, 2)
        spans = [
            "" if pd.isna(low) else f"{low:.0%} to {high:.0%}"
            for low, high in ends[:, node.index(state)]
        ]
        listed.insert(len(node.states), f"90% interval, {state}", spans, allow_duplicates=True)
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
        return question.showing(scenario)

    if number:  # Otherwise the choice was cleared.
        row = number - 1
        ask(change)
