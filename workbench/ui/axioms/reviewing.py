"""Filtering proposals, inspecting one, and deciding on it."""

import pandas as pd
import streamlit as st

from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.axioms.proposals import Proposals
from workbench.drawing.shapes import percent
from workbench.ontology.store import Ontology
from workbench.project import imperfect_axioms as imperfect
from workbench.project.reviews import Review
from workbench.ui import session, widgets
from workbench.ui.axioms.running import pattern_title
from workbench.ui.review import apply_step, review_step
from workbench.ui.text import md

_CASES_SHOWN = 5
_COLUMNS = {
    "score": widgets.bar_column("Score", "%.2f", width=90),
    "axiom": st.column_config.TextColumn("Axiom", width=400),
    "support": st.column_config.NumberColumn("Examples", format="localized", width=75),
}


def review_panel(onto: Ontology, proposals: Proposals) -> None:
    review = Review(session.project(), "axioms", ["pattern", "terms"])
    review_step(
        review,
        _filtered(proposals.table),
        columns=_COLUMNS,
        explain=lambda row: _explain(onto, proposals, review, row),
        patch=lambda row: PATTERNS[row.pattern].triples(onto, row.terms),
    )
    apply_step(review)


def _filtered(table: pd.DataFrame) -> pd.DataFrame:
    kinds, words, strength = st.columns([2, 2, 1])
    patterns = kinds.multiselect(
        "Patterns", list(PATTERNS), format_func=pattern_title, placeholder="All", key="axioms:kinds"
    )
    text = words.text_input("Mentioning", placeholder="A class or a property", key="axioms:words")
    least = strength.slider("Least score", 0.0, 1.0, 0.0, 0.05, key="axioms:score")
    shown = table.pattern.isin(patterns or list(PATTERNS)) & (table.score >= least)
    written = table.axiom + " " + table.sentence
    return table[shown & written.str.contains(text.strip(), case=False, regex=False)]


def _explain(onto: Ontology, proposals: Proposals, review: Review, row: pd.Series) -> None:
    pattern, probability = PATTERNS[row.pattern], imperfect.observed_probability(row)
    st.markdown(f"**{md(row.sentence)}**")
    st.code(row.axiom, language=None, wrap_lines=True)
    if row.support:
        silent = f", or {percent(row.pca)} of those that the data speaks of" * bool(
            row.pca > row.sc
        )
        st.caption(
            f"{pattern.title} ({pattern.name}). It holds in {percent(row.sc)} of its cases"
            f"{silent}, and accounts for {percent(row.hc)} of its right side."
        )
        _cases(proposals, row)
    else:
        st.caption(
            f"{pattern.title} ({pattern.name}). No individual shows this directly. It is suggested "
            "by the names, or by how the members of these classes are linked."
        )
    with st.container(horizontal=True):
        if 0 < probability < 1:
            st.button(
                f"Accept as {percent(probability)} probable",
                icon=":material/percent:",
                help="Records the axiom with its probability. No reasoner takes it for a fact.",
                on_click=review.decide,
                args=(
                    pd.DataFrame([{**row, "axiom": f"{percent(probability)}: {row.axiom}"}]),
                    "accepted",
                    lambda _: imperfect.statement_triples(row),
                ),
            )
        if imperfect.gives_arcs(row) and row.support:
            _arc_button(onto, row)


def _cases(proposals: Proposals, row: pd.Series) -> None:
    cases = session.cached(Proposals.cases)(proposals, row.axiom, _CASES_SHOWN)
    titles = {"example": "Examples", "counter-example": "Exceptions or gaps"}
    for column, (verdict, title) in zip(st.columns(2), titles.items(), strict=True):
        column.caption(f"**{title}**")
        column.text("\n".join(cases.case[cases.verdict == verdict]) or "None")


def _arc_button(onto: Ontology, row: pd.Series) -> None:
    hint = "Adds the arc, and any node that it needs, to the network on the Design page."
    if st.button("Add as an arc", icon=":material/conversion_path:", help=hint):
        project = session.project()
        with widgets.problems_shown():
            network = imperfect.with_axiom_arcs(onto, project.network, row)
            project.save(f"Add an arc for {row.axiom}", network=network)
            widgets.link_to("design", "See it in Design", "check")
