"""The choice of what it means, for one node, that its class or link is not stated."""

from typing import Literal

import streamlit as st

from workbench.bayes.editing import Edit
from workbench.bayes.model.network import Node
from workbench.bridge.binding.features import feature_of
from workbench.bridge.binding.population import case_positions
from workbench.bridge.binding.unstated import reading_of, set_unstated, statements
from workbench.ontology.store import Ontology
from workbench.ui.controls import fields
from workbench.ui.design import state
from workbench.ui.text import md


def unstated_choice(onto: Ontology, node: Node) -> None:
    """Nothing is selected while neither the user nor the cases have settled it."""
    rows = case_positions(onto, state.network())
    reading, said = reading_of(onto, node, rows), statements(onto, node, rows)
    titles = {"no": feature_of(node).nothing, "unknown": "Unknown"}

    def save(choice: Literal["no", "unknown"]) -> None:
        now = state.latest(node)
        net = set_unstated(state.network(), {now.name: choice})
        state.save(Edit(net, f"Chose what silence on {now.title} means"))

    st.radio(
        f"Where {md(node.title)} is not stated, it is",
        titles,
        reading and list(titles).index(reading),
        titles.__getitem__,
        horizontal=True,
        **fields.bound(state.key(node, "unstated"), reading, save),
        help=f"Choose *{titles['no']}* if only what holds was written down, and *Unknown* if the "
        "others were not examined. Learning and every question follow this choice.",
    )
    st.caption(
        f"Holds of {said.yes:,}, ruled out for {said.no:,}, not stated of {said.unstated:,}."
    )
