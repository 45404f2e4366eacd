"""What the network is for: the objective, the node that it asks about, and whose cases count."""

from functools import partial
from typing import Any

import streamlit as st

from workbench.bayes.editing import Edit
from workbench.bayes.model.network import Network
from workbench.bridge.binding.population import populations
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.design import state


def purpose(net: Network) -> None:
    onto = session.project().ontology
    with st.container(horizontal=True):
        fields.text(
            "Objective",
            net.objective,
            partial(_save, "objective"),
            "design:objective",
            placeholder="What should the network tell you?",
        )
        if onto is not None:
            found = session.cached(populations)(onto)
            names = {iri: f"{label} ({count:,})" for iri, label, count in found.to_numpy()}
            _choice("Cases are of the class", "population", net.population, names)
        chance = (name for name in net.nodes if name not in net.decisions)
        _choice("Target", "target", net.target, widgets.node_titles(net, chance))


def _choice(label: str, detail: str, current: str | None, names: dict[str, str]) -> None:
    names = {current: current, **names} if current and current not in names else names
    save, key = partial(_save, detail), f"design:{detail}"
    fields.choice(label, names, current, save, key, placeholder="Not chosen", width=220)


def _save(detail: str, value: Any) -> None:
    state.save(Edit(state.network().replace(**{detail: value}), f"Changed the {detail}"))
