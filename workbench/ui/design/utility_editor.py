"""The table of a utility node."""

from itertools import product

import streamlit as st

from workbench.bayes import editing
from workbench.bayes.model.network import Network, Node
from workbench.core.errors import WorkbenchError
from workbench.ui.controls.grid import Column, Place, grid
from workbench.ui.controls.numbers import typed_number
from workbench.ui.design import state

_MOST_ROWS = 20_000


def utility_editor(net: Network, node: Node) -> None:
    def save(cells: dict[Place, float]) -> None:
        now = state.latest(node)
        if (now.parents, now.cpt.shape) != (node.parents, node.cpt.shape):
            raise WorkbenchError("The table has other rows by now. Type it again.")
        values = now.cpt.flatten()
        for (row, _), value in cells.items():
            values[row] = value
        state.save(editing.set_table(state.network(), now.name, values))

    if node.cpt.size > _MOST_ROWS:
        st.info(f"This table has {node.cpt.size:,} rows, too many to edit by hand.")
        return
    st.caption("What each outcome is worth. More is better, so a cost is a negative number.")
    parents = [net.diagram[name] for name in node.parents]
    columns = [
        *(Column(f"If {parent.title} is") for parent in parents),
        Column("Value", typed_number),
    ]
    outcomes = zip(product(*(p.states for p in parents)), node.cpt.ravel().tolist(), strict=True)
    rows = [[*given, value] for given, value in outcomes]
    grid("Values", columns, rows, save, state.key(node, f"values {node.cpt.shape}"))
