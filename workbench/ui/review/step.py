"""Going through proposals: accept or reject, take back, then apply or download."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.core.words import counted
from workbench.project.reviews import Patch, Review, Verdict, ontology_of
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.review.listing import Action, Column, listing
from workbench.ui.text import md

_WAITING, _ACCEPTED, _REJECTED = "To review", "Accepted", "Rejected"


def accept(review: Review, patch: Patch | None = None) -> Action:
    """``patch`` gives the triples that accepting a row adds to the ontology."""
    return Action("Accept", partial(review.decide, verdict="accepted", patch=patch), primary=True)


def reject(review: Review) -> Action:
    return Action("Reject", partial(review.decide, verdict="rejected"))


def decide(review: Review, rows: pd.DataFrame, verdict: Verdict | None) -> None:
    """For a control beside the list: record a verdict, and say what followed."""
    _told(lambda: review.decide(rows, verdict))


def review_step(
    review: Review,
    proposals: pd.DataFrame,
    *,
    columns: Mapping[str, Column],
    question: Callable[[pd.Series], str],
    explain: Callable[[pd.Series], None],
    actions: Sequence[Action],
    narrow: Callable[[pd.DataFrame], pd.DataFrame] = lambda rows: rows,
    also_search: Sequence[str] = (),
    when_done: str = "Nothing is waiting.",
) -> pd.Series | None:
    """List proposals beside the explanation of the one in hand, and give that one if it waits.

    ``question`` words a waiting row in plain text, and ``explain`` draws its evidence. ``narrow``
    draws the page's own filters and applies them to the waiting rows.
    """
    key = f"review:{review.topic}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        views = [_WAITING, _ACCEPTED, _REJECTED]
        view, save, name = fields.draft(f"{key}:view", _WAITING)
        looks = {"label_visibility": "collapsed", **fields.bound(name, view, save)}
        st.segmented_control("Show", views, default=view, required=True, **looks)
        words = fields.draft(f"{key}:words", "")
        fields.text("Mentioning", *words, placeholder="Part of a name", width=170)
        waiting = review.waiting(proposals)
        narrowed = narrow(waiting)
    lists = {_WAITING: narrowed, _ACCEPTED: review.progress(), _REJECTED: review.rows("rejected")}
    searched = [name for name, column in columns.items() if column.form == "text"]
    rows = _mentioning(lists[view], [*searched, *also_search], words[0])
    counts = " · ".join(f"{len(each):,} {name.lower()}" for name, each in lists.items())
    st.caption(counts + f" · {len(rows):,} found" * bool(words[0]))
    if rows.empty:
        empty = when_done if view == _WAITING else f"Nothing is {view.lower()} yet."
        st.info(md(f"Nothing here mentions “{words[0]}”." if len(lists[view]) else empty))
        return None

    def on_action(action: Action, keys: list[str]) -> None:
        """A filter may have changed since the press, but the verdict is on what was seen."""
        open_now = review.waiting(waiting) if view == _WAITING else lists[view]
        wanted = set(keys)
        meant = open_now.loc[[each in wanted for each in review.keys(open_now)]]
        if len(meant) < len(wanted):
            session.notify("The list had changed, so nothing was decided. Look at it again.")
        else:
            _told(lambda: action.run(meant))

    take_back = Action("Take back", partial(review.decide, verdict=None))
    left, right = st.columns([3, 2])
    with left:
        row = listing(
            f"{key}:{view}",
            rows,
            keys=review.keys,
            columns={**columns, "standing": Column("In the ontology")},
            question=question if view == _WAITING else lambda row: f"{view}: {review.title(row)}",
            actions=list(actions) if view == _WAITING else [take_back],
            on_action=on_action,
        )
    with right.container(border=True):
        if view == _WAITING:
            explain(row)
            return row
        st.caption(
            "Take back removes your verdict, so that the proposal is open again."
            + " What Apply added for it leaves the ontology." * ("standing" in rows)
        )
    return None


def apply_step(review: Review) -> None:
    """Offer what was accepted as one edit of the ontology, and as a download."""
    if (onto := review.project.ontology) is None:
        return
    standing, changes = review.standing(), review.patches()
    if standing.held_back:
        st.warning(
            f"{counted(len(standing.held_back), 'accepted change')} cannot be applied. The list "
            "of the accepted says why."
        )
    if not changes:
        return

    def apply() -> None:
        if count := review.apply():
            session.notify(f"Added {counted(count, 'change')} to {onto.name}.")
        if review.doubt:
            session.notify(f"The changes could not be checked in full. {review.doubt}")

    with st.container(horizontal=True, vertical_alignment="center", key="apply", width="content"):
        st.button(
            f"Apply {len(standing.ready):,} to the ontology" if standing.ready else "All applied",
            key=f"review:{review.topic}:apply",
            icon=":material/playlist_add_check:",
            type="primary",
            disabled=not standing.ready,
            on_click=apply,
        )
        widgets.download_ontology(
            "Accepted, as Turtle",
            lambda: ontology_of(changes, onto.prefixes),
            f"{onto.name} accepted",
            ".ttl",
            key=f"review:{review.topic}:download",
        )


def _told(deciding: Callable[[], list[str]]) -> None:
    try:
        remarks = deciding()
    except WorkbenchError as error:
        remarks = [error.cause]
    for remark in remarks:
        session.notify(remark)


def _mentioning(rows: pd.DataFrame, columns: Sequence[str], words: str) -> pd.DataFrame:
    if not words or rows.empty:
        return rows
    texts = rows[rows.columns.intersection(list(columns))].astype("str")
    found = [text.str.contains(words, case=False, regex=False) for _, text in texts.items()]
    return rows[pd.concat(found, axis=1).any(axis=1)]
