"""A whole network that the ontology's individuals suggest, with its roles as a prior."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from workbench.bayes.editing import Edit
from workbench.bayes.model.network import Node
from workbench.bayes.model.origin import Recipe
from workbench.bayes.structure.suggestion import Suggestion
from workbench.bridge.binding.candidates import candidate_nodes
from workbench.bridge.binding.formula_nodes import is_formula
from workbench.bridge.binding.roles import linking_roles
from workbench.bridge.binding.suggested import restating, review_ontology
from workbench.core.errors import listing
from workbench.core.words import counted
from workbench.ontology.store import Ontology
from workbench.ui import session
from workbench.ui.controls import fields
from workbench.ui.controls.starting import Start
from workbench.ui.design import state

_TARGET, _ROLES = "design:individuals:target", "design:individuals:roles"


def offered_roles(onto: Ontology, nodes: Mapping[str, Node]) -> dict[str, str]:
    """The roles that link some of these nodes, each with its title."""
    found = session.cached(linking_roles)(onto, list(nodes.values()))
    return {role: f"{title} ({counted(count, 'arc')})" for role, title, count in found.to_numpy()}


def from_individuals(onto: Ontology) -> None:
    net = state.network()
    candidates = session.cached(candidate_nodes)(onto, net.population)
    titles = {name: node.title for name, node in candidates.nodes.items()}
    titles |= {name: n.title for name, n in net.nodes.items() if n.binding and is_formula(name)}
    roles = offered_roles(onto, candidates.nodes)
    target, keep, key = fields.draft(_TARGET, net.target)
    target = target if target in titles else None
    likely = [role for role in fields.drafted(_ROLES, []) if role in roles]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        nothing = "None: only describe the cases"
        fields.choice("Predict", titles, target, keep, key, placeholder=nothing, width=280)
        fields.choices(
            "Roles that make an arc likely",
            roles,
            likely,
            *fields.draft(_ROLES, [])[1:],
            placeholder="None" if roles else "No role links these candidates",
            help="Such an arc needs less evidence, but the cases can overrule it.",
            width=340,
        )
        start = Start("Suggest a network", type="secondary")
    if net.nodes:
        st.caption("It takes the place of the present network, which Undo brings back.")
    suggest = partial(review_ontology, onto, candidates.population, Recipe(target), {}, likely)
    start.run(lambda progress: suggest(progress=progress), _use)
    if state.network() != net:
        st.rerun()


def _use(suggestion: Suggestion) -> None:
    old = state.network()
    net = suggestion.network.replace(name=old.name, objective=old.objective)
    state.save(Edit(net, "Suggested a network from the individuals"))
    session.notify(suggestion.summary)
    if same := [net.nodes[name].title for name in restating(suggestion)]:
        session.notify(
            f"The target can be read off {listing(same)} in nearly every case. Remove what merely "
            "restates it."
        )
    state.open_tab(state.GRAPH_TAB)
