"""The selected node's probabilities, and how firmly they hold in learning."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from workbench.bayes import editing
from workbench.bayes.model import origin
from workbench.bayes.model.network import Floats, Network, Node
from workbench.bayes.table_editing import noisy_or, normalise, rebalance_typed
from workbench.ui.design import state
from workbench.ui.text import md

_MOST_CELLS = 200_000
_USUAL_STRENGTH = 10.0
_REPLACE, _PRIOR, _FROZEN = _USES = "Replace it", "Use it as a prior", "Keep it frozen"


def table_editor(net: Network, node: Node) -> None:
    if node.cpt.size > _MOST_CELLS:
        st.info(f"This table has {node.cpt.size:,} cells, too many to edit by hand.")
        return
    modes = {"Probabilities": _probabilities, "Weights": _weights}
    if len(node.states) == 2 and node.parents:
        modes["Noisy-OR"] = _noisy_or
    mode = st.segmented_control(
        "Enter as",
        modes,
        default="Probabilities",
        required=True,
        key=state.key(f"as:{node.name}"),
        label_visibility="collapsed",
    )
    modes[mode or "Probabilities"](net, node)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _use_in_learning(node)
    if node.name in origin.learned_nodes(net):
        st.caption("This table was learned from cases.")


def _grid(net: Network, node: Node, name: str, most: float | None, **options: Any) -> Floats:
    """Columns go by number, since a parent and a state may share a name."""
    table = net.cpt_table(node.name)
    columns = {f"p{i}": table.index.get_level_values(i) for i in range(len(node.parents))}
    config = {
        column: st.column_config.TextColumn(f"If {net.nodes[parent].title} is", disabled=True)
        for column, parent in zip(columns, node.parents, strict=True)
    }
    own = {str(i): table.iloc[:, i].to_numpy() for i in range(len(node.states))}
    for column, label in zip(own, node.states, strict=True):
        config[column] = st.column_config.NumberColumn(
            label, min_value=0.0, max_value=most, format="%.3f", required=True
        )
    edited = st.data_editor(
        pd.DataFrame({**columns, **own}),
        column_config=config,
        hide_index=True,
        key=state.key(name),
        **options,
    )
    return edited[list(own)].to_numpy(float)


def _probabilities(net: Network, node: Node) -> None:
    name, lock = f"cpt:{node.name}", f"design:locked:{node.name}:{node.states}"
    memory = f"design:typed:{node.name}:{node.cpt.shape}"

    def save() -> None:
        table = node.cpt.reshape(-1, len(node.states)).copy()
        typed = np.zeros(table.shape, bool)
        for row, cells in state.value(name)["edited_rows"].items():
            for column, number in cells.items():
                table[int(row), int(column)], typed[int(row), int(column)] = number or 0, True
        locked = np.isin(node.states, st.session_state.get(lock, []))
        earlier = st.session_state.get(memory, False)
        if state.change(
            lambda n: editing.set_table(
                n, node.name, rebalance_typed(table, typed, locked, earlier)
            )
        ):
            st.session_state[memory] = typed | earlier

    st.caption("Type a probability, and the rest of its row makes room. What you typed stays put.")
    _grid(net, node, name, 1.0, on_change=save)
    if len(node.states) > 2:
        st.pills("Also lock", node.states, selection_mode="multi", format_func=md, key=lock)


def _weights(net: Network, node: Node) -> None:
    st.caption("Type or paste counts, percentages or odds. Each row is then scaled to sum to 1.")
    weights = _grid(net, node, f"weights:{node.name}", None)
    state.button(
        "Normalise and save",
        lambda n: editing.set_table(n, node.name, normalise(weights)),
        type="primary",
    )


def _noisy_or(net: Network, node: Node) -> None:
    st.caption("For causes that act independently: give the chance that each alone has the effect.")
    with st.container(horizontal=True):
        present = st.selectbox("The effect is", node.states, key=f"design:effect:{node.name}")
        leak = st.number_input(
            "Chance with no cause", 0.0, 1.0, 0.01, key=f"design:leak:{node.name}"
        )
    pairs = [(parent, own) for parent in node.parents for own in net.nodes[parent].states]
    labels = [f"{net.nodes[parent].title} = {own}" for parent, own in pairs]
    chances = st.data_editor(
        pd.DataFrame({"Cause": labels, "Chance": 0.0}),
        column_config={"Chance": st.column_config.NumberColumn(min_value=0.0, max_value=1.0)},
        disabled=["Cause"],
        hide_index=True,
        key=f"design:causes:{node.name}:{pairs}",
    )["Chance"].fillna(0)
    causes: dict[str, dict[str, float]] = {parent: {} for parent in node.parents}
    for (parent, own), chance in zip(pairs, chances, strict=True):
        causes[parent][own] = chance

    def make(net: Network) -> editing.Edit:
        table = noisy_or(net, node.name, causes, leak=leak, present=present)
        return editing.set_table(net, node.name, table)

    state.button("Fill the table", make, type="primary", disabled=not chances.any())


def _use_in_learning(node: Node) -> None:
    def save(**fields: Any) -> None:
        state.change(lambda n: editing.change_node(n, node.name, **fields))

    def save_use() -> None:
        use = state.value(f"use:{node.name}")
        strength = _USUAL_STRENGTH if use == _PRIOR else 0
        save(frozen=use == _FROZEN, prior_strength=strength)

    use = _FROZEN if node.frozen else _PRIOR if node.prior_strength else _REPLACE
    st.radio(
        "When learning from cases",
        _USES,
        _USES.index(use),
        key=state.key(f"use:{node.name}"),
        on_change=save_use,
        horizontal=True,
    )
    if use == _PRIOR:
        st.number_input(
            "Each row counts as this many cases",
            0.0,
            value=node.prior_strength,
            step=5.0,
            width=240,
            format="%g",
            key=state.key(f"strength:{node.name}"),
            on_change=lambda: save(prior_strength=state.value(f"strength:{node.name}")),
        )
