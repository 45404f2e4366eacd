"""The settings of a search, and the search itself."""

from typing import Any

import streamlit as st

from workbench.axioms.learner import learn_axioms
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.axioms.proposals import Proposals
from workbench.axioms.ranking.classifiers import EVIDENCE
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets

_PART = "axioms"
_DEFAULTS: dict[str, Any] = {"patterns": list(PATTERNS), "evidence": "both", "min_support": 2}
_RUNS_UNASKED = 200_000
"""Triples, up to which a search takes a few seconds."""


def pattern_title(name: str) -> str:
    return f"{name} {PATTERNS[name].title}"


def settings() -> dict[str, Any]:
    """The arguments of ``learn_axioms`` that the user has changed."""
    return session.project().get(_PART, {})


def settings_panel() -> None:
    project, now = session.project(), _DEFAULTS | settings()
    with st.form(f"axioms:settings:{project.version(_PART)}", border=False):
        chosen: dict[str, Any] = {
            "patterns": st.multiselect(
                "Patterns to search", list(PATTERNS), now["patterns"], format_func=pattern_title
            )
            or list(PATTERNS)
        }
        with st.container(horizontal=True, vertical_alignment="bottom"):
            chosen["min_support"] = st.number_input(
                "Fewest examples", min_value=1, value=now["min_support"], width=200
            )
            chosen["evidence"] = st.selectbox(
                "The classifiers see", EVIDENCE, EVIDENCE.index(now["evidence"]), width=200
            )
            if st.form_submit_button("Use these settings"):
                project.save(**{_PART: {k: v for k, v in chosen.items() if v != _DEFAULTS[k]}})
                st.rerun()


def current_proposals(onto: Ontology) -> Proposals | None:
    """The last result. A small ontology is searched at once, and a large one on request."""
    job: session.Job[Proposals] = session.Job("axioms", ontology=onto, settings=settings())
    if job.result is not None and not job.changed:
        return job.result
    if len(onto) > _RUNS_UNASKED:
        if not st.button("Learn axioms", type="primary", icon=":material/play_arrow:"):
            job.mark_if_outdated()
            st.caption(f"With {len(onto):,} triples, this can take minutes.")
            return job.result
        st.button("Stop", icon=":material/stop:")
    with widgets.progress_bar() as progress:
        job.keep(learn_axioms(onto, progress=progress, **settings()))
    if len(onto) > _RUNS_UNASKED:
        st.rerun()
    return job.result
