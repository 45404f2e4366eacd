"""The selected node's probabilities, and how firmly they hold in learning."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from workbench.bayes import editing
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, Node
from workbench.bayes.table_editing import noisy_or, normalise, type_into
from workbench.core.errors import WorkbenchError
from workbench.ui.controls import fields
from workbench.ui.controls.grid import Column, Place, Rows, draft_grid, grid
from workbench.ui.controls.numbers import typed_number, typed_probability, typed_weight
from workbench.ui.design import state
from workbench.ui.text import md

_MOST_CELLS = 200_000
_USUAL_STRENGTH, _USUAL_LEAK = 10.0, 0.01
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
        key=state.key(node, "as"),
        label_visibility="collapsed",
    )
    with st.container():
        modes[mode or "Probabilities"](net, node)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _use_in_learning(node)
    if node.name in origin.learned_nodes(net):
        st.caption("This table was learned from cases.")


def _laid_out(net: Network, node: Node, read: Callable[[str], float]) -> tuple[list[Column], Rows]:
    """A column for each parent, and then one for each state."""
    table = net.cpt_table(node.name)
    columns = [Column(f"If {net.nodes[parent].title} is") for parent in node.parents]
    given = [table.index.get_level_values(place) for place in range(len(node.parents))]
    rows = zip(*given, *table.to_numpy().T.tolist(), strict=True)
    return columns + [Column(own, read) for own in node.states], list(map(list, rows))


def _set_table(node: Node, table: Any) -> editing.Edit:
    return editing.set_table(state.network(), state.latest(node).name, table)


def _probabilities(net: Network, node: Node) -> None:
    key = state.key(node, f"table {node.cpt.shape}")
    lock = state.key(node, f"locked {node.states}")

    def save(cells: dict[Place, float]) -> None:
        now = state.latest(node)
        if now.cpt.shape != node.cpt.shape:
            raise WorkbenchError("The table has other rows or columns by now. Type it again.")
        held, left_as = st.session_state.get(f"{key}:typed", (False, None))
        table, held = type_into(
            now.cpt,
            {(row, column - len(node.parents)): p for (row, column), p in cells.items()},
            [own in (st.session_state.get(lock) or ()) for own in node.states],
            held if left_as == now.cpt.round(9).tolist() else False,
        )
        state.save(_set_table(node, table))
        st.session_state[f"{key}:typed"] = held, table.round(9).tolist()

    st.caption(
        "Type 0.3, 30% or 3/10, or paste from a spreadsheet. The rest of the row makes room."
    )
    grid("Probabilities", *_laid_out(net, node, typed_probability), save, key)
    if len(node.states) > 2:
        st.pills("Also lock", node.states, selection_mode="multi", format_func=md, key=lock)


def _weights(net: Network, node: Node) -> None:
    st.caption("Type or paste counts, percentages or odds. Each row is then scaled to sum to 1.")
    columns, rows = _laid_out(net, node, typed_weight)
    sheet = draft_grid("Weights", columns, rows, state.key(node, "weights"))
    state.button(
        "Normalise and save",
        lambda _: _set_table(node, normalise([row[len(node.parents) :] for row in sheet.rows])),
        type="primary",
    )


def _noisy_or(net: Network, node: Node) -> None:
    st.caption("For causes that act independently: give the chance that each alone has the effect.")
    effect, leak = state.key(node, f"effect {node.states}"), state.key(node, "leak")
    with st.container(horizontal=True):
        fields.choice("The effect is", node.states, *fields.draft(effect, node.states[0]))
        fields.number("Chance with no cause", *fields.draft(leak, _USUAL_LEAK), typed_probability)
    pairs = [(parent, own) for parent in node.parents for own in net.nodes[parent].states]
    sheet = draft_grid(
        "Causes",
        [Column("Cause"), Column("Chance", typed_probability)],
        [[f"{net.nodes[parent].title} = {own}", 0.0] for parent, own in pairs],
        state.key(node, "causes"),
    )

    def make(net: Network) -> editing.Edit:
        if not any(chance for _, chance in sheet.rows):
            raise WorkbenchError("Give at least one cause a chance.")
        causes: dict[str, dict[str, float]] = {parent: {} for parent in node.parents}
        for (parent, own), (_, chance) in zip(pairs, sheet.rows, strict=True):
            causes[parent][own] = chance
        chosen = {"leak": fields.drafted(leak, _USUAL_LEAK), "present": fields.drafted(effect)}
        return _set_table(node, noisy_or(net, state.latest(node).name, causes, **chosen))

    state.button("Fill the table", make, type="primary")


def _use_in_learning(node: Node) -> None:
    def save(use: str) -> None:
        strength = _USUAL_STRENGTH if use == _PRIOR else 0
        state.change_node(node, frozen=use == _FROZEN, prior_strength=strength)

    use = _FROZEN if node.frozen else _PRIOR if node.prior_strength else _REPLACE
    keywords = fields.bound(state.key(node, "use"), use, save)
    st.radio("When learning from cases", _USES, _USES.index(use), horizontal=True, **keywords)
    if use == _PRIOR:
        fields.number(
            "Each row counts as this many cases",
            node.prior_strength,
            lambda strength: state.change_node(node, prior_strength=strength),
            state.key(node, "strength"),
            partial(typed_number, least=0),
            width=240,
        )
