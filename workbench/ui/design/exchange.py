"""Network files in and out, and the ontology with the network inside it."""

import streamlit as st

from workbench.bayes import formats
from workbench.bayes.model.network import Network
from workbench.bridge.binding.building import bind_by_name
from workbench.core.files import Source, file_name
from workbench.core.reading import notes_of, with_notes
from workbench.ui import session, widgets
from workbench.ui.design import state
from workbench.ui.files.ontology_download import ontology_download
from workbench.ui.files.reading_report import show_reading
from workbench.ui.text import md


def exchange(net: Network) -> None:
    opening, inside, alone = st.columns(3, border=True)
    with opening:
        st.subheader("Open a network", anchor=False)
        hint = ", ".join(formats.FORMATS.values())
        widgets.upload("Network file", "design:file", _open, hint=hint)
        show_reading(net)
    if not net.nodes:
        return
    with inside:
        st.subheader("Save in the ontology", anchor=False)
        ontology_download()
    with alone, widgets.problems_shown():
        st.subheader("Save for another program", anchor=False)
        suffix = widgets.choose(
            "Network format", formats.FORMATS, **widgets.lasting("network format")
        )
        widgets.download(
            "Network file", lambda: formats.network_bytes(net, suffix), net.name, suffix
        )
        if lost := session.cached(formats.losses)(net, suffix):
            st.caption("\n".join(f"- {md(sentence)}" for sentence in lost))


def _open(source: Source) -> None:
    loaded, onto = formats.load_network(source), session.project().ontology
    net = loaded.replace(objective=loaded.objective or state.network().objective)
    net = with_notes(net if onto is None else bind_by_name(onto, net), notes_of(loaded))
    session.edit(f"Opened {file_name(source)}", network=net)
    session.notify(f"Opened {file_name(source)}: {net.summary}.")
    if not notes_of(loaded):  # Otherwise the report of the reading stays in view.
        state.open_tab(state.GRAPH_TAB)
