"""Downloading the ontology with the network inside it."""

import streamlit as st

from workbench.bridge.storage.writing import embed_network
from workbench.ontology.files.writing import FORMATS
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets
from workbench.ui.probabilities import inputs
from workbench.ui.text import md

_VOCABULARIES = {
    "uofbn": ("UOFBN", "Nodes, states and table cells, after Riali and others."),
    "prob": ("Probabilistic relations", "Partitions, conditions and clauses, after Fukushige."),
}


def panel() -> list[str]:
    network, onto = inputs.needed_network(), session.project().ontology
    base = onto or Ontology.from_triples([], name=network.name)
    bound = sum(node.binding is not None for node in network.nodes.values())
    st.markdown(
        f"One OWL file holds the ontology's {len(base):,} triples and **{md(network.name)}**: "
        f"{len(network)} nodes, {bound} of them bound to the ontology. Opening the file again "
        "restores the network and its answers."
    )
    terms, syntax = st.columns(2, border=True)
    vocabulary = terms.radio(
        "Vocabulary",
        _VOCABULARIES,
        format_func=lambda name: _VOCABULARIES[name][0],
        captions=[caption for _, caption in _VOCABULARIES.values()],
    )
    ending = syntax.radio("File format", FORMATS, format_func=lambda ending: FORMATS[ending])
    widgets.download_ontology(
        "Download the ontology with its network",
        lambda: embed_network(base, network, vocabulary=vocabulary),
        base.name,
        ending,
    )
    source = "project.ontology" if onto else "wb.Ontology.from_triples([])"
    return [
        f"enriched = wb.embed_network({source}, project.network, vocabulary={vocabulary!r})",
        f"wb.save_ontology(enriched, {'enriched' + ending!r})",
    ]
