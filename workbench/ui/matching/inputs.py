"""The second ontology, the settings, and the alignment that follows from them."""

from functools import partial
from typing import Any

import streamlit as st

import workbench as wb
from workbench.core.progress import Progress
from workbench.matching.inventory import KINDS
from workbench.matching.matcher import Matcher, Matching
from workbench.matching.solvers.solution import METHODS
from workbench.ontology.store import Ontology
from workbench.project import matchings
from workbench.ui import session, widgets

_KNOWLEDGE = ("kinds", "embeddings", "wordnet", "background")


def second_ontology() -> None:
    widgets.file_part(
        "Second ontology", matchings.OTHER, wb.load_ontology, "OWL, RDF, OBO or SKOS."
    )


def settings_panel() -> None:
    project = session.project()
    settings = matchings.matching_settings(project)

    kept = partial(widgets.setting, matchings.SETTINGS)
    inputs, method, knowledge = st.columns(3, gap="medium")
    with inputs:
        second_ontology()
        widgets.file_part(
            "Seed alignment",
            matchings.SEED,
            lambda source: wb.load_alignment(source).records,
            "Correspondences that you already have, as Alignment API RDF or SSSOM.",
        )
    with method:
        widgets.choose("Method", METHODS, settings["method"], **kept("method"))
        st.slider(
            "Threshold (higher gives fewer, surer matches)",
            0.05,
            0.95,
            settings["threshold"],
            0.05,
            **kept("threshold"),
        )
        st.toggle("At most one match for each entity", settings["one_to_one"], **kept("one_to_one"))
        st.multiselect("Kinds of entity", KINDS, settings["kinds"], **kept("kinds"))
    with knowledge:
        widgets.file_part(
            "Background ontology",
            matchings.BACKGROUND,
            wb.load_ontology,
            "A third ontology, whose synonyms can join the two.",
        )
        st.toggle(
            "Compare meanings with a language model",
            help="Downloads a model of 90 MB once. Your ontologies stay on this computer.",
            key="matching:embeddings",
            persist_state="session",
        )
        if session.on_loopback():
            st.text_input("WordNet folder", key="matching:wordnet", persist_state="session")


def outside_knowledge() -> dict[str, Any]:
    """Chosen in this tab and never saved, so that no project can cause a download or a read."""
    return {
        "embeddings": st.session_state.get("matching:embeddings", False),
        "wordnet": st.session_state.get("matching:wordnet") or None,
    }


def current_matching(source: Ontology, target: Ontology) -> Matching:
    """The project's alignment. An answer or a new threshold reuses the candidates."""
    options = matchings.match_options(session.project()) | outside_knowledge()
    with widgets.progress_bar() as progress:
        return _aligned(source, target, options, _progress=progress)


@session.cached
def _aligned(
    source: Ontology, target: Ontology, options: dict[str, Any], _progress: Progress
) -> Matching:
    knowledge = {name: options[name] for name in _KNOWLEDGE}
    matcher = _matcher(source, target, knowledge, _progress=_progress)
    return matcher.align(**{name: options[name] for name in options.keys() - knowledge.keys()})


@session.cached
def _matcher(
    source: Ontology, target: Ontology, knowledge: dict[str, Any], _progress: Progress
) -> Matcher:
    return Matcher(source, target, **knowledge, progress=_progress)
