"""Network files in and out, and the ontology with the network inside it."""

from functools import partial

import streamlit as st

from workbench.bayes import formats
from workbench.bayes.editing import Edit
from workbench.bayes.model.network import Network
from workbench.bridge.binding.building import bind_by_name
from workbench.bridge.storage.writing import embed_network
from workbench.core.files import Source, file_name
from workbench.ontology.files import writing
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets
from workbench.ui.design import state
from workbench.ui.text import md


def exchange(net: Network) -> None:
    onto = session.project().ontology
    opening, inside, alone = st.columns(3, border=True)
    with opening:
        st.subheader("Open a network", anchor=False)
        hint = ", ".join(formats.FORMATS.values())
        for source in widgets.choose_files("Network file", "design:file", hint=hint):
            if state.change(partial(_opened, source, onto)):
                state.open_tab(state.GRAPH_TAB)
            st.rerun()
    if not net.nodes:
        return
    with inside:
        st.subheader("Save in the ontology", anchor=False)
        st.caption("Everything is kept: fuzzy states, bindings, tables and every original triple.")
        ending = widgets.choose("Ontology format", writing.FORMATS)
        around = Ontology.from_triples([]) if onto is None else onto
        enriched, name = partial(embed_network, around, net), (onto and onto.name) or net.name
        widgets.download_ontology("Ontology with the network", enriched, name, ending)
    with alone, widgets.problems_shown():
        st.subheader("Save for another program", anchor=False)
        suffix = widgets.choose("Network format", formats.FORMATS)
        widgets.download(
            "Network file", lambda: formats.network_bytes(net, suffix), net.name, suffix
        )
        if lost := session.cached(formats.losses)(net, suffix):
            st.caption("\n".join(f"- {md(sentence)}" for sentence in lost))


def _opened(source: Source, onto: Ontology | None, replaced: Network) -> Edit:
    net = formats.load_network(source)
    net = net.replace(objective=net.objective or replaced.objective)
    return Edit(net if onto is None else bind_by_name(onto, net), f"Opened {file_name(source)}")
