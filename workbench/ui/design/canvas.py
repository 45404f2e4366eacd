"""Editing on the graph: add, link, select, and look at a neighbourhood."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from workbench.bayes import editing
from workbench.bayes.model.network import Network, Node, draw_network, neighbourhood
from workbench.bayes.model.node import CHANCE, DECISION, UTILITY
from workbench.core.errors import WorkbenchError
from workbench.fuzzy.partitions import from_ramps
from workbench.ui import widgets
from workbench.ui.controls import actions, fields
from workbench.ui.controls.numbers import typed_number
from workbench.ui.design import state
from workbench.ui.design.inspector import inspector
from workbench.ui.design.states_editor import states_editor, typed_states
from workbench.ui.design.table_editor import table_editor
from workbench.ui.design.utility_editor import utility_editor
from workbench.ui.graph_view import GraphEvent, graph_view

_KINDS = "Named states", "Measurement", "Latent", "Decision", "Utility"
_CRISP, _FUZZY, _LATENT, _DECISION, _UTILITY = _KINDS
_DRAWN_WHOLE = 60
_ADDED, _REFUSAL = "design:added", "design:refusal"
_EDITORS: dict[str, dict[str, Callable[[Network, Node], None]]] = {
    CHANCE: {"Table": table_editor, "States": states_editor},
    DECISION: {"Options": states_editor},
    UTILITY: {"Values": utility_editor},
}
_STARTS = {
    "Start from the ontology": state.ONTOLOGY_TAB,
    "Start from a table": state.TABLE_TAB,
    "Open a network file": state.FILES_TAB,
}


def canvas(net: Network) -> None:
    _toolbar(net)
    if not net.diagram:
        st.info("There is no network yet. Add a node, or start from what you have.")
        with st.container(horizontal=True):
            for label, start in _STARTS.items():
                st.button(label, on_click=state.open_tab, args=(start,))
        return
    left, right = widgets.picture_and_panel()
    with right, st.container(border=True):
        inspector(net)
    with left:
        _graph(net)
        if isinstance(name := state.selection(), str):
            kind = net.diagram[name].kind
            editors = _EDITORS[kind]
            title, tab = widgets.open_tab(list(editors), "design:part" + kind * (kind != CHANCE))
            with tab, widgets.problems_shown():
                editors[title](net, net.diagram[name])


def _toolbar(net: Network) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        key = f"design:new {st.session_state.get(_ADDED, 0)}"  # A success closes and empties it.
        with st.popover("New node", icon=":material/add:", key=key):
            _new_node(key)
        if not net.diagram:
            return
        fields.choice(
            "Find a node",
            {name: node.title for name, node in net.diagram.items()},
            state.selection(),
            state.select,
            "design:find",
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
        if any(node.position for node in net.diagram.values()):
            st.button(
                "Arrange",
                icon=":material/account_tree:",
                help="Forget where the nodes were put, and lay them out anew.",
                on_click=state.change,
                args=(lambda now: editing.move_nodes(now, dict.fromkeys(now.diagram)),),
            )


def _graph(net: Network) -> None:
    chosen, only = state.selection(), None
    if st.session_state.get("design:near"):
        centre = chosen or net.target or next(iter(net.order or net.diagram))
        only = neighbourhood(net, [centre] if isinstance(centre, str) else centre)
    drawing = draw_network(net, selected=chosen, only=only)
    movable = len(drawing.nodes) == len(net.diagram)  # A neighbourhood is laid out by itself.
    graph_view(
        drawing, "design:graph", on_event=_on_event, linkable=True, movable=movable, height=500
    )
    st.caption(
        "Click a node or an arc to edit it. Drag a cause onto its effect to link them"
        f"{', or a node to an empty spot to move it' if movable else ''}. "
        "Round corners mark fuzzy nodes, a dashed border latent ones, a heavy frame decisions, "
        "and pointed ends utilities."
    )


def _moved(net: Network, event: GraphEvent) -> editing.Edit:
    """Move one node, and fix any that had no position where they were drawn."""
    loose = {name for name, node in net.diagram.items() if not node.position}
    places = {name: (x, y) for name, x, y in event.places if name in {*loose, event.node}}
    return replace(editing.move_nodes(net, places), action=f"Moved {net.diagram[event.node].title}")


def _on_event(event: GraphEvent) -> None:
    if event.kind == "link":
        state.change(lambda net: editing.add_arc(net, event.node, event.other))
    elif event.kind == "move":
        state.change(lambda net: _moved(net, event))
    else:
        state.select((event.node, event.other) if event.kind == "edge" else event.node or None)


def _new_node(key: str) -> None:
    kind = st.segmented_control(
        "Kind",
        _KINDS,
        default=_CRISP,
        required=True,
        key=f"{key}:kind",
        help="A measurement is a number with fuzzy states. A latent node is never observed. "
        "A decision is yours to take, and a utility says what each outcome is worth.",
    )
    with st.form(f"{key}:form", border=False):
        st.text_input("Name", key=f"{key}:name")
        if kind == _FUZZY:
            with st.container(horizontal=True):
                st.text_input("Clearly low at", "0", key=f"{key}:low")
                st.text_input("Clearly high at", "100", key=f"{key}:high")
        elif kind != _UTILITY:
            what = "Options" if kind == _DECISION else "States"
            st.text_area(f"{what}, on lines or with commas", "yes\nno", key=f"{key}:states")
        st.form_submit_button(
            "Add", type="primary", key=actions.once("add node"), on_click=_add, args=(key, kind)
        )
    if refusal := st.session_state.pop(_REFUSAL, None):
        widgets.show_error(refusal)


def _add(key: str, kind: str) -> None:
    try:
        node = _typed_node(kind, lambda name: st.session_state[f"{key}:{name}"])
        state.save(editing.add_node(state.network(), node))
    except WorkbenchError as error:
        st.session_state[_REFUSAL] = error
        return
    state.select(node.name)
    st.session_state[_ADDED] = st.session_state.get(_ADDED, 0) + 1


def _typed_node(kind: str, typed: Callable[[str], str]) -> Node:
    name = typed("name").strip()
    if kind == _UTILITY:
        return Node(name, (), kind=UTILITY)
    if kind == _DECISION:
        return Node(name, typed_states(typed("states")), kind=DECISION)
    if kind != _FUZZY:
        return Node(name, typed_states(typed("states")), latent=kind == _LATENT)
    low, high = typed_number(typed("low")), typed_number(typed("high"))
    if low >= high:
        raise WorkbenchError("The clearly low value must lie below the clearly high one.")
    middle = (low + high) / 2
    partition = from_ramps([(low, middle), (middle, high)], ["low", "medium", "high"])
    return Node(name, tuple(partition), memberships=tuple(partition.values()))
