"""What the network is for: the objective, the node that it asks about, and whose cases count."""

from typing import Any

import streamlit as st

from workbench.bayes.editing import Edit
from workbench.bayes.model.network import Network
from workbench.bridge.binding.candidates import populations
from workbench.ui import session, widgets
from workbench.ui.design import state


def purpose(net: Network) -> None:
    onto = session.project().ontology
    with st.container(horizontal=True):
        st.text_input(
            "Objective",
            net.objective,
            placeholder="What should the network tell you?",
            **_saving("objective"),
        )
        if onto is not None:
            found = session.cached(populations)(onto)
            names = {iri: f"{label} ({count:,})" for iri, label, count in found.to_numpy()}
            _choice("Cases are of the class", "population", net.population, names)
        _choice("Target", "target", net.target, widgets.node_titles(net))


def _choice(label: str, detail: str, current: str | None, names: dict[str, str]) -> None:
    names = {current: current, **names} if current and current not in names else names
    widgets.choose(label, names, current, placeholder="Not chosen", width=240, **_saving(detail))


def _saving(detail: str) -> dict[str, Any]:
    def save() -> None:
        new = {detail: state.value(detail)}
        state.change(lambda net: Edit(net.replace(**new), f"Changed the {detail}"))

    return {"key": state.key(detail), "on_change": save}
