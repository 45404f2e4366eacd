"""What learning did, at a glance: how it converged, and each table before and after."""

import numpy as np
import pandas as pd
import streamlit as st

from workbench.bayes.diagnostics.plots import plot_convergence
from workbench.bayes.learning.fit import Fit, reading_advice
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network
from workbench.ui import widgets
from workbench.ui.controls import fields
from workbench.ui.text import md

_HEIGHT, _MOST_ROWS = 290, 2000


def outcome(net: Network, fit: Fit | None) -> None:
    """Without a ``fit``, the tables that learning will start from."""
    stages = {"Before": origin.unlearned(net if fit is None else fit.initial)}
    if fit is not None or origin.learned_nodes(net):
        stages["After"] = net if fit is None else fit.network
    if "After" in stages:
        st.caption(md(reading_advice(stages["After"])))
    curve, tables = st.columns([1, 2], border=True)
    with curve:
        st.markdown("**Convergence**")
        if fit is None:
            st.caption(
                "Learning draws its curve here. It rises as the tables fit the cases better."
            )
        else:
            figure = plot_convergence(fit.restarts).update_layout(height=_HEIGHT)
            widgets.chart(figure, "learn:convergence")
    with tables:
        _tables(stages)


def _tables(stages: dict[str, Network]) -> None:
    first, last = stages["Before"], stages.get("After", stages["Before"])
    moved = {n: np.abs(node.cpt - first.nodes[n].cpt).mean() for n, node in last.nodes.items()}
    chosen, keep, key = fields.draft("learn:table", None)
    name = chosen if chosen in moved else max(moved, key=moved.__getitem__)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**The table {' and '.join(stages).lower()} learning**", width="stretch")
        titles = widgets.node_titles(last)
        fields.choice("Table of", titles, name, keep, key, label_visibility="collapsed", width=220)
    node = last.nodes[name]
    family = [*(last.nodes[parent] for parent in node.parents), node]
    places = np.unravel_index(np.arange(min(node.cpt.size, _MOST_ROWS)), node.cpt.shape)
    *given, states = (np.array(own.states)[at] for own, at in zip(family, places, strict=True))
    columns = {"Given": list(map(", ".join, zip(*given, strict=True)))} if given else {}
    columns |= {"State": list(states)}
    columns |= {stage: list(own.nodes[name].cpt[places]) for stage, own in stages.items()}
    parents = ", ".join(own.title for own in family[:-1])
    looks = {stage: widgets.bar_column(width=115) for stage in stages}
    looks["Given"] = st.column_config.TextColumn(f"Given {parents}", width=140, help=md(parents))
    height = min(_HEIGHT - 16, 38 + 35 * node.cpt.size)
    st.dataframe(pd.DataFrame(columns), column_config=looks, hide_index=True, height=height)
    if node.cpt.size > _MOST_ROWS:
        st.caption(f"The first {_MOST_ROWS:,} of {node.cpt.size:,} probabilities.")
