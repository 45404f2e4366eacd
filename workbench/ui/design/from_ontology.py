"""Picking the classes, properties and roles of the ontology that are probabilistic."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from workbench.bayes import editing
from workbench.bayes.model.network import Network, Node, draw_network
from workbench.bridge.binding.building import bind_states, bound_node
from workbench.bridge.binding.candidates import Candidates, candidate_nodes
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.naming import distinguished
from workbench.bridge.binding.roles import role_arcs
from workbench.bridge.binding.unstated import decided, with_reading
from workbench.core.errors import WorkbenchError
from workbench.ontology.entities import entities
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.design import state
from workbench.ui.design.formulas import Formulas
from workbench.ui.design.from_individuals import from_individuals, offered_roles
from workbench.ui.design.unstated import unstated_choice
from workbench.ui.graph_view import graph_view
from workbench.ui.text import md

_MOST_LISTED = 5000
_DRAFTS = "design:candidates:"
_PICKED, _PATH, _END, _TARGET, _ROLES, _LINKED = (
    _DRAFTS + name for name in ("picked", "path", "end", "target", "roles", "linked")
)
_HEADERS = {
    "label": "Candidate",
    "tells": "",
    "kind": "Kind",
    "states": "States",
    "origin": "States come from",
    "known": "Cases with a value",
    "path": "Path",
}


def from_ontology(net: Network) -> None:
    if (onto := session.project().ontology) is None:
        widgets.no_ontology_yet()
    candidates, offered = session.cached(candidate_nodes)(onto, net.population), _offered(onto, net)
    kind = md(label(onto, candidates.population)) if candidates.population else "the cases"
    said = "What the ontology can say" if offered else "The ontology has nothing more to say"
    # The button comes before the choices, which grow as they are made.
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.action("Add to the network", partial(_add, onto), type="primary")
        st.caption(f"{said} about **{kind}**. Choose another class of cases above to see others.")
    choices, preview = st.columns([2, 3])
    best_first = _ranked(onto, net).nodes
    with choices:
        fields.choices(
            "Classes and properties that are probabilistic",
            {name: offered[name].title for name in (*best_first, *offered) if name in offered},
            *fields.draft(_PICKED, []),
            placeholder="Choose from the list below",
            wrap=True,
        )
        title, formulas = "Count, measure or describe what a case has", _formulas(onto, net)
        widgets.folded(title, formulas.draw, key="design:by formula")
        _path_choice(onto)
        with widgets.problems_shown():
            _arc_choices(onto, net, _nodes(onto, net))
    with preview, suppress(WorkbenchError):
        if (grown := _grown(onto, net).network).nodes:
            graph_view(draw_network(grown), "design:preview", height=380)
            st.caption("A preview. Nothing changes until you add it.")
    widgets.folded(
        "Or let the cases choose the nodes and arcs",
        from_individuals,
        onto,
        key="design:individuals",
    )
    if offered:
        table = _ranked(onto, net).table
        _candidates_table(table[table["node"].isin(offered)])
    if not candidates.complete:
        st.caption("These are the first candidates. Reach any other through a property path.")


def _candidates_table(table: pd.DataFrame) -> None:
    tells = widgets.bar_column(
        "Tells of the target", help="The share of its uncertainty that this removes by itself."
    )
    order = [column for column in _HEADERS if column in table]
    looks = {
        **_HEADERS,
        "label": st.column_config.TextColumn("Candidate", width=300),
        "tells": tells,
    }
    st.dataframe(table[order], hide_index=True, column_config=looks)


def _formulas(onto: Ontology, net: Network) -> Formulas:
    population = session.cached(candidate_nodes)(onto, net.population).population
    return Formulas(onto, population, f"{_DRAFTS}formula:")


def _ranked(onto: Ontology, net: Network) -> Candidates:
    """The candidates that tell most about the target first, once there is a target."""
    candidates = session.cached(candidate_nodes)(onto, net.population)
    with suppress(WorkbenchError):
        goal = _nodes(onto, net).get(net.target or fields.drafted(_TARGET))
        if goal and goal.binding:
            bare = replace(goal, parents=(), cpt=np.empty(0), position=None)
            return session.cached(candidate_nodes)(onto, candidates.population, target=bare)
    return candidates


def _offered(onto: Ontology, net: Network) -> dict[str, Node]:
    candidates = session.cached(candidate_nodes)(onto, net.population)
    taken = {with_reading(node, None).binding for node in net.nodes.values()}
    return {
        name: node
        for name, node in candidates.nodes.items()
        if with_reading(node, None).binding not in taken
    }


def _nodes(onto: Ontology, net: Network) -> dict[str, Node]:
    """The network's nodes and the chosen ones."""
    offered, nodes = _offered(onto, net), dict(net.nodes)
    chosen = [offered[name] for name in fields.drafted(_PICKED, []) if name in offered]
    if (end := fields.drafted(_END)) and end in _bindable(onto):
        chosen.append(bound_node(onto, end, path=fields.drafted(_PATH, [])))
    taken = {with_reading(node, None).binding for node in (*nodes.values(), *chosen)}
    chosen += [
        n for n in _formulas(onto, net).nodes() if with_reading(n, None).binding not in taken
    ]
    for node in chosen:
        node = distinguished(onto, node, nodes)
        nodes[node.name] = node
    return nodes


