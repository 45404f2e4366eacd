"""The headline, and the review of suggestions."""

import pandas as pd
import streamlit as st

import workbench as wb
from workbench.completeness.overview import Overview
from workbench.fca.diagrams import lattices_around
from workbench.fca.formats import to_cxt
from workbench.ontology.terms import Triple
from workbench.project.reviews import Review
from workbench.ui import session, widgets
from workbench.ui.completeness.inputs import View
from workbench.ui.graph_view import graph_view
from workbench.ui.review import apply_step, review_step
from workbench.ui.text import md

_COLUMNS = {
    "statement": st.column_config.TextColumn("Suggestion", width=300),
    "probability": widgets.bar_column("Chance", step=0.01, width=120),
    "importance": st.column_config.NumberColumn(
        "F", width=40, help="The paper's importance, from the supports of the arrow relations."
    ),
}
_MOST_REASONS = 4


def headline(overview: Overview) -> None:
    st.metric(
        "Likely missing",
        f"{overview.likely_missing:,}",
        help="The expected number of true facts among the suggestions, over all relations.",
    )
    st.metric("Known or entailed", f"{overview.table['facts'].sum():,}")
    st.metric(
        "Arrow indicator Fs",
        f"{overview.indicator:,}",
        help="Merdygeev and Dambaeva's figure. It grows with the amount of structure, so judge "
        "completeness by the likely missing facts.",
    )


def suggestions_panel(view: View) -> None:
    reports, project = view.chosen.reports, session.project()
    from_ontology = isinstance(view.subject, wb.Ontology)
    if from_ontology:
        review = Review(project, "completeness", ["relation", "object_iri", "attribute_iri"])
    else:
        review = Review(project, "completeness of the table", ["object", "attribute"])
    in_hand: list[pd.Series] = []

    def explain(row: pd.Series) -> None:
        in_hand.append(row)
        report = reports[row["relation"]]
        st.markdown(f"**Is it true that {md(row['statement'])}?**")
        reasons = report.explain(row["object"], row["attribute"])[:_MOST_REASONS]
        st.markdown("\n".join(f"- {md(reason)}" for reason in reasons))
        st.caption(f"**How far to trust this relation's ranking.** {report.recovery.summary}")

    def patch(row: pd.Series) -> list[Triple]:
        return reports[row["relation"]].triples(row["object"], row["attribute"])

    proposals, triples = view.chosen.suggestions, patch if from_ontology else None
    review_step(review, proposals, columns=_COLUMNS, explain=explain, patch=triples)
    if from_ontology:
        apply_step(review)
    else:
        _download_accepted(view.report.context, review.rows("accepted"))
    for row in in_hand:
        _before_and_after(reports[row["relation"]].context, row["object"], row["attribute"])


def _download_accepted(context: wb.Context, accepted: pd.DataFrame) -> None:
    known = accepted["object"].isin(context.objects) & accepted["attribute"].isin(
        context.attributes
    )
    cells = list(zip(accepted["object"][known], accepted["attribute"][known], strict=True))
    if cells:
        label = f"The table with {len(cells):,} accepted, as .cxt"
        widgets.download(label, lambda: to_cxt(context.with_crosses(cells)), "completed", ".cxt")


def _before_and_after(context: wb.Context, name: str, attribute: str) -> None:
    drawings = session.cached(lattices_around)(context, name, attribute)
    for column, title, drawing in zip(st.columns(2), ("Now", "If accepted"), drawings, strict=True):
        with column:
            st.markdown(f"**{title}**")
            graph_view(drawing, f"completeness:{title}", height=380)
    st.caption(
        "The nearest few objects (below the dots) and attributes (above them). An object has every "
        "attribute that it reaches by going up. The two in question are ringed."
    )
