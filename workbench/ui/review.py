"""The one review step: go through proposals, accept or reject, then apply or download."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, blank
from workbench.project.reviews import Patch, Review, Verdict
from workbench.project.storage.fingerprints import fingerprint
from workbench.ui import session, widgets

_ACTIONS: list[tuple[str, Verdict | None, str]] = [
    ("Accept", "accepted", "check"),
    ("Reject", "rejected", "close"),
    ("Take back", None, "undo"),
]


def review_step(
    review: Review,
    proposals: pd.DataFrame,
    *,
    columns: Mapping[str, Any],
    explain: Callable[[pd.Series], None],
    patch: Patch | None = None,
) -> None:
    """List proposals beside the explanation of the one in hand.

    ``columns`` maps those to show to a title or a column configuration. ``explain`` draws one
    waiting row. ``patch`` gives the triples that accepting a row adds to the ontology.
    """
    lists = {
        "To review": review.waiting(proposals),
        "Accepted": review.rows("accepted"),
        "Rejected": review.rows("rejected"),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        view = st.segmented_control(
            "Show",
            list(lists),
            default="To review",
            required=True,
            key=f"review:{review.topic}:view",
            label_visibility="collapsed",
        )
        st.caption(" · ".join(f"{len(rows):,} {name.lower()}" for name, rows in lists.items()))
    rows = lists[str(view)]
    if rows.empty:
        st.info(
            "Nothing is waiting." if view == "To review" else f"Nothing is {str(view).lower()} yet."
        )
        return
    listing, detail = st.columns([3, 2])
    picked = listing.dataframe(
        rows.reindex(columns=list(columns)),
        column_config=dict(columns),
        hide_index=True,
        on_select="rerun",
        selection_mode="multi-row",
        # A selection is a list of positions, so it must not outlive the list that it was made in.
        key=f"review:{review.topic}:{fingerprint(rows[review.identity])}",
    ).selection.rows
    chosen = rows.iloc[picked or [0]]
    with detail.container(border=True):
        with st.container(horizontal=True):
            for label, verdict, icon in _ACTIONS[:2] if view == "To review" else _ACTIONS[2:]:
                st.button(
                    label if len(chosen) == 1 else f"{label} {len(chosen)}",
                    key=f"review:{review.topic}:{label}",
                    icon=f":material/{icon}:",
                    type="primary" if verdict == "accepted" else "secondary",
                    on_click=review.decide,
                    args=(chosen, verdict, patch),
                )
        if view == "To review":
            explain(chosen.iloc[-1])
        else:
            st.caption("Tick rows to return them to the waiting list; with none, the first goes.")


def apply_step(review: Review) -> None:
    """Offer what was accepted as an undoable edit of the ontology, and as a download."""
    onto, patches = review.project.ontology, review.patches()
    if onto is None or not patches:
        return
    unapplied = len(review.patches(missing_from=onto))
    header = (blank(), RDF.type, OWL.Ontology)
    triples = [header, *(triple for patch in patches for triple in patch)]
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(
            f"Apply {unapplied} to the ontology" if unapplied else "All applied",
            key=f"review:{review.topic}:apply",
            icon=":material/playlist_add_check:",
            disabled=not unapplied,
        ):
            session.notify(f"Added {review.apply()} to the ontology.")
            st.rerun()
        widgets.download_ontology(
            "Accepted, as Turtle",
            lambda: Ontology.from_triples(triples, prefixes=onto.prefixes),
            f"{onto.name} accepted",
            ".ttl",
            key=f"review:{review.topic}:download",
        )
