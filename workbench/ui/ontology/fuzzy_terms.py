"""Seeing and shaping the fuzzy states of a numeric property."""

import streamlit as st

from workbench.core.errors import listing
from workbench.fuzzy.states import (
    has_single_values,
    numeric_properties,
    property_states,
    stated_numbers,
)
from workbench.ontology.names import label
from workbench.ontology.schema import properties_that_are
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF
from workbench.reasoning.full.changes import objection, vet_triples
from workbench.reasoning.fuzzifying import make_fuzzy
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.partition_editor import partition_editor
from workbench.ui.text import md


def terms_panel(onto: Ontology) -> list[str]:
    """Gives the Python that draws the property's states."""
    if not (options := numeric_properties(onto)):
        st.info("No property of this ontology has numbers as values, so none can be made fuzzy.")
        return []
    titles = {option: label(onto, option) for option in options}
    iri = widgets.choose("Numeric property", titles, **widgets.lasting("ontology:property"))
    name, states = titles[iri], property_states(onto, iri)
    values = session.cached(stated_numbers)(onto, iri)
    if states:
        st.caption(f"{md(name)} has {len(states)} fuzzy states and {len(values):,} values.")
    else:
        st.info(f"{md(name)} is crisp. These states are proposed from its {len(values):,} values.")
    key = f"ontology:states:{iri}"
    draft = partition_editor(key, states, values, quantity=name)
    stated = iri in properties_that_are(onto, "Functional")
    single = f"{key}:functional", has_single_values(onto, iri)

    def save() -> None:
        edited, functional = draft.states(), not stated and fields.drafted(*single)
        fuzzy = make_fuzzy(session.project().get("ontology"), iri, edited)
        one_value = [(iri, RDF.type, OWL.FunctionalProperty)] if functional else []
        for why in vet_triples(fuzzy, [one_value] if one_value else []).held.values():
            session.notify(f"It was not stated that {name} has one value. {objection(why)}")
            one_value = []
        fuzzy = fuzzy.edit(add=one_value)
        session.revise(f"Shape the states of {name}", ontology=fuzzy)
        session.notify(f"Saved the states of {name} as Fuzzy OWL 2.")
        if kept := property_states(fuzzy, iri).keys() - edited.keys():
            session.notify(f"The ontology also keeps its states {listing(sorted(kept))}.")

    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.action("Save in the ontology", save, type="primary")
        if not stated:
            fields.checkbox(
                "Also state that an individual has one value",
                *fields.draft(*single),
                help="Then a measurement also tells how far its individual is *not* in a state.",
            )
    return [f"wb.plot_memberships(wb.property_states(project.ontology, {iri!r}))"]
