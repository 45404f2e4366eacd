"""Restoring a network from one file, or merging it from several."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from workbench.bayes.model.network import Network, draw_network
from workbench.bridge.binding.cases import case_table
from workbench.bridge.storage.extraction import merge_networks
from workbench.bridge.storage.merging import Merged
from workbench.bridge.storage.records import holds_network
from workbench.bridge.storage.writing import without_network
from workbench.fuzzy.loading import load_ontology
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.files.reading_report import show_reading
from workbench.ui.graph_view import graph_view
from workbench.ui.probabilities import inputs
from workbench.ui.text import md

_FILES, _TAKEN = "probabilities:files", "probabilities:take the ontology"


def panel() -> list[str]:
    own = session.project().ontology
    hint = "Ontologies in UOFBN or in Fukushige's terms. Each may hold just a part of the network."
    files: list[Ontology] = st.session_state.setdefault(_FILES, [])
    widgets.upload(
        "Files with a network",
        "merge",
        lambda *chosen: files.extend([load_ontology(source) for source in chosen]),
        in_view=", ".join(onto.name for onto in files),
        several=True,
        hint=hint,
    )
    for onto in files:
        show_reading(onto)
    sources = [*([own] if own and holds_network(own) else []), *files]
    if not sources:
        st.info("Choose one file to restore its network, or several to merge theirs.")
        return []
    if files:
        widgets.action("Start again", files.clear, icon=":material/restart_alt:")
    with widgets.problems_shown():
        merged = session.cached(merge_networks)(*sources)
        st.subheader(md(merged.summary), anchor=False)
        if merged.issues:
            st.dataframe(merged.table, hide_index=True)
        if not merged.count("cycle"):
            _offer(merged, own, sources[0])
    loaded = ["project.ontology"] * (len(sources) - len(files))
    loaded += [f"wb.load_ontology({f'path/to/{onto.name}'!r})" for onto in files]
    return [f"merged = wb.merge_networks({', '.join(loaded)})", "merged.table, merged.network"]


def _offer(merged: Merged, own: Ontology | None, first: Ontology) -> None:
    network = merged.network
    if merged.count("disagreement"):
        st.caption("Where sources disagree, the one named first is used.")

    if own is not None and own is not first:
        fields.checkbox(f"Also take the ontology of {md(first.name)}", *fields.draft(_TAKEN, False))

    def ontology() -> Ontology:
        taken = own is not first and fields.drafted(_TAKEN, False)
        return without_network(first) if own is None or taken else own

    def offer(title: str, make: Callable[[], Network], **looks: Any) -> None:
        widgets.action(
            title,
            lambda: inputs.use_network(make(), "Restore a network", ontology=ontology()),
            **looks,
        )

    with st.container(horizontal=True):
        gaps, table = merged.count("gap"), session.project().table
        title = "Use it, with even odds in the gaps" if gaps else "Use this network"
        offer(title, lambda: network, type="primary")
        if gaps and table is not None:
            offer("Learn the gaps from the project's table", partial(merged.fill_gaps, table))
        if gaps and not (cases := session.cached(case_table)(ontology(), network)).empty:
            offer(
                f"Learn the gaps from {len(cases):,} individuals", partial(merged.fill_gaps, cases)
            )
    graph_view(session.cached(draw_network)(network), "probabilities:merged graph", height=420)
