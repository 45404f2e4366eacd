"""The selected node's states: a list of names, or fuzzy states over a measurement."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from workbench.bayes import editing
from workbench.bayes.columns.observations import measurements
from workbench.bayes.model.network import Network, Node
from workbench.bayes.structure.suggestion import suggest_states
from workbench.fuzzy.membership import Membership
from workbench.project.learning import project_cases
from workbench.ui import session
from workbench.ui.design import state
from workbench.ui.partition_editor import partition_editor


def states_editor(net: Network, node: Node) -> None:
    if st.toggle("A measurement with fuzzy states", node.fuzzy, key=state.key(f"is:{node.name}")):
        _fuzzy(net, node)
    else:
        _crisp(node)


def _crisp(node: Node) -> None:
    st.caption("Type over a name to change it, add a row at the end, or tick a row and delete it.")
    edited = st.data_editor(
        pd.DataFrame({"state": node.states, "was": node.states}),
        column_config={"state": st.column_config.TextColumn("State"), "was": None},
        num_rows="dynamic",
        hide_index=True,
        key=state.key(f"states:{node.name}"),
        width=420,
    ).dropna(subset="state")
    states = tuple(edited["state"])
    was = [None if pd.isna(old) else old for old in edited["was"]]
    _save_button(node, states, (), was)


def _fuzzy(net: Network, node: Node) -> None:
    cases = project_cases(session.project(), net)
    known = session.cached(measurements)(net, cases.table, cases.fixes) if cases else {}
    values = known.get(node.name, np.empty(0))
    values = values[np.isfinite(values)]
    current = dict(zip(node.states, node.memberships, strict=True)) if node.fuzzy else None
    partition = partition_editor(
        state.key(f"partition:{node.name}"), current, values, quantity=node.unit or node.title
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if partition:
            same = node.fuzzy and len(partition) == len(node.states)
            _save_button(
                node, tuple(partition), tuple(partition.values()), node.states if same else None
            )
        if cases and len(values) and net.target not in (None, node.name):
            state.button(
                "Cut by the target",
                lambda n: suggest_states(n, cases.table, node.name, fixes=cases.fixes),
                help="Place the states where the cases best separate the target. Cross-validation "
                "cuts them again in each fold.",
            )
        if node.fuzzy:
            _range(node)


def _save_button(
    node: Node,
    states: tuple[str, ...],
    memberships: tuple[Membership, ...],
    was: Sequence[str | None] | None,
) -> None:
    state.button(
        "Save states",
        lambda net: editing.set_states(net, node.name, states, memberships, was=was),
        type="primary",
        disabled=(states, memberships) == (node.states, node.memberships),
    )


def _range(node: Node) -> None:
    """Values outside it are pointed out before learning."""
    names = [f"{end}:{node.name}" for end in ("lowest", "highest")]

    def save() -> None:
        ends = tuple(map(state.value, names))
        if ends.count(None) != 1:
            state.change(
                lambda n: editing.change_node(n, node.name, range=None if None in ends else ends)
            )

    labels = "Lowest possible value", "Highest possible value"
    for label, name, end in zip(labels, names, node.valid_range or (None, None), strict=True):
        st.number_input(
            label, value=end, format="%g", key=state.key(name), on_change=save, width=190
        )
