"""A network suggested from the project's table, reviewed before it is applied."""

import math
from typing import Any

import pandas as pd
import streamlit as st

from workbench.bayes.editing import Edit
from workbench.bayes.model.network import Network, draw_network
from workbench.bayes.structure.search import STRUCTURES
from workbench.bayes.structure.suggestion import Suggestion, review_table
from workbench.core.errors import WorkbenchError
from workbench.project.learning import TABLE, with_fix
from workbench.tables.columns import KINDS
from workbench.ui import session, widgets
from workbench.ui.design import state
from workbench.ui.graph_view import graph_view
from workbench.ui.table_input import table_input
from workbench.ui.text import md


def from_table(net: Network) -> None:
    table_input()
    if (table := session.project().table) is None:
        return
    names = [str(column) for column in table]
    choices, preview = st.columns([2, 3])
    with choices:
        target = st.selectbox(
            "Column to predict",
            names,
            names.index(net.target) if net.target in names else None,
            placeholder="None: only describe the table",
            **_kept("target"),
        )
        zeros = st.multiselect(
            "Columns in which 0 means missing",
            names,
            placeholder="None",
            wrap=True,
            **_kept("zeros"),
        )
        options = _expert_options(names)
    kinds = st.session_state.setdefault(_kept("kinds")["key"], {})
    try:
        suggestion = _suggest(table, target, zeros, kinds=kinds, **options)
    except WorkbenchError as error:
        widgets.show_error(error)
        if kinds:
            st.button("Take back my changes of kind", on_click=kinds.clear)
        return
    with choices:
        st.markdown(md(suggestion.summary))
        _apply_button(suggestion, zeros)
        if net.nodes:
            st.caption("It takes the place of the present network, which Undo brings back.")
    with preview:
        graph_view(draw_network(suggestion.network), "design:offer", height=400)
    _review(suggestion, kinds)


def _kept(name: str) -> dict[str, Any]:
    """Choices last while the table does, also across tabs and pages."""
    key = f"design:suggest:{name}:{session.project().version(TABLE)}"
    return {"key": key, "persist_state": "session"}


@session.cached
def _suggest(
    table: pd.DataFrame, target: str | None, zeros: list[str], **options: Any
) -> Suggestion:
    blanked = table.rename(columns=str).replace({name: [0, "0"] for name in zeros}, math.nan)
    return review_table(blanked if zeros else table, target, **options)


def _expert_options(names: list[str]) -> dict[str, Any]:
    with st.expander("Arcs and states"):
        structure = widgets.choose("Arcs", STRUCTURES, **_kept("structure"))
        most = st.slider("Most fuzzy states for a measurement", 2, 9, 5, **_kept("states"))
        column = st.column_config.SelectboxColumn
        rules = st.data_editor(
            pd.DataFrame(columns=["From", "To", "Rule"], dtype=str),
            column_config={
                "From": column(options=names),
                "To": column(options=names),
                "Rule": column(options=["required", "forbidden"], default="required"),
            },
            num_rows="dynamic",
            hide_index=True,
            key=_kept("rules")["key"],
        ).dropna()
    arcs = {
        rule: [(parent, child) for parent, child, own in rules.to_numpy() if own == rule]
        for rule in ("required", "forbidden")
    }
    return {"structure": structure, "max_states": most, **arcs}


def _review(suggestion: Suggestion, kinds: dict[str, str]) -> None:
    table, key = suggestion.table, f"design:review:{suggestion.network.fingerprint}:{kinds}"

    def keep() -> None:
        for row, cells in st.session_state[key]["edited_rows"].items():
            kinds[table["column"].iloc[int(row)]] = cells["kind"]

    st.data_editor(
        table,
        column_config={
            "column": "Column",
            "kind": st.column_config.SelectboxColumn("Read as", options=KINDS, required=True),
            "states": "States",
            "parents": "Depends on",
            "note": st.column_config.TextColumn("Note", width="large"),
        },
        disabled=["column", "states", "parents", "note"],
        hide_index=True,
        key=key,
        on_change=keep,
    )


def _apply_button(suggestion: Suggestion, zeros: list[str]) -> None:
    def make(net: Network) -> Edit:
        suggested = suggestion.network.replace(name=net.name, objective=net.objective)
        return Edit(suggested, "Suggested a network from the table")

    def parts(net: Network) -> dict[str, Any]:
        settings = {**session.project().get("learning", {}), "source": TABLE}
        columns = {name: name if name in net.nodes else None for name in suggestion.columns}
        settings = with_fix(settings, TABLE, "columns", columns)
        return {"learning": with_fix(settings, TABLE, "values", {n: {"0": None} for n in zeros})}

    state.button("Use this network", make, parts, type="primary")
