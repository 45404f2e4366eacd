"""SPARQL over the stated triples."""

import streamlit as st

from workbench.core.words import counted
from workbench.ontology.sparql import EXAMPLES, sparql
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets
from workbench.ui.ontology import choices

_SHOWN_ROWS = 10_000


def sparql_panel(onto: Ontology) -> list[str]:
    """Gives the Python that runs the query."""
    st.menu_button(
        "Examples",
        list(EXAMPLES),
        key="ontology:example",
        icon=":material/lightbulb:",
        on_click=_use,
    )
    query = st.text_area(
        "Query",
        choices.chosen("query", next(iter(EXAMPLES.values()))),
        height="content",
        help="The ontology's prefixes are declared already. A query reaches nothing outside it.",
        **choices.saving("query"),
    )
    job: session.Job = session.Job("sparql", ontology=onto, query=query)
    if st.button("Run", type="primary", icon=":material/play_arrow:"):
        with widgets.problems_shown(), st.spinner("Searching…"):
            job.keep(sparql(onto, query))
    if (table := job.result) is not None:
        job.mark_if_outdated()
        cut = f" The first {_SHOWN_ROWS:,} are shown." if len(table) > _SHOWN_ROWS else ""
        st.caption(f"{counted(len(table), 'row')}.{cut}")
        shown = table.head(_SHOWN_ROWS)
        mixed = shown.select_dtypes(include=object, exclude=str).columns
        st.dataframe(shown.astype(dict.fromkeys(mixed, str)), hide_index=True)
        widgets.download_table("All rows", table, f"{onto.name} query")
    return [f"wb.sparql(project.ontology, {query!r})"]


def _use() -> None:
    session.update(choices.PART, {"query": EXAMPLES[st.session_state["ontology:example"]]})
