"""Looking at an alignment, and correcting it."""

from textwrap import shorten
from typing import Any

import pandas as pd
import streamlit as st

from workbench.drawing.graph import Drawing
from workbench.drawing.shapes import percent
from workbench.matching.alignment import Pair
from workbench.matching.matcher import Matching
from workbench.matching.plots import draw_alignment
from workbench.project.matchings import matching_review
from workbench.ui import session, widgets
from workbench.ui.graph_view import GraphEvent, graph_view
from workbench.ui.review import review_step
from workbench.ui.text import md

_QUESTIONS = 200


def pair_columns(matching: Matching) -> dict[str, Any]:
    source, target = matching.matcher.sides
    return {
        "source_label": source.onto.name,
        "target_label": target.onto.name,
        "probability": widgets.bar_column("Probability", step=0.001),
    }


def hierarchies_panel(matching: Matching) -> None:
    def linked(event: GraphEvent) -> None:
        ends = dict(node.split(":", 1) for node in (event.node, event.other) if node)
        if event.kind == "link" and len(ends) == 2:
            _accept(matching, ends["source"], ends["target"])

    st.caption(
        "A thicker line is more probable; point at it for the reasons. ✓ marks what you accepted, "
        "and a dashed box has no match. Drag from a box to one on the other side to link them."
    )
    drawing = _drawing(matching)
    if len(drawing.edges) < len(matching):
        wanted = st.text_input("Only a part fits here. Show the names that contain", width=420)
        drawing = _drawing(matching, wanted=wanted.strip())
    height = max(700, int(drawing.height))
    graph_view(drawing, "matching:hierarchies", on_event=linked, linkable=True, height=height)


def review_panel(matching: Matching) -> None:
    def explain(row: pd.Series) -> None:
        st.markdown(f"**Is “{md(row.source_label)}” the same as “{md(row.target_label)}”?**")
        st.caption(f"{percent(row.probability)} probable. {md(row.reasons)}")
        for side, iri in zip(matching.matcher.sides, (row.source, row.target), strict=True):
            if definition := side.definition(iri):
                st.caption(f"**In {md(side.onto.name)}:** {md(shorten(definition, 300))}")
        graph_view(_drawing(matching, (row.source, row.target)), "matching:question", height=280)

    st.caption("The questions that settle most come first. Each answer updates all the others.")
    review = matching_review(session.project())
    review_step(review, _questions(matching), columns=pair_columns(matching), explain=explain)
    with (
        st.form("matching:by hand", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        names = [
            st.text_input(f"Name in {md(side.onto.name)}", key=f"matching:name:{number}")
            for number, side in enumerate(matching.matcher.sides)
        ]
        if st.form_submit_button("Add this pair", icon=":material/add_link:"):
            with widgets.problems_shown():
                _accept(matching, *names)
                st.rerun()


def _accept(matching: Matching, source: str, target: str) -> None:
    pair = matching.matcher.resolve(source, target)
    labels = [
        side.labels[side.position[iri]]
        for side, iri in zip(matching.matcher.sides, pair, strict=True)
    ]
    row = pd.DataFrame(
        [[*pair, *labels]], columns=["source", "target", "source_label", "target_label"]
    )
    matching_review(session.project()).decide(row, "accepted")


@session.cached
def _questions(matching: Matching) -> pd.DataFrame:
    return matching.questions(_QUESTIONS)


@session.cached
def _drawing(matching: Matching, focus: Pair | None = None, wanted: str = "") -> Drawing:
    source, target = matching.matcher.sides
    return draw_alignment(source.onto, target.onto, matching, focus=focus, containing=wanted)
