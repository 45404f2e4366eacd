"""What several panels need before they can start."""

import streamlit as st

from workbench.bayes.model.network import Network
from workbench.bridge.binding.building import bind_by_name
from workbench.bridge.binding.cases import case_table
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets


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
        message = "This project has no network yet. Design one, or use one of the last two tabs."
        widgets.nothing_yet(message, "design", "Design a network")
    return network


def needed_cases() -> tuple[Ontology, Network, list[str]]:
    """The ontology, a network that is bound to it, and the names of its cases."""
    onto, network = needed_ontology(), needed_network()
    cases = session.cached(case_table)(onto, network)
    if cases.empty:
        bound = session.cached(bind_by_name)(onto, network)
        if bound != network and st.button("Bind the nodes by their names", type="primary"):
            session.project().save("Bind nodes by name", network=bound)
            st.rerun()
        message = (
            "No individual of the ontology is a case of this network: its nodes must stand for "
            "classes or properties that the individuals have."
        )
        widgets.nothing_yet(message, "design", "Add nodes from the ontology")
    return onto, network, cases.index.tolist()


def reading_options() -> dict[str, bool]:
    """The options of the reasoning tasks that the user has switched on."""
    blind = st.toggle(
        "Second opinion",
        True,
        key="probabilities:blind",
        help="Leave out what the ontology says about the very thing that you ask, and what "
        "follows only from that.",
    )
    return {"blind": True} if blind else {}


def keywords(options: dict[str, bool]) -> str:
    return "".join(f", {option}=True" for option in options)


def choose_state(network: Network, key: str) -> tuple[str, str]:
    """A node, the target at first, and one of its states."""
    titles = widgets.node_titles(network)
    name = widgets.choose(
        "Question", titles, network.target or next(iter(titles)), key=f"{key}:node"
    )
    return name, st.selectbox("Answer", network.nodes[name].states, key=f"{key}:state:{name}")


def use_network(network: Network, note: str, **other_parts: object) -> None:
    """Make this the project's network."""
    session.project().save(note, network=network, **other_parts)
    session.notify(f"The project's network is now {network.summary}.")
    st.rerun()
