"""Looking at an alignment, and correcting it."""

from functools import partial
from textwrap import shorten
from typing import Any

import pandas as pd
import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.core.words import counted
from workbench.drawing.graph import Drawing
from workbench.drawing.shapes import percent
from workbench.matching.alignment import RELATIONS, Claim, Pair, claims_of
from workbench.matching.matcher import Matching
from workbench.matching.plots import draw_alignment
from workbench.matching.verdicts import resolved
from workbench.ontology.names import label
from workbench.project.matchings import SETTINGS, MatchingReview
from workbench.project.reviews import Verdict
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.graph_view import GraphEvent, graph_view
from workbench.ui.review.listing import Column
from workbench.ui.review.step import accept, decide, reject, review_step
from workbench.ui.text import md

_SHOWN_FAULTS = 3


def pair_columns(matching: Matching) -> dict[str, Any]:
    source, target = matching.matcher.sides
    return {
        "source_label": source.onto.name,
        "is": "is",
        "target_label": target.onto.name,
        "probability": widgets.bar_column("Probability", step=0.001),
    }


def worded(rows: pd.DataFrame) -> pd.DataFrame:
    """With each relation in words, in a column ``is``."""
    return rows.assign(**{"is": rows.relation.replace(RELATIONS)})


def hierarchies_panel(matching: Matching) -> None:
    def linked(event: GraphEvent) -> None:
        ends = dict(node.split(":", 1) for node in (event.node, event.other) if node)
        if event.kind == "link" and len(ends) == 2:
            _decide(matching, (ends["source"], ends["target"], "="), "accepted")

    st.caption(
        "A line joins equals, and an arrow points from a narrower class to a broader one. Thicker "
        "is more probable; point at it for the reasons. ✓ marks what you accepted, and a dashed "
        "box has no equal. Drag from a box to one on the other side to call them the same."
    )
    drawing = _drawing(matching)
    if len(drawing.edges) < len(matching):
        wanted = fields.draft("matching:drawn", "")
        fields.text("Only a part fits here. Show the names that contain", *wanted, width=420)
        drawing = _drawing(matching, wanted=wanted[0])
    height = max(700, int(drawing.height))
    graph_view(drawing, "matching:hierarchies", on_event=linked, linkable=True, height=height)


def settle_rivals() -> bool:
    """Ask about accepted pairs that break "at most one match". Says whether there are any."""
    review = MatchingReview(session.project())
    for rows in review.rivals()[:1]:
        titles = {place: review.title(row) for place, row in rows.iterrows()}
        keep = {
            f"Keep only {title}": partial(decide, review, rows.drop(place), None)
            for place, title in titles.items()
        }
        widgets.remedy(
            f"Each entity may have at most one match, but you accepted "
            f"{' and '.join(titles.values())}.",
            keep | {"Allow several matches": _allow_several},
            f"matching:rivals:{review.keys(rows)}",
        )
        return True
    return False


def show_faults(matching: Matching) -> None:
    """Pairs that are final and do not go together, each with a button that rejects it."""
    source, target = (side.onto for side in matching.matcher.sides)
    faults = [(pairs, "break a disjointness axiom together") for pairs in matching.conflicts]
    faults += [(pairs, "give an entity more than one match") for pairs in matching.rivals]
    for pairs, fault in faults[:_SHOWN_FAULTS]:
        claims = [claim for claim in claims_of(matching.table) if claim[:2] in pairs]
        titles = {f"{label(source, c[0])} {c[2]} {label(target, c[1])}": c for c in claims}
        actions = {
            f"Reject {title}": partial(_decide, matching, claim, "rejected")
            for title, claim in titles.items()
        }
        message = f"These accepted or seeded pairs {fault}: {'; '.join(titles)}."
        widgets.remedy(message, actions, f"matching:fault:{fault}:{pairs}")
    if (more := len(faults) - _SHOWN_FAULTS) > 0:
        st.caption(f"{counted(more, 'more such fault')} will show as these are settled.")


def review_panel(matching: Matching) -> None:
    def question(row: pd.Series) -> str:
        relation = RELATIONS.get(row.relation, f"related by {row.relation} to")
        return f"Is “{row.source_label}” {relation} “{row.target_label}”?"

    def explain(row: pd.Series) -> None:
        st.markdown(f"**{md(review.title(row))}**")
        st.caption(md(f"{percent(row.probability)} probable. {row.reasons}"))
        ends = list(zip(matching.matcher.sides, (row.source, row.target), strict=True))
        if not all(iri in side.position for side, iri in ends):
            return
        for side, iri in ends:
            if definition := side.definition(iri):
                st.caption(f"**In {md(side.onto.name)}:** {md(shorten(definition, 300))}")
        graph_view(_drawing(matching, (row.source, row.target)), "matching:question", height=280)

    st.caption(
        "Every correspondence and every open candidate is listed, those that settle most first. "
        "Each answer updates all the others."
    )
    review, (source, target) = MatchingReview(session.project()), matching.matcher.sides
    rows = worded(matching.reviewable)
    review_step(
        review,
        rows.assign(now=rows.chosen.map({True: "matched", False: ""})),
        columns={
            "source_label": Column(source.onto.name),
            "is": Column("is"),
            "target_label": Column(target.onto.name),
            "probability": Column("Probability", "share"),
            "now": Column("If undecided", hint="Whether the alignment holds it without a verdict."),
        },
        question=question,
        explain=explain,
        actions=[accept(review), reject(review)],
    )
    _pair_by_hand(matching)


def _pair_by_hand(matching: Matching) -> None:
    keys = [f"matching:name:{number}" for number in range(3)]

    def add() -> None:
        source, target, relation = (st.session_state[key] for key in keys)
        _decide(matching, (source.strip(), target.strip(), relation), "accepted")

    with (
        st.form("matching:by hand", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        source, target = (md(side.onto.name) for side in matching.matcher.sides)
        st.text_input(f"Name in {source}", key=keys[0], persist_state="session")
        st.selectbox(
            "is",
            RELATIONS,
            format_func=RELATIONS.__getitem__,
            key=keys[2],
            width=170,
            persist_state="session",
        )
        st.text_input(f"Name in {target}", key=keys[1], persist_state="session")
        st.form_submit_button("Add this pair", icon=":material/add_link:", on_click=add)


def _allow_several() -> None:
    session.update(SETTINGS, {"one_to_one": False}, "Allow several matches")


def _decide(matching: Matching, claim: Claim, verdict: Verdict) -> None:
    try:
        claim = resolved(matching.matcher.sides, *claim)
    except WorkbenchError as error:
        session.notify(f"Nothing was added. {error.cause}")
        return
    labels = [
        side.labels[side.position[iri]]
        for side, iri in zip(matching.matcher.sides, claim[:2], strict=True)
    ]
    row = pd.DataFrame(
        [[*claim, *labels]],
        columns=["source", "target", "relation", "source_label", "target_label"],
    )
    decide(MatchingReview(session.project()), row, verdict)


@session.cached
def _drawing(matching: Matching, focus: Pair | None = None, wanted: str = "") -> Drawing:
    source, target = matching.matcher.sides
    return draw_alignment(source.onto, target.onto, matching, focus=focus, containing=wanted)
