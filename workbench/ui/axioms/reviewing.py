"""Filtering proposals, inspecting one, and deciding on it."""

import pandas as pd
import streamlit as st

from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.axioms.proposals import Proposals
from workbench.core.errors import WorkbenchError
from workbench.drawing.shapes import percent
from workbench.ontology.store import Ontology
from workbench.project.axioms import rules
from workbench.ui import session
from workbench.ui.axioms.running import PATTERN_TITLES, offer_alternatives
from workbench.ui.controls import fields
from workbench.ui.controls.actions import once
from workbench.ui.review.listing import Action, Column
from workbench.ui.review.step import accept, apply_step, reject, review_step

_CASES_SHOWN = 5
_COLUMNS = {
    "axiom": Column("Axiom"),
    "score": Column("Score", "score", "It orders the proposals, and is not a probability."),
    "support": Column("Examples", "count"),
}


def review_panel(onto: Ontology, proposals: Proposals) -> None:
    review = rules.AxiomReview(session.project())
    review_step(
        review,
        proposals.table,
        columns=_COLUMNS,
        question=lambda row: row.sentence,
        explain=lambda row: _explain(onto, proposals, row),
        actions=[
            accept(review, lambda row: PATTERNS[row.pattern].triples(onto, row.terms)),
            reject(review),
            Action("Accept as probable", review.accept_as_probable, _as_probable),
        ],
        narrow=_filtered,
        also_search=["sentence"],
        when_done="No proposal is waiting under these filters.",
    )
    apply_step(review)
    offer_alternatives(review)


def _as_probable(row: pd.Series) -> str | None:
    probability = rules.observed_probability(row)
    return f"Accept as {percent(probability)} probable" if 0 < probability < 1 else None


def _filtered(table: pd.DataFrame) -> pd.DataFrame:
    kinds = fields.draft("axioms:kinds", [])
    patterns = fields.choices("Patterns", PATTERN_TITLES, *kinds, placeholder="All", width=170)
    least, save, key = fields.draft("axioms:score", 0.0)
    st.slider("Least score", 0.0, 1.0, least, 0.05, width=120, **fields.bound(key, least, save))
    return table[table.pattern.isin(patterns or list(PATTERNS)) & (table.score >= least)]


def _explain(onto: Ontology, proposals: Proposals, row: pd.Series) -> None:
    pattern = PATTERNS[row.pattern]
    st.code(row.axiom, language=None, wrap_lines=True)
    if not row.support:
        st.caption(
            f"{pattern.title} ({pattern.name}). No individual shows this directly. It is suggested "
            "by the names, or by how the members of these classes are linked."
        )
        return
    st.caption(f"{pattern.title} ({pattern.name}). {rules.how_well_it_holds(row)}")
    _cases(proposals, row)
    if _as_probable(row):
        st.caption("Accepted as probable, it is recorded, but no reasoner takes it for a fact.")
    if rules.gives_arcs(row):
        st.button(
            "Add as an arc",
            key=once(f"axioms:arc:{row.axiom}"),
            icon=":material/conversion_path:",
            help="Adds the arc, and any node that it needs, to the network on the Design page.",
            on_click=_add_arc,
            args=(onto, row),
        )


def _cases(proposals: Proposals, row: pd.Series) -> None:
    cases = session.cached(Proposals.cases)(proposals, row, _CASES_SHOWN + 1)
    titles = {"example": "Examples", "counter-example": "Exceptions or gaps"}
    for column, (verdict, title) in zip(st.columns(2), titles.items(), strict=True):
        found = cases.case[cases.verdict == verdict].tolist()
        column.caption(
            f"**{title}**" + f" (the first {_CASES_SHOWN})" * (len(found) > _CASES_SHOWN)
        )
        column.text("\n".join(found[:_CASES_SHOWN]) or "None")


def _add_arc(onto: Ontology, row: pd.Series) -> None:
    try:
        network = rules.with_axiom_arcs(onto, session.project().network, row)
    except WorkbenchError as error:
        session.notify(f"No arc was added. {error.cause}")
        return
    added = session.edit(f"Add an arc for {row.axiom}", network=network).parts
    session.notify("The arc is now in Design." if added else "The network has that arc already.")
