"""What an alignment is for: files, a score against a reference, and a network carried across."""

from functools import partial

import pandas as pd
import streamlit as st

import workbench as wb
from workbench.bayes.model.network import Network
from workbench.bridge.binding.building import rebind_network
from workbench.matching.alignment import Alignment
from workbench.matching.evaluation import evaluate_alignment
from workbench.matching.formats import FORMATS, alignment_bytes
from workbench.matching.matcher import Matching
from workbench.matching.plots import plot_calibration
from workbench.ontology.store import Ontology
from workbench.project import matchings
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.matching.inputs import read_alignment
from workbench.ui.matching.reviewing import pair_columns, worded
from workbench.ui.text import md


def table_panel(matching: Matching) -> None:
    columns = {**pair_columns(matching), "status": "Review", "kind": "Kind", "reasons": "Reasons"}
    st.dataframe(worded(matching.table)[list(columns)], column_config=columns, hide_index=True)
    name = " and ".join(side.onto.name for side in matching.matcher.sides)
    with st.container(horizontal=True):
        for ending, title in FORMATS.items():
            widgets.download(title, partial(alignment_bytes, matching, ending), name, ending)
    st.caption("All but LogMap's text mark what was reviewed. Only SSSOM keeps what was rejected.")


def quality_panel(matching: Matching) -> None:
    reference = session.project().get(matchings.REFERENCE)
    if reference is None:
        st.info("Load a reference alignment to see how many correspondences are right.")
    else:
        with widgets.problems_shown():
            _scores(matching, matching.matcher.oriented(Alignment(reference)))
    widgets.file_part(
        "Reference alignment",
        matchings.REFERENCE,
        read_alignment,
        "The true correspondences, as Alignment API RDF or SSSOM.",
    )


def _scores(matching: Matching, reference: Alignment) -> None:
    evaluation = session.cached(evaluate_alignment)(matching, reference)
    scores, calibration = st.columns([3, 2], gap="large")
    with scores:
        with st.container(horizontal=True):
            st.metric("Precision", f"{evaluation.precision:.0%}", help="Of those found, the right.")
            st.metric("Recall", f"{evaluation.recall:.0%}", help="Of the true, those found.")
            st.metric("F1", f"{evaluation.f1:.2f}", help="The harmonic mean of the two.")
        if evaluation.caveat:
            st.caption(evaluation.caveat)
        mistakes = evaluation.table[evaluation.table.outcome != "correct"]
        if len(mistakes):
            columns = {"outcome": "Mistake", **pair_columns(matching)}
            st.dataframe(worded(mistakes)[list(columns)], column_config=columns, hide_index=True)
    with calibration:
        st.caption("Do the probabilities hold? Every unreviewed candidate counts here.")
        widgets.chart(plot_calibration(evaluation.calibration))


def network_panel(matching: Matching) -> None:
    network, other = session.project().network, matching.matcher.sides[1].onto
    if network is None or not any(node.binding for node in network.nodes.values()):
        st.info(
            "Design a network over the ontology, and it can score the second one's individuals."
        )
        widgets.link_to("design", "Design a network")
        return
    with widgets.problems_shown():
        rebound = rebind_network(network, matching, other)
        titles = widgets.node_titles(network)
        lost = [
            titles[name]
            for name, node in network.nodes.items()
            if node.binding and not rebound.nodes[name].binding
        ]
        if lost:
            st.warning(f"No match was found for {md(', '.join(lost))}. Add one under Review.")
        target, save, key = fields.draft("matching:asked", None)
        target = target if target in titles else network.target or list(titles)[-1]
        fields.choice("Ask about", titles, target, save, key, width=320)
        scores = _scored(other, rebound, target)
        st.caption(f"The individuals of {md(other.name)}, scored by {md(network.name)}.")
        bars = widgets.bar_column(step=0.001)
        st.dataframe(scores, column_config=dict.fromkeys(scores, bars))
        widgets.download_table("Scores", scores.reset_index(), f"{other.name} scores")


@session.cached
def _scored(onto: Ontology, network: Network, target: str) -> pd.DataFrame:
    return wb.predict(network, wb.case_table(onto, network), targets=[target])[target]
