"""The settings of a search, and the search itself."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from workbench.axioms.counting.search import Search
from workbench.axioms.learner import learn_axioms
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.axioms.proposals import Proposals
from workbench.axioms.ranking.classifiers import EVIDENCE
from workbench.core.progress import Progress
from workbench.core.words import counted
from workbench.ontology.store import Ontology
from workbench.project.axioms.rules import AxiomReview
from workbench.project.following.belonging import identity
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.numbers import typed_number, typed_probability
from workbench.ui.controls.starting import Start
from workbench.ui.text import md

PATTERN_TITLES = {name: f"{name} {pattern.title}" for name, pattern in PATTERNS.items()}

_PART = "axioms"
_DEFAULTS: dict[str, Any] = {
    "patterns": [],
    "evidence": "both",
    "min_support": Search.min_support,
    "min_confidence": Search.min_confidence,
    "top": 2000,
    "budget": Search.budget,
    "rejected": [],
}
_count = partial(typed_number, least=1, whole=True)
_NUMBERS: dict[str, tuple[str, Any]] = {
    "min_support": ("Fewest examples", _count),
    "min_confidence": ("Least confidence", typed_probability),
    "top": ("Most proposals of a pattern", _count),
    "budget": ("Budget of steps for a pattern", _count),
}
_RUNS_UNASKED = 200_000
"""Triples, up to which a search takes a few seconds."""


def settings() -> dict[str, Any]:
    """The arguments of ``learn_axioms`` that the user has changed."""
    stored = session.project().get(_PART, {})
    still = _rejected(AxiomReview(session.project()))
    stored["rejected"] = [
        (p, terms) for p, terms in stored.get("rejected", []) if (p, terms) in still
    ]
    return {name: value for name, value in stored.items() if value != _DEFAULTS.get(name)}


def _rejected(review: AxiomReview) -> list[tuple[str, list[str]]]:
    rows = review.rows("rejected")
    return list(zip(rows.pattern, map(list, rows.terms), strict=True))


def _change(name: str, value: object) -> None:
    session.update(_PART, {name: value})


def settings_panel() -> None:
    now = _DEFAULTS | settings()

    def field(name: str) -> tuple[Any, fields.Save, str]:
        return now[name], partial(_change, name), f"{_PART}:{name}"

    fields.choices("Patterns to search", PATTERN_TITLES, *field("patterns"), placeholder="All")
    with st.container(horizontal=True):
        for name, (label, read) in _NUMBERS.items():
            fields.number(label, *field(name), read, width=200)
        fields.choice("The classifiers see", EVIDENCE, *field("evidence"), width=200)


def offer_alternatives(review: AxiomReview) -> None:
    """A new search reorders the list, so it waits to be asked for."""
    rejected = _rejected(review)
    if len(rejected) > len(settings().get("rejected", [])):
        note = "Look for alternatives to the rejected axioms"
        st.button(
            f"Look for alternatives to {counted(len(rejected), 'rejected axiom')}",
            key="axioms:alternatives",
            icon=":material/search:",
            help="Searches again, for the weaker axioms and the runners-up that they kept out.",
            on_click=session.update,
            args=(_PART, {"rejected": rejected}, note),
        )


def headline(onto: Ontology, proposals: Proposals) -> None:
    """How many proposals there are, and a control for each that a setting kept out."""
    if len(proposals) or not proposals.shortfalls:
        summary = replace(proposals, left_out=(), notes=()).summary
        st.markdown(f"**{md(onto.name)}**: {summary}")
    for number, (cause, remedies) in enumerate(proposals.shortfalls):
        actions = {way.label: partial(_change, way.keyword, way.value) for way in remedies}
        widgets.remedy(cause, actions, f"axioms:shortfall:{number}")


def current_proposals(onto: Ontology) -> Proposals | None:
    """The last result, less the rejected. A large ontology is searched only on request."""
    found = _searched(onto)
    return None if found is None else AxiomReview(session.project()).standing_proposals(found)


def _searched(onto: Ontology) -> Proposals | None:
    which = identity(session.project().get, "ontology")
    job: session.Job[Proposals] = session.Job(
        "axioms", ontology=onto, settings=settings(), input=which
    )
    if job.result is not None and not job.changed:
        return job.result

    def search(progress: Progress) -> Proposals:
        return learn_axioms(onto, progress=progress, **settings())

    if len(onto) <= _RUNS_UNASKED:
        with widgets.progress_bar() as progress:
            return job.keep(search(progress))
    with st.container(horizontal=True):
        start = Start("Learn axioms", icon=":material/play_arrow:")
    start.run(search, job.keep)
    if job.result is not None and not job.changed:
        st.rerun()
    st.caption(f"With {len(onto):,} triples, this can take minutes.")
    if "input" in job.changed:
        return None  # Another ontology's axioms must not be accepted into this one.
    job.mark_if_outdated()
    return job.result
