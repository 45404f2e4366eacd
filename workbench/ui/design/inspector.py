"""The panel beside the graph, about the selected node or arc or else the whole network."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from workbench.bayes import editing
from workbench.bayes.model.network import Network, Node
from workbench.ui import session, widgets
from workbench.ui.design import state
from workbench.ui.design.from_ontology import binding_choice
from workbench.ui.text import md


def inspector(net: Network) -> None:
    match state.selection():
        case str(name):
            _node(net, net.nodes[name])
        case (parent, child):
            _arc(net, parent, child)
        case _:
            _overview(net)


def _overview(net: Network) -> None:
    empty = [node.title for node in net.nodes.values() if editing.is_uniform(node)]
    with st.container(horizontal=True):
        st.metric("Nodes", len(net))
        st.metric("Arcs", len(net.arcs))
    if not empty:
        st.write("Every table is filled in.")
        widgets.link_to("what_if", "Ask what if")
        return
    st.write(
        f"{len(empty)} of {len(net)} tables are still uniform. Learn them from cases, or click a "
        "node and type its probabilities."
    )
    widgets.link_to("learn", "Learn the tables")


def _arc(net: Network, parent: str, child: str) -> None:
    st.subheader(md(f"{net.nodes[parent].title} → {net.nodes[child].title}"), anchor=False)
    actions = {"Reverse arc": editing.reverse_arc, "Remove arc": editing.remove_arc}
    with st.container(horizontal=True):
        for label, edit in actions.items():
            state.button(label, partial(edit, parent=parent, child=child))


def _node(net: Network, node: Node) -> None:
    def field(name: str) -> dict[str, Any]:
        def save() -> None:
            new = {name: state.value(f"{name}:{node.name}")}
            state.change(lambda n: editing.change_node(n, node.name, **new))

        return {"key": state.key(f"{name}:{node.name}"), "on_change": save}

    st.text_input(
        "Node", node.title, key=state.key(f"title:{node.name}"), on_change=_rename, args=(node,)
    )
    others = [name for name in net.nodes if name != node.name]
    st.multiselect(
        "Depends on",
        others,
        node.parents,
        lambda name: net.nodes[name].title,
        key=state.key(f"parents:{node.name}"),
        on_change=_set_parents,
        args=(node,),
        placeholder="Nothing",
        wrap=True,
    )
    st.text_input("Description", node.comment, **field("comment"))
    if node.fuzzy:
        st.text_input("Unit", node.unit, **field("unit"))
    st.checkbox("Latent: never observed", node.latent, **field("latent"))
    if (onto := session.project().ontology) is not None:
        binding_choice(onto, node)
    state.button(
        "Remove node", partial(editing.remove_node, name=node.name), icon=":material/delete:"
    )


def _rename(node: Node) -> None:
    """A node that has a label keeps its name, by which programs and files know it."""
    title = state.value(f"title:{node.name}").strip()
    if node.label:
        state.change(lambda net: editing.change_node(net, node.name, label=title))
    elif state.change(
        lambda net: editing.rename_node(net, node.name, title),
    ):
        state.select(title)


def _set_parents(node: Node) -> None:
    wanted = state.value(f"parents:{node.name}")

    def make(net: Network) -> editing.Edit:
        edit = editing.Edit(net, "")
        for parent in {*wanted} ^ {*node.parents}:
            step = editing.add_arc if parent in wanted else editing.remove_arc
            done = step(edit.network, parent, node.name)
            edit = replace(done, reset=done.reset or edit.reset)
        return edit

    if not state.change(make):
        st.session_state[state.key(f"parents:{node.name}")] = list(node.parents)
