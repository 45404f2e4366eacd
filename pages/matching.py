"""Matching: which entities of a second ontology mean the same as this project's."""

import streamlit as st

from workbench.project.matchings import OTHER
from workbench.ui import session, widgets
from workbench.ui.matching import inputs, results, reviewing
from workbench.ui.text import md

widgets.heading("Matching", "Find what a second ontology calls the things in yours.")
project = session.project()
source, target = project.ontology, project.get(OTHER)

if source is None or target is None:
    widgets.offer_example("clinics", "Open the hospital and clinic example")
    if source is None:
        widgets.no_ontology_yet()
    st.info(f"Choose an ontology or a thesaurus to match with {md(source.name)}.")
    inputs.second_ontology()
    st.stop()

headline = st.container()
widgets.folded("Files and settings", inputs.settings_panel, icon=":material/tune:")

with headline:
    if reviewing.settle_rivals():
        st.stop()
    matching = inputs.current_matching(source, target)
    st.markdown(f"**{md(source.name)}** and **{md(target.name)}**: {matching.summary}")
    inputs.recall_knowledge()
    reviewing.show_faults(matching)

panels = {
    "Side by side": reviewing.hierarchies_panel,
    "Review": reviewing.review_panel,
    "List and export": results.table_panel,
    "Quality": results.quality_panel,
    "Score individuals": results.network_panel,
}
widgets.tabbed(panels, "matching:tab", matching)

widgets.python_lines(
    [
        "from workbench.project.matchings import match_options",
        "",
        f"options = match_options(project) | {inputs.outside_knowledge()!r}",
        f"alignment = wb.match(project.ontology, project.get({OTHER!r}), **options)",
        "alignment.table",
    ]
)
