"""The network being designed, what is selected in it, and the one way in which it is changed."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.bayes.editing import Edit
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError
from workbench.ui import session, widgets

GRAPH_TAB, ONTOLOGY_TAB, TABLE_TAB, FILES_TAB = (
    "Graph",
    "From the ontology",
    "From a table",
    "Files",
)
Selection = str | tuple[str, str] | None


def network() -> Network:
    saved = session.project().network
    return Network(name=session.project().name) if saved is None else saved


def key(name: str) -> str:
    """A key for a widget that mirrors the network, so that it follows undo and other tabs."""
    return f"design:{name}:{session.project().version('network')}"


def value(name: str) -> Any:
    """In a callback, what the widget with ``key(name)`` holds."""
    return st.session_state[key(name)]


def selection() -> Selection:
    """The selected node or arc, if it is still there."""
    chosen, net = st.session_state.get("design:selection"), network()
    return chosen if chosen in net.nodes or chosen in net.arcs else None


def select(chosen: Selection) -> None:
    st.session_state["design:selection"] = chosen


def open_tab(title: str) -> None:
    st.session_state["design:next tab"] = title


def tab_in_view(titles: list[str]) -> tuple[str, DeltaGenerator]:
    if following := st.session_state.pop("design:next tab", None):
        st.session_state["design:tab"] = following
    return widgets.open_tab(titles, "design:tab")


def change(
    make: Callable[[Network], Edit], parts: Callable[[Network], dict[str, Any]] | None = None
) -> bool:
    """Save an edit, with any other ``parts`` that follow from it, or keep its refusal to show."""
    try:
        edit = make(network())
        others = parts(edit.network) if parts else {}
        session.edit(edit.action, network=edit, **others)
    except WorkbenchError as error:
        st.session_state["design:refusal"] = error
        return False
    if edit.reset or edit.adjusted:
        session.notify(edit.summary)
    return True


def button(
    label: str,
    make: Callable[[Network], Edit],
    parts: Callable[[Network], dict[str, Any]] | None = None,
    **looks: Any,
) -> None:
    """A button that makes a change and then shows the graph."""
    if st.button(label, **looks):
        if change(make, parts):
            open_tab(GRAPH_TAB)
        st.rerun()


def show_refusal() -> None:
    """In a container of its own, so that what follows keeps its place and its zoom."""
    with st.container():
        if error := st.session_state.pop("design:refusal", None):
            widgets.show_error(error)
