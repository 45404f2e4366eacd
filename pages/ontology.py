"""Ontology: open one, look around, ask who belongs to what, and shape its fuzzy terms."""

import streamlit as st

from workbench.core.words import counted
from workbench.fuzzy.labels import fuzzy_datatypes
from workbench.ontology.entities import entities
from workbench.ui import session, widgets
from workbench.ui.files.ontology_download import ontology_download
from workbench.ui.files.reading_report import show_reading
from workbench.ui.ontology import asking, browsing, checks, files, fuzzy_terms, querying
from workbench.ui.text import md

widgets.heading(
    "Ontology", "See what your ontology says, and ask who belongs to what, and how far."
)
onto = session.project().ontology

if onto is None:
    st.info("Open an ontology to begin. It may be crisp or fuzzy.", icon=":material/info:")
    files.open_panel()
    with st.container(horizontal=True):
        widgets.offer_example("wine", "Open the wine example")
    st.stop()

found = entities(onto)
counts = {
    "classes": len(found.classes),
    "properties": len(found.object_properties) + len(found.data_properties),
    "individuals": len(found.individuals),
    "fuzzy datatypes": len(fuzzy_datatypes(onto)),
    "triples": len(onto),
}
with st.container(horizontal=True, vertical_alignment="center"):
    sizes = " · ".join(f"{name.capitalize()}: {count:,}" for name, count in counts.items())
    st.markdown(f"**{md(onto.name)}**  \n:gray[{sizes}]", width="stretch")
    checks.verdict_button(onto)
    with st.popover("Open", icon=":material/folder_open:"):
        files.open_panel()
    with st.popover("Download", icon=":material/download:"):
        ontology_download()
show_reading(onto)
if problems := len(onto.problems):
    said = counted(problems, "thing in the files was", "things in the files were")
    st.warning(f"{said} skipped or repaired. See **Checks**.", icon=":material/warning:")

panels = {
    "Browse": browsing.browse_panel,
    "Ask": asking.ask_panel,
    "Fuzzy terms": fuzzy_terms.terms_panel,
    "Checks": checks.checks_panel,
    "SPARQL": querying.sparql_panel,
}
lines = widgets.tabbed(panels, "ontology:tab", onto)

widgets.python_lines(lines or ["project.ontology"])
