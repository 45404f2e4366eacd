"""Downloading the ontology with the network inside it."""

import streamlit as st

from workbench.ui import session
from workbench.ui.files.ontology_download import ontology_download
from workbench.ui.probabilities import inputs
from workbench.ui.text import md


def panel() -> list[str]:
    network, onto = inputs.needed_network(), session.project().ontology
    triples = 0 if onto is None else len(onto)
    bound = sum(node.binding is not None for node in network.nodes.values())
    st.markdown(
        f"One OWL file holds the ontology's {triples:,} triples and **{md(network.name)}**: "
        f"{len(network)} nodes, {bound} of them bound to the ontology. Opening the file again "
        "restores the network and its answers."
    )
    with st.container(border=True, width=480):
        vocabulary, ending = ontology_download()
    return [
        f"enriched = wb.project_ontology(project, {vocabulary!r})",
        f"wb.save_ontology(enriched, {'enriched' + ending!r})",
    ]
