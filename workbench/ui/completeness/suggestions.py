"""The headline, and the review of suggestions."""

import pandas as pd
import streamlit as st

import workbench as wb
from workbench.completeness.overview import Overview
from workbench.completeness.ranking.tuning import TUNING
from workbench.completeness.verdicts import cells_of, facts_of
from workbench.core.words import counted
from workbench.fca.diagrams import lattices_around
from workbench.fca.formats import to_cxt
from workbench.ontology.terms import Triple, is_blank
from workbench.project.completeness import completeness_settings
from workbench.ui import session, widgets
from workbench.ui.completeness.inputs import View, change_setting
from workbench.ui.controls import fields
from workbench.ui.graph_view import graph_view
from workbench.ui.review.listing import Column
from workbench.ui.review.step import accept, apply_step, reject, review_step
from workbench.ui.text import md

_COLUMNS = {
    "statement": Column("Suggestion"),
    "probability": Column("Chance", "share"),
    "importance": Column(
        "F", "count", "The paper's importance, from the supports of the arrow relations."
    ),
}
_MOST_REASONS = 4
_LONG_SHOTS = "completeness:long shots"


def headline(overview: Overview) -> None:
    st.metric(
        "Likely missing",
        f"{overview.likely_missing:,}",
        help="The expected number of true facts among the suggestions that you have not "
        "rejected, over all relations.",
    )
    st.metric("Known or entailed", f"{overview.table['facts'].sum():,}")


def likely(suggestions: pd.DataFrame) -> pd.DataFrame:
    """Without the long shots, unless the user has asked for them."""
    if fields.drafted(_LONG_SHOTS):
        return suggestions
    return suggestions[suggestions["probability"] >= TUNING.faint]


def suggestions_panel(view: View) -> None:
    reports, review = view.chosen.reports, view.review
    from_ontology = isinstance(view.subject, wb.Ontology)
    view.name_cut()

    def patch(row: pd.Series) -> list[Triple]:
        return reports[row["relation"]].triples(row["object"], row["attribute"])

    def is_advice(row: pd.Series) -> bool:
        """No triple states it, or only one about an individual without a name."""
        if not from_ontology:
            return False
        triples = patch(row)
        return len(triples) <= 1 and (not triples or any(map(is_blank, triples[0])))

    def question(row: pd.Series) -> str:
        if is_advice(row):
            return f"Advice: perhaps {row['statement']}."
        return f"Is it true that {row['statement']}?"

    def explain(row: pd.Series) -> None:
        report = reports[row["relation"]]
        st.markdown(f"**Why {md(row['statement'])} is suggested**")
        reasons = report.explain(row["object"], row["attribute"])[:_MOST_REASONS]
        st.markdown("\n".join(f"- {md(reason)}" for reason in reasons))
        if is_advice(row):
            st.info("This names no fact that could be added, so there is nothing to accept.")
        st.caption(f"**How far to trust this relation's ranking.** {report.recovery.summary}")

    accepting = accept(review, patch if from_ontology else None)
    nothing = "Nothing more" if len(review.rows("accepted")) else "Nothing"
    row = review_step(
        review,
        view.chosen.suggestions,
        columns=_COLUMNS,
        question=question,
        explain=explain,
        actions=[
            accepting._replace(label=lambda row: None if is_advice(row) else "Accept"),
            reject(review)._replace(label=lambda row: "Dismiss" if is_advice(row) else "Reject"),
        ],
        narrow=_narrowed,
        when_done=f"{nothing} seems missing: no open suggestion has a chance of "
        f"{TUNING.faint:.0%} or more.",
    )
    with st.container():
        if from_ontology:
            apply_step(review)
        else:
            _download_accepted(view)
        name_the_cap(view.chosen)
    if row is not None:
        _before_and_after(reports[row["relation"]].context, row["object"], row["attribute"])


def name_the_cap(overview: Overview) -> None:
    top = completeness_settings(session.project())["top"]
    if overview.left_out:
        widgets.remedy(
            f"The list stops at the best {top:,} of each relation, which leaves out "
            f"{counted(overview.left_out, 'likely suggestion')}. They move up as you decide.",
            {"List them all": lambda: change_setting("top", top + overview.left_out)},
            "completeness:cap",
        )
    elif fields.drafted(_LONG_SHOTS):
        st.caption(f"Long shots fill the list up to {top:,} suggestions for each relation.")


def _narrowed(waiting: pd.DataFrame) -> pd.DataFrame:
    shown, save, key = fields.draft(_LONG_SHOTS, False)
    st.toggle(f"Long shots too (under {TUNING.faint:.0%})", shown, **fields.bound(key, shown, save))
    return likely(waiting)


def _download_accepted(view: View) -> None:
    context, accepted = view.report.context, facts_of(view.review.rows("accepted"))
    places = cells_of(view.relation, view.report, accepted)
    if cells := [(context.objects[row], context.attributes[column]) for row, column in places]:
        label = f"The table with {len(cells):,} accepted, as .cxt"
        widgets.download(label, lambda: to_cxt(context.with_crosses(cells)), "completed", ".cxt")
    if len(cells) < len(accepted):
        st.warning(
            f"{counted(len(accepted) - len(cells), 'accepted cross')} cannot be put in: the table "
            "has no such cell under its present settings."
        )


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
