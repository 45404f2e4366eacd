"""The network being designed, what is selected in it, and the one way in which it is changed."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.bayes import editing
from workbench.bayes.editing import Edit
from workbench.bayes.model.network import Network, Node, member
from workbench.core.errors import WorkbenchError
from workbench.ui import session, widgets

GRAPH_TAB, ONTOLOGY_TAB, TABLE_TAB, FILES_TAB = (
    "Graph",
    "From the ontology",
    "From a table",
    "Files",
)
Selection = str | tuple[str, str] | None

_RENAMINGS = "design:renamings"


def network() -> Network:
    saved = session.project().network
    return Network(name=session.project().name) if saved is None else saved


def key(node: Node, name: str) -> str:
    """The key of one of a node's fields. It outlasts a renaming, so that typing can go on."""
    return f"design:node {list(network().diagram).index(node.name)}:{name}"


def renamed(old: str, new: str) -> None:
    st.session_state.setdefault(_RENAMINGS, []).append({old: new, new: old})


def _now_called(name: str) -> str:
    """A name, followed through renamings and their undoing until it is a node's."""
    nodes, renamings = network().diagram, st.session_state.get(_RENAMINGS, [])
    for renaming in [*renamings, *reversed(renamings)]:
        name = name if name in nodes else renaming.get(name, name)
    return name


def latest(node: Node) -> Node:
    """For a callback: the node as it is now, since other edits may have followed its drawing."""
    return member(network(), _now_called(node.name))


def selection() -> Selection:
    """The selected node or arc, if it is still there."""
    chosen, net = st.session_state.get("design:selection"), network()
    chosen = _now_called(chosen) if isinstance(chosen, str) else chosen
    return chosen if chosen in net.diagram or chosen in net.diagram_arcs else None


def select(chosen: Selection) -> None:
    st.session_state["design:selection"] = chosen


def open_tab(title: str) -> None:
    st.session_state["design:next tab"] = title


def tab_in_view(titles: list[str]) -> tuple[str, DeltaGenerator]:
    if following := st.session_state.pop("design:next tab", None):
        st.session_state["design:tab"] = following
    return widgets.open_tab(titles, "design:tab")


def save(edit: Edit, **parts: Any) -> None:
    """Make an edit of :func:`network` one step, with any other ``parts`` that follow from it."""
    session.edit(edit.action, network=edit, **parts)
    if edit.reset or edit.adjusted:
        session.notify(edit.summary)


def change(make: Callable[[Network], Edit]) -> None:
    """The same for an edit that has no control beside which a refusal could stand."""
    try:
        save(make(network()))
    except WorkbenchError as error:
        session.notify(error.cause)


def change_node(node: Node, **details: Any) -> None:
    save(editing.change_node(network(), latest(node).name, **details))


def button(label: str, make: Callable[[Network], Edit], **looks: Any) -> None:
    widgets.action(label, lambda: save(make(network())), **looks)
