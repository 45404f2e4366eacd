"""SPARQL over the stated triples."""

import streamlit as st

from workbench.core.words import counted
from workbench.ontology.sparql.queries import EXAMPLES, sparql
from workbench.ontology.store import Ontology
from workbench.project.enriched import kept_posteriors, with_posteriors
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.starting import Start
from workbench.ui.ontology import choices

_SHOWN_ROWS = 10_000
_FIRST = next(iter(EXAMPLES.values()))


def sparql_panel(onto: Ontology) -> list[str]:
    """Gives the Python that runs the query."""
    st.menu_button(
        "Examples",
        list(EXAMPLES),
        key="ontology:example",
        icon=":material/lightbulb:",
        on_click=_use,
    )
    query, save, key = choices.field("query", _FIRST)
    meaning = "The ontology's prefixes are declared already. A query reaches nothing outside it."
    fields.long_text("Query", query, save, key, height="content", help=meaning)
    project = session.project()
    kept = kept_posteriors(project)
    beside = {"network": project.network, "posteriors": kept} if kept else {}
    job: session.Job = session.Job("sparql", ontology=onto, query=query, **beside)
    with st.container(horizontal=True):
        start = Start("Run", icon=":material/play_arrow:")
    start.run(lambda progress: sparql(with_posteriors(project), query, progress=progress), job.keep)
    if (table := job.result) is not None:
        job.mark_if_outdated()
        cut = f" The first {_SHOWN_ROWS:,} are shown." if len(table) > _SHOWN_ROWS else ""
        st.caption(f"{counted(len(table), 'row')}.{cut}")
        shown = table.head(_SHOWN_ROWS)
        mixed = shown.select_dtypes(include=object, exclude=str).columns
        st.dataframe(shown.astype(dict.fromkeys(mixed, str)), hide_index=True)
        widgets.download_table("All rows", table, f"{onto.name} query")
    source = "wb.project_ontology(project)" if kept else "project.ontology"
    return [f"wb.sparql({source}, {query!r})"]


def _use() -> None:
    session.remember(choices.PART, {"query": EXAMPLES[st.session_state["ontology:example"]]})
