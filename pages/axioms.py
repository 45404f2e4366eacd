"""Axioms: the rules that the ontology's facts follow, and what defines a class."""

import streamlit as st

from workbench.ontology.entities import entities
from workbench.project.axioms.rules import AxiomReview
from workbench.ui import session, widgets
from workbench.ui.axioms import definitions, examples, results, reviewing, running
from workbench.ui.controls import fields
from workbench.ui.text import md

widgets.heading("Axioms", "Learn the rules that your facts follow, or what defines a class.")
onto = session.project().ontology


def offer_example() -> None:
    widgets.offer_example("wards", "Open the ward records example")


if onto is None:
    offer_example()
    widgets.no_ontology_yet()

if not len(entities(onto).individuals):
    st.info(
        f"{md(onto.name)} has no individuals, and axioms are learned from facts about them. "
        "Completeness finds what the classes themselves lack.",
        icon=":material/info:",
    )
    widgets.link_to("completeness", "Check its completeness")
    offer_example()
    st.stop()

steps = {"rules": "Find rules", "define": "Define a class from examples"}
step, save, key = examples.field("step", "rules")
looks = {"required": True, "label_visibility": "collapsed", **fields.bound(key, step, save)}
st.segmented_control("Step", steps, default=step, format_func=steps.__getitem__, **looks)
if step == "define":
    definitions.definitions_step(onto)
    st.stop()

headline = st.container()
widgets.folded("Settings", running.settings_panel, icon=":material/tune:")

with headline:
    proposals = running.current_proposals(onto)
    if proposals is None:
        st.stop()
    running.headline(onto, proposals)
    if not len(proposals):
        with st.container(horizontal=True, vertical_alignment="center"):
            offer_example()
            if proposals.shortfalls:
                widgets.link_to("completeness", "Check its completeness")

panels = {
    "Review": reviewing.review_panel,
    "List and export": results.table_panel,
    "How they are ranked": results.ranking_panel,
}
if len(proposals) or AxiomReview(session.project()).begun():
    widgets.tabbed(panels, "axioms:tab", onto, proposals)

arguments = "".join(f", {name}={value!r}" for name, value in running.settings().items())
widgets.python_lines(
    [f"proposals = wb.learn_axioms(project.ontology{arguments})", "proposals.table"]
)