def _grown(onto: Ontology, net: Network) -> editing.Edit:
    """With the chosen nodes, and the arcs from the marked roles and from the target."""
    nodes, asked = _nodes(onto, net), fields.drafted(_TARGET)
    target = net.target or (asked if asked in nodes else None)
    roles = [role for role in fields.drafted(_ROLES, []) if role in offered_roles(onto, nodes)]
    arcs = role_arcs(onto, nodes.values(), roles)
    if target and fields.drafted(_LINKED, True):
        settled = {target, *net.nodes, *(end for arc in arcs for end in arc)}
        arcs += [(target, name) for name in nodes if name not in settled]
    edit = editing.extend(
        net, [node for name, node in nodes.items() if name not in net.nodes], arcs
    )
    population = session.cached(candidate_nodes)(onto, net.population).population
    return replace(edit, network=edit.network.replace(target=target, population=population))


def _add(onto: Ontology) -> None:
    edit = _grown(onto, net := state.network())
    if (len(edit.network), edit.network.arcs) == (len(net), net.arcs):
        raise WorkbenchError("Choose something to add first.")
    state.save(replace(edit, network=decided(onto, edit.network)))
    fields.forget(_DRAFTS)
    state.open_tab(state.GRAPH_TAB)


def _arc_choices(onto: Ontology, net: Network, nodes: Mapping[str, Node]) -> None:
    if not net.target:
        titles = {name: node.title for name, node in nodes.items()}
        hint = "Choose the target"
        fields.choice(
            "The question is about", titles, *fields.draft(_TARGET, None), placeholder=hint
        )
    fields.checkbox(
        "Link the target to each new node that has no arc", *fields.draft(_LINKED, True)
    )
    if roles := offered_roles(onto, nodes):
        meaning = "Each role adds arcs from what it starts at to what it leads to."
        fields.choices(
            "Roles that are probabilistic", roles, *fields.draft(_ROLES, []), help=meaning
        )


def _path_choice(onto: Ontology) -> None:
    def choices() -> None:
        steps = _labels(onto, "object_properties")
        fields.choices("From a case, follow in turn", steps, *fields.draft(_PATH, []))
        fields.choice("Then read", {None: "Nothing"} | _bindable(onto), *fields.draft(_END, None))

    widgets.folded("Through a property path", choices, key="design:by path")


def binding_choice(onto: Ontology, node: Node) -> None:
    """What an existing node stands for, which can be set or cleared."""
    names, bound = _bindable(onto), node.binding
    if bound:
        names = {**names, bound.entity: feature_of(node).title(onto)}

    def save(iri: str | None) -> None:
        now = state.latest(node)
        binding = bind_states(onto, replace(now, binding=None), iri).binding if iri else None
        if iri and not binding:
            raise WorkbenchError(
                f"The states of {now.title} do not fit {names[iri]}. Name them after its "
                "values or subclasses, or add it as a new node from the ontology."
            )
        edit = editing.change_node(state.network(), now.name, binding=binding)
        state.save(replace(edit, network=decided(onto, edit.network)))

    titles = dict([(None, "Not bound"), *names.items()])
    fields.choice("In the ontology", titles, bound and bound.entity, save, state.key(node, "bound"))
    if bound and bound.can_be_absent:
        unstated_choice(onto, node)


def _bindable(onto: Ontology) -> dict[str, str]:
    return _labels(onto, "data_properties", "object_properties", "classes")


@session.cached
def _labels(onto: Ontology, *kinds: str) -> dict[str, str]:
    iris = [iri for kind in kinds for iri in onto.terms[getattr(entities(onto), kind)]]
    return {iri: label(onto, iri) for iri in iris[:_MOST_LISTED]}
