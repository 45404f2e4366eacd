"""Restoring a network from one file, or merging it from several."""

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
from workbench.ui.graph_view import graph_view
from workbench.ui.probabilities import inputs
from workbench.ui.text import md

_FILES = "probabilities:files"


def panel() -> list[str]:
    own = session.project().ontology
    hint = "Ontologies in UOFBN or in Fukushige's terms. Each may hold just a part of the network."
    with widgets.problems_shown():
        if chosen := widgets.choose_files("Files with a network", "merge", several=True, hint=hint):
            st.session_state[_FILES] = [
                *st.session_state.get(_FILES, []),
                *map(load_ontology, chosen),
            ]
            st.rerun()
    files = st.session_state.get(_FILES, [])
    sources = [*([own] if own and holds_network(own) else []), *files]
    if not sources:
        st.info("Choose one file to restore its network, or several to merge theirs.")
        return []
    if files and st.button("Start again", icon=":material/restart_alt:"):
        del st.session_state[_FILES]
        st.rerun()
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

    if own is None or (
        own is not first and st.checkbox(f"Also take the ontology of {md(first.name)}")
    ):
        onto = without_network(first)
    else:
        onto = own

    def use(chosen: Network) -> None:
        inputs.use_network(chosen, "Restore a network", ontology=onto)

    with st.container(horizontal=True):
        gaps = merged.count("gap")
        if st.button(
            "Use it, with even odds in the gaps" if gaps else "Use this network", type="primary"
        ):
            use(network)
        table = session.project().table
        if gaps and table is not None and st.button("Learn the gaps from the project's table"):
            use(merged.fill_gaps(table))
        if gaps:
            cases = session.cached(case_table)(onto, network)
            if not cases.empty and st.button(f"Learn the gaps from {len(cases):,} individuals"):
                use(merged.fill_gaps(cases))
    graph_view(session.cached(draw_network)(network), "probabilities:merged graph", height=420)
