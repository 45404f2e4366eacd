"""Completeness: the facts that an ontology or a cross table probably lacks."""

import streamlit as st

from workbench.project.completeness import checked_subject
from workbench.ui import session, widgets
from workbench.ui.completeness import inputs, questions, structure, suggestions, tables

widgets.heading("Completeness", "Find the facts that are probably true but not yet stated.")
subject = checked_subject(session.project())

if subject is None:
    widgets.offer_example("wildlife", "Open the wildlife example")
    inputs.choose_table()
    widgets.nothing_yet(
        "Choose a cross table, or check an ontology.", "ontology", "Load an ontology"
    )

with st.container():
    inputs.name_subject(subject)
    inputs.subject_switch()
headline = st.container()
widgets.folded("Files and settings", inputs.settings_panel, subject, icon=":material/tune:")

overview = inputs.checked(subject)
if not overview.reports:
    widgets.nothing_yet(overview.summary, "ontology", "Load another ontology")
with headline, st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    suggestions.headline(overview)
    view = inputs.choose_relation(subject, overview)

rare = {
    "By relation": tables.overview_panel,
    "Cross table": tables.cross_table_panel,
    "Lattice": structure.lattice_panel,
    "Implications": structure.implications_panel,
    "Earlier version": tables.versions_panel,
}
panels = {
    "Suggestions": suggestions.suggestions_panel,
    "Ask the expert": questions.questions_panel,
    **widgets.more(rare, "completeness:more"),
}
widgets.tabbed(panels, "completeness:tab", view)

widgets.python_lines(
    [
        "from workbench.project.completeness import project_overview",
        "from workbench.project.exploration import project_exploration",
        "",
        "overview = project_overview(project)",
        "overview.suggestions",
        "asking = project_exploration(project)",
    ]
)
