"""Editing on the graph: add, link, select, and look at a neighbourhood."""

from typing import Any

import streamlit as st

from workbench.bayes import editing
from workbench.bayes.model.network import Network, Node, draw_network, neighbourhood
from workbench.core.errors import WorkbenchError
from workbench.fuzzy.partitions import propose_partition
from workbench.ui import widgets
from workbench.ui.design import state
from workbench.ui.design.inspector import inspector
from workbench.ui.design.states_editor import states_editor
from workbench.ui.design.table_editor import table_editor
from workbench.ui.graph_view import GraphEvent, graph_view

_CRISP, _FUZZY, _LATENT = _KINDS = "Named states", "Measurement", "Latent"
_DRAWN_WHOLE = 60
_STARTS = {
    "Start from the ontology": state.ONTOLOGY_TAB,
    "Start from a table": state.TABLE_TAB,
    "Open a network file": state.FILES_TAB,
}


def canvas(net: Network) -> None:
    _toolbar(net)
    if not net.nodes:
        st.info("There is no network yet. Add a node, or start from what you have.")
        with st.container(horizontal=True):
            for label, start in _STARTS.items():
                st.button(label, on_click=state.open_tab, args=(start,))
        return
    left, right = st.columns([7, 3])
    with right, st.container(border=True):
        inspector(net)
    with left:
        _graph(net)
        if isinstance(name := state.selection(), str):
            editors = {"Table": table_editor, "States": states_editor}
            title, tab = widgets.open_tab(list(editors), "design:part")
            with tab, widgets.problems_shown():
                editors[title](net, net.nodes[name])


def _toolbar(net: Network) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover("New node", icon=":material/add:", key=state.key("new")):
            _new_node()
        if not net.nodes:
            return
        chosen = state.selection()
        widgets.choose(
            "Find a node",
            widgets.node_titles(net),
            chosen,
            key=state.key(f"find:{chosen}"),
            on_change=lambda: state.select(state.value(f"find:{chosen}")),
            placeholder="Find a node",
            label_visibility="collapsed",
            width=220,
        )
        st.toggle(
            "Neighbourhood",
            len(net) > _DRAWN_WHOLE,
            key="design:near",
            help="Show only the selected node, its parents and its children.",
        )


def _graph(net: Network) -> None:
    chosen, only = state.selection(), None
    if st.session_state.get("design:near"):
        centre = chosen or net.target or net.order[0]
        only = neighbourhood(net, [centre] if isinstance(centre, str) else centre)
    drawing = draw_network(net, selected=chosen, only=only)
    graph_view(drawing, "design:graph", on_event=_on_event, linkable=True, height=500)
    st.caption(
        "Click a node or an arc to edit it. Drag from a cause to its effect to link them. "
        "Round corners mark fuzzy nodes, and a dashed border latent ones."
    )


def _on_event(event: GraphEvent) -> None:
    if event.kind == "link":
        state.change(lambda net: editing.add_arc(net, event.node, event.other))
    else:
        state.select((event.node, event.other) if event.kind == "edge" else event.node or None)


def _new_node() -> None:
    kind = st.segmented_control(
        "Kind",
        _KINDS,
        default=_CRISP,
        required=True,
        key=state.key("kind"),
        help="A measurement is a number with fuzzy states. A latent node is never observed.",
    )
    with st.form(state.key("form"), border=False):
        st.text_input("Name", key=state.key("new name"))
        if kind == _FUZZY:
            with st.container(horizontal=True):
                st.number_input("Clearly low at", value=0.0, format="%g", key=state.key("low"))
                st.number_input("Clearly high at", value=100.0, format="%g", key=state.key("high"))
        else:
            st.text_area("States, one on each line", "yes\nno", key=state.key("new states"))
        st.form_submit_button("Add", type="primary", on_click=_add, args=(kind,))


def _add(kind: str) -> None:
    name = state.value("new name").strip()

    def make(net: Network) -> editing.Edit:
        fields: dict[str, Any] = {"latent": kind == _LATENT}
        if kind == _FUZZY:
            if state.value("low") >= state.value("high"):
                raise WorkbenchError("The clearly low value must lie below the clearly high one.")
            partition = propose_partition([state.value("low"), state.value("high")], 3, "even")
            states, fields["memberships"] = tuple(partition), tuple(partition.values())
        else:
            states = tuple(filter(None, map(str.strip, state.value("new states").splitlines())))
        return editing.add_node(net, Node(name, states, **fields))

    if state.change(make):
        state.select(name)
