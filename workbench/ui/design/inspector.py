"""The panel beside the graph, about the selected node or arc or else the whole network."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from workbench.bayes import editing
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node
from workbench.bayes.model.node import CHANCE, DECISION, UTILITY, is_uniform
from workbench.core.errors import WorkbenchError
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.design import state
from workbench.ui.design.from_ontology import binding_choice
from workbench.ui.text import md


def inspector(net: Network) -> None:
    match state.selection():
        case str(name):
            _node(net, net.diagram[name])
        case (parent, child):
            _arc(net, parent, child)
        case _:
            _overview(net)


def _overview(net: Network) -> None:
    empty = [node.title for node in net.nodes.values() if node.kind == CHANCE and is_uniform(node)]
    with st.container(horizontal=True):
        st.metric("Nodes", len(net.diagram))
        st.metric("Arcs", len(net.diagram_arcs))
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
    st.subheader(md(f"{net.diagram[parent].title} → {net.diagram[child].title}"), anchor=False)
    actions = {"Reverse arc": editing.reverse_arc, "Remove arc": editing.remove_arc}
    with st.container(horizontal=True):
        for label, edit in actions.items():
            state.button(label, partial(edit, parent=parent, child=child))
    if origin.recipe(net) and (parent, child) in net.arcs:
        fields.checkbox(
            "A cause, not only an association",
            (parent, child) not in origin.associations(net),
            lambda on: state.save(
                editing.mark_causal(state.network(), [(parent, child)], causal=on)
            ),
            f"design:causal:{parent}:{child}",
            help="Cases cannot show which way an arc runs. An intervention follows only causes.",
        )


def _node(net: Network, node: Node) -> None:
    def detail(name: str) -> tuple[Any, fields.Save, str]:
        def save(value: object) -> None:
            state.change_node(node, **{name: value})

        return getattr(node, name), save, state.key(node, name)

    fields.text("Node", node.title, partial(_rename, node), state.key(node, "title"))
    fields.choices(
        "Known when deciding" if node.kind == DECISION else "Depends on",
        {
            n: other.title
            for n, other in net.diagram.items()
            if n != node.name and other.kind != UTILITY
        },
        node.parents,
        partial(_set_parents, node),
        state.key(node, "parents"),
        placeholder="Nothing",
        wrap=True,
    )
    fields.text("Description", *detail("comment"))
    if node.fuzzy or node.kind == UTILITY:
        fields.text("Unit", *detail("unit"))
    if node.kind == CHANCE:
        fields.checkbox("Latent: never observed", *detail("latent"))
    if node.kind == CHANCE and (onto := session.project().ontology) is not None:
        binding_choice(onto, node)
    state.button(
        "Remove node",
        lambda net: editing.remove_node(net, state.latest(node).name),
        icon=":material/delete:",
    )


def _rename(drawn: Node, title: str) -> None:
    """A node that has a label keeps its name, by which programs and files know it."""
    node, net = state.latest(drawn), state.network()
    if not title:
        raise WorkbenchError("A node needs a name.")
    if any(title in (other.name, other.title) for other in net.diagram.values() if other != node):
        raise WorkbenchError(f"Another node is called {title!r}. Choose another name.")
    if node.label:
        state.change_node(node, label=title)
    else:
        state.save(editing.rename_node(net, node.name, title))
        state.renamed(node.name, title)


def _set_parents(drawn: Node, wanted: list[str]) -> None:
    node, edit = state.latest(drawn), editing.Edit(state.network(), "")
    for parent in [
        name for name in (*node.parents, *wanted) if name in {*wanted} ^ {*node.parents}
    ]:
        step = editing.add_arc if parent in wanted else editing.remove_arc
        done = step(edit.network, parent, node.name)
        edit = replace(done, reset=done.reset or edit.reset)
    state.save(edit)
