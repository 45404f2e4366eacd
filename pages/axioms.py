"""Axioms: the rules that the ontology's facts follow and that it does not yet state."""

import streamlit as st

from workbench.ui import session, widgets
from workbench.ui.axioms import results, reviewing, running

widgets.heading("Axioms", "Learn the rules that your facts follow, and add those you agree with.")
onto = session.project().ontology


def offer_example() -> None:
    widgets.offer_example("wards", "Open the ward records example")


if onto is None:
    offer_example()
    widgets.no_ontology_yet()

headline = st.container()
widgets.folded("Settings", running.settings_panel, icon=":material/tune:")

with headline:
    proposals = running.current_proposals(onto)
    if proposals is None:
        st.stop()
    running.headline(onto, proposals)
    if not len(proposals):
        offer_example()

panels = {
    "Review": reviewing.review_panel,
    "List and export": results.table_panel,
    "How they are ranked": results.ranking_panel,
}
widgets.tabbed(panels, "axioms:tab", onto, proposals)

arguments = "".join(f", {name}={value!r}" for name, value in running.settings().items())
widgets.python_lines(
    [f"proposals = wb.learn_axioms(project.ontology{arguments})", "proposals.table"]
)
