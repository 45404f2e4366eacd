"""What several panels need before they can start."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from workbench.bayes.model.network import Network
from workbench.bridge.binding.building import bind_by_name
from workbench.bridge.binding.cases import case_table
from workbench.ontology.store import Ontology
from workbench.project.learning import misfit
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.text import md

_VIEW = "probabilities_page"


def offer_example() -> None:
    widgets.offer_example("cancer", "Open the metastatic cancer example")


def needed_ontology() -> Ontology:
    if (onto := session.project().ontology) is None:
        offer_example()
        widgets.no_ontology_yet()
    return onto


def needed_network() -> Network:
    if not (network := session.project().network):
        offer_example()
        message = "This project has no network yet. Design one, or make one from the taxonomy."
        widgets.nothing_yet(message, "design", "Design a network")
    return network


def needed_cases() -> tuple[Ontology, Network, list[str]]:
    """The ontology, a network that is bound to it, and the names of its cases."""
    onto, network = needed_ontology(), needed_network()
    if unbound := misfit(session.project()):
        st.warning(md(unbound), icon=":material/warning:")
    cases = session.cached(case_table)(onto, network)
    if cases.empty:
        bound = session.cached(bind_by_name)(onto, network)
        if bound != network:
            bind = partial(session.edit, "Bind nodes by name", network=bound)
            widgets.action("Bind the nodes by their names", bind, type="primary")
        message = (
            "No individual of the ontology is a case of this network: its nodes must stand for "
            "classes or properties that the individuals have."
        )
        widgets.nothing_yet(message, "design", "Add nodes from the ontology")
    return onto, network, cases.index.tolist()


def reading_options() -> dict[str, bool]:
    """The options of the reasoning tasks that the user has switched on."""
    blind, save, key = view("blind", True)
    meaning = (
        "Leave out what the ontology says about the very thing that you ask, and what follows only "
        "from that."
    )
    fields.toggle("Second opinion", blind, save, key, help=meaning)
    return {"blind": True} if blind else {}


def keywords(options: dict[str, bool]) -> str:
    return "".join(f", {option}=True" for option in options)


def choose_node(network: Network, key: str) -> str:
    """A node, the target at first."""
    return remembered("Question", widgets.node_titles(network), f"{key} node", network.target)


def view(name: str, default: Any) -> tuple[Any, fields.Save, str]:
    """The value, ``save`` and key of a field that the project remembers. It makes no step."""
    value = session.project().get(_VIEW, {}).get(name, default)
    return value, lambda new: session.remember(_VIEW, {name: new}), f"{_VIEW}:{name}"


def remembered(label: str, titles: Mapping[Any, str], name: str, usual: object = ...) -> Any:
    """Such a choice. While the remembered one is not on offer, it is the usual one or the first."""
    chosen, save, key = view(name, usual)
    chosen = next(value for value in (chosen, usual, *titles) if value in titles)
    fields.choice(label, titles, chosen, save, key)
    return chosen


def use_network(network: Network, note: str, **other_parts: object) -> None:
    """Make this the project's network."""
    session.edit(note, network=network, **other_parts)
    session.notify(f"The project's network is now {network.summary}.")
