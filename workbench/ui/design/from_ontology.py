"""Picking the classes, properties and roles of the ontology that are probabilistic."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from workbench.bayes import editing
from workbench.bayes.model.network import Network, Node, draw_network
from workbench.bridge.binding.building import bind_states, bound_node
from workbench.bridge.binding.candidates import candidate_nodes
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.binding.roles import linking_roles, role_arcs
from workbench.bridge.binding.unstated import decided, with_reading
from workbench.core.errors import WorkbenchError
from workbench.core.words import counted
from workbench.ontology.entities import entities
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets
from workbench.ui.design import state
from workbench.ui.design.unstated import unstated_choice
from workbench.ui.graph_view import graph_view
from workbench.ui.text import md

_MOST_LISTED = 5000


def from_ontology(net: Network) -> None:
    if (onto := session.project().ontology) is None:
        widgets.no_ontology_yet()
    candidates = session.cached(candidate_nodes)(onto, net.population)
    taken = {with_reading(node, None).binding for node in net.nodes.values()}
    offered = {
        name: node
        for name, node in candidates.nodes.items()
        if with_reading(node, None).binding not in taken
    }
    kind = md(label(onto, candidates.population)) if candidates.population else "the cases"
    remedy = "Choose another class of cases above to see other candidates."
    if offered:
        st.caption(f"What the ontology can say about **{kind}**. {remedy}")
    else:
        st.info(f"The ontology has nothing more to say about **{kind}**. {remedy}")
    choices, preview = st.columns([2, 3])
    with choices:
        picked = st.multiselect(
            "Classes and properties that are probabilistic",
            offered,
            format_func=lambda name: offered[name].title,
            key=state.key(f"picked:{candidates.population}"),
            placeholder="Choose from the list below",
            wrap=True,
        )
        nodes = dict(net.nodes)
        for node in [*(offered[name] for name in picked), *_by_path(onto)]:
            node = distinguished(onto, node, nodes)
            nodes[node.name] = node
        new = [node for name, node in nodes.items() if name not in net.nodes]
        target, arcs = _arcs(onto, net, nodes)
        edit = editing.extend(net, new, arcs)
        grown = edit.network.replace(target=target, population=candidates.population)
        state.button(
            "Add to the network",
            lambda _: editing.Edit(decided(onto, grown), edit.action),
            type="primary",
            disabled=not new and grown.arcs == net.arcs,
        )
    with preview:
        if grown.nodes:
            graph_view(draw_network(grown), "design:preview", height=380)
            st.caption("A preview. Nothing changes until you add it.")
    table = candidates.table[candidates.table["node"].isin(offered)].drop(columns="node")
    headers = ["Candidate", "Kind", "States", "States come from", "Cases with a value", "Path"]
    if offered:
        st.dataframe(table.set_axis(headers, axis=1), hide_index=True)
    if not candidates.complete:
        st.caption("These are the first candidates. Reach any other through a property path.")


def _arcs(
    onto: Ontology, net: Network, nodes: Mapping[str, Node]
) -> tuple[str | None, list[tuple[str, str]]]:
    """The target, and the arcs from the marked roles and from the target."""
    target = net.target or widgets.choose(
        "The question is about",
        {name: node.title for name, node in nodes.items()},
        None,
        key=state.key("question"),
        placeholder="Choose the target",
    )
    found = session.cached(linking_roles)(onto, list(nodes.values()))
    names = {role: f"{title} ({counted(count, 'arc')})" for role, title, count in found.to_numpy()}
    roles = names and st.multiselect(
        "Roles that are probabilistic",
        names,
        format_func=names.__getitem__,
        key=state.key("roles"),
        help="Each role adds arcs from what it starts at to what it leads to.",
    )
    arcs = role_arcs(onto, nodes.values(), roles)
    if target and st.checkbox("Link the target to each new node that has no arc", True):
        settled = {target, *net.nodes, *(end for arc in arcs for end in arc)}
        arcs += [(target, name) for name in nodes if name not in settled]
    return target, arcs


def _by_path(onto: Ontology) -> list[Node]:
    with st.expander("Through a property path", key="design:by path", on_change="rerun") as panel:
        if not (panel.open or st.session_state.get(state.key("end"))):
            return []
        steps, ends = _labels(onto, "object_properties"), _bindable(onto)
        path = st.multiselect(
            "From a case, follow in turn",
            steps,
            format_func=steps.__getitem__,
            key=state.key("path"),
        )
        end = widgets.choose("Then read", ends, None, key=state.key("end"))
        with widgets.problems_shown():
            return [bound_node(onto, end, path=path)] if end else []
    return []


def binding_choice(onto: Ontology, node: Node) -> None:
    """What an existing node stands for, which can be set or cleared."""
    names, bound = _bindable(onto), node.binding
    if bound:
        names = {**names, bound.entity: feature_of(node).title(onto)}

    def save() -> None:
        iri = state.value(f"binding:{node.name}")

        def make(net: Network) -> editing.Edit:
            binding = iri and bind_states(onto, replace(node, binding=None), iri).binding
            if iri and not binding:
                raise WorkbenchError(
                    f"The states of {node.title} do not fit {names[iri]}. Name them after its "
                    "values or subclasses, or add it as a new node from the ontology."
                )
            edit = editing.change_node(net, node.name, binding=binding)
            return replace(edit, network=decided(onto, edit.network))

        state.change(make)

    titles = dict([(None, "Not bound"), *names.items()])
    key = state.key(f"binding:{node.name}")
    widgets.choose("In the ontology", titles, bound and bound.entity, key=key, on_change=save)
    if bound and bound.can_be_absent:
        unstated_choice(onto, node)


def _bindable(onto: Ontology) -> dict[str, str]:
    return _labels(onto, "data_properties", "object_properties", "classes")


@session.cached
def _labels(onto: Ontology, *kinds: str) -> dict[str, str]:
    iris = [iri for kind in kinds for iri in onto.terms[getattr(entities(onto), kind)]]
    return {iri: label(onto, iri) for iri in iris[:_MOST_LISTED]}
