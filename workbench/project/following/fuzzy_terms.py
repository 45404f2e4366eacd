"""Bound nodes follow the ontology: its fuzzy terms are their states."""

from dataclasses import replace
from typing import TYPE_CHECKING

from workbench.bayes.editing import change_node, set_states
from workbench.bayes.model.network import Network, Node
from workbench.core.errors import WorkbenchError, listing
from workbench.fuzzy.membership import Membership
from workbench.ontology.store import Ontology
from workbench.project.following.renaming import Renaming, carry_over
from workbench.project.following.step import Draft

if TYPE_CHECKING:
    from workbench.bridge.binding.features.base import Feature

Terms = dict[str, tuple[str, Membership]]
"""The name and curve of each of a property's states, by its IRI or, without one, its name."""

State = tuple[str, Membership, str | None]
"""A state's name, its curve and its former name."""


def follow(draft: Draft) -> None:
    """A network that comes in the same step as the ontology is taken as it is."""
    if "ontology" not in draft.given or "network" in draft.given:
        return
    old, new, network = draft.before("ontology"), draft.after("ontology"), draft.before("network")
    if new is None or not network:
        return
    for node in network.nodes.values():
        if node.fuzzy and node.binding and (measured := _feature(node).measured):
            before, after = (_terms(onto, measured) for onto in (old, new))
            if after and after != before:
                _take_terms(draft, node, before, after)
    lost = lost_nodes(new, network)
    if lost and (old is None or lost != lost_nodes(old, network)):
        draft.remarks.append(lost_sentence(new, network))


def lost_nodes(onto: Ontology, network: Network) -> list[str]:
    """The nodes that stand for something which the ontology does not have."""
    return [n.name for n in network.nodes.values() if n.binding and not _feature(n).applies(onto)]


def lost_sentence(onto: Ontology, network: Network) -> str:
    if not (titles := [network.nodes[name].title for name in lost_nodes(onto, network)]):
        return ""
    some = "this node stands" if len(titles) == 1 else "these nodes stand"
    return (
        f"{onto.name} does not have what {some} for, so it gives no cases of {listing(titles)}. "
        "Open the ontology that the network was made for, or bind the nodes anew in Design."
    )


def _feature(node: Node) -> "Feature":
    from workbench.bridge.binding.features import feature_of

    return feature_of(node)


def _terms(onto: Ontology | None, iri: str) -> Terms:
    from workbench.bridge.binding.fuzzy_states import datatype_states

    states = [] if onto is None or onto.id(iri) < 0 else datatype_states(onto, iri)
    return {curve.iri or name: (name, curve) for name, curve in states}


def _take_terms(draft: Draft, node: Node, before: Terms, after: Terms) -> None:
    states = _states(node, before, after)
    names, curves, was = (tuple(each) for each in zip(*states, strict=True))
    if (names, curves) == (node.states, node.memberships):
        if set(curves) != {curve for _, curve in after.values()}:
            draft.remarks.append(f"{node.title} keeps its own states, unlike the ontology's.")
        return
    network = draft.after("network")
    try:
        binding = node.binding and replace(node.binding, values=())  # Curves name their terms.
        unlisted = change_node(network, node.name, binding=binding).network
        edit = set_states(unlisted, node.name, names, curves, was=was)
    except WorkbenchError as error:
        draft.remarks.append(f"{node.title} could not take the ontology's states. {error}")
        return
    draft.parts["network"] = edit.network
    renamed = {old: name for name, _, old in states if old and old != name}
    carry_over(draft, network, Renaming(node, edit.network.nodes[node.name], renamed))
    told = replace(edit, action=f"{node.title} now has the ontology's states").summary
    draft.remarks.append(told + " Learn again." * bool(edit.reset or edit.adjusted))


def _states(node: Node, before: Terms, after: Terms) -> list[State]:
    """A name or a curve that the user gave the node stays. What was the ontology's follows it."""
    by_curve = {curve: key for key, (_, curve) in before.items()}
    followed: dict[str, State] = {}
    own: list[State] = []
    for state, curve in zip(node.states, node.memberships, strict=True):
        key = by_curve.get(curve) or (None if curve.iri in before else curve.iri)
        if key in after:
            name, shape = after[key]
            renamed = key in before and before[key][0] == state
            own.append(followed.setdefault(key, (name if renamed else state, shape, state)))
        else:
            own.append((state, curve, state))
    if set(node.memberships) != by_curve.keys():
        return own
    # The node had all the terms, so it also gains and loses states with them.
    if not followed.keys() ^ after.keys() and len(followed) == len(own):
        return own
    return [followed.get(key, (name, curve, None)) for key, (name, curve) in after.items()]
