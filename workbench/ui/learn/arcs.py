"""The confidence in each arc, for a suggestion or for the project's network."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.sources import Weights
from workbench.bayes.diagnostics.arc_confidence import ArcConfidence, arc_confidence
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network
from workbench.ui import session, widgets
from workbench.ui.controls.starting import Start
from workbench.ui.graph_view import graph_view
from workbench.ui.text import md

_COLUMNS: dict[str, Any] = {
    "parent": "From",
    "child": "To",
    "in_network": "In the network",
    "confidence": st.column_config.NumberColumn("Found in", format="percent"),
    "this_way": st.column_config.NumberColumn("Pointing this way", format="percent"),
    "direction": "Direction",
}


def confidence(
    net: Network, table: pd.DataFrame, key: str, fixes: Fixes | None = None, weights: Weights = None
) -> None:
    net = origin.unlearned(net)
    job: session.Job[ArcConfidence] = session.Job(key, network=net, cases=[table, fixes, weights])
    with st.container(horizontal=True):
        start = Start("Resample the cases")
    resample = partial(arc_confidence, net, table, weights=weights, fixes=fixes)
    start.run(lambda progress: resample(progress=progress), job.keep)
    if (found := job.result) is None:
        st.caption("The search for arcs is run 50 times, each on another draw from the cases.")
        return
    job.mark_if_outdated()
    st.markdown(md(found.summary))
    graph_view(drawing := found.figure(), f"{key}:drawing", height=440)
    st.caption(
        "Each arc shows how often it was found, and is dashed below half. It has no arrowhead "
        "where the data cannot tell its direction."
    )
    widgets.save_menu(drawing, "arcs", key)
    titles = widgets.node_titles(found.network)
    ends = {end: found.table[end].map(titles) for end in ("parent", "child")}
    st.dataframe(found.table.assign(**ends), column_config=_COLUMNS, hide_index=True)
