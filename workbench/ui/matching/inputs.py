"""The second ontology, the settings, and the alignment that follows from them."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import workbench as wb
from workbench.core.errors import WorkbenchError
from workbench.core.files import Source, file_name
from workbench.core.progress import Progress
from workbench.core.reading import notes_of, with_notes
from workbench.matching.alignment import Alignment
from workbench.matching.inventory import KINDS
from workbench.matching.matcher import Matcher, Matching
from workbench.matching.solvers.solution import METHODS
from workbench.ontology.store import Ontology
from workbench.project import matchings
from workbench.ui import session, widgets
from workbench.ui.controls import fields

_KNOWLEDGE = ("kinds", "embeddings", "wordnet", "background")
_OUTSIDE = "outside_knowledge"


def read_alignment(source: Source) -> pd.DataFrame:
    """The table that a project keeps of an alignment, which knows its file and its reading."""
    alignment = wb.load_alignment(source)
    alignment.records.attrs["name"] = file_name(source)
    return with_notes(alignment.records, notes_of(alignment))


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
            read_alignment,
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
        st.toggle(
            "Also narrower and broader",
            settings["subsumption"],
            help="Gives each class that has no equal its nearest broader class on the other side.",
            **kept("subsumption"),
        )
        st.multiselect("Kinds of entity", KINDS, settings["kinds"], **kept("kinds"))
    with knowledge:
        widgets.file_part(
            "Background ontology",
            matchings.BACKGROUND,
            wb.load_ontology,
            "A third ontology, whose synonyms can join the two.",
        )
        known = outside_knowledge()
        st.toggle(
            "Compare meanings with a language model",
            known["embeddings"],
            help="Downloads a model of 90 MB once. Your ontologies stay on this computer.",
            **fields.bound("matching:embeddings", known["embeddings"], partial(_use, "embeddings")),
        )
        if session.on_loopback():
            folder = known["wordnet"] or ""
            fields.text("WordNet folder", folder, partial(_use, "wordnet"), "matching:wordnet")


def outside_knowledge() -> dict[str, Any]:
    """Only what was chosen in this tab, so that no project can cause a download or a read."""
    return {
        "embeddings": st.session_state.get(f"{_OUTSIDE}:embeddings", False),
        "wordnet": st.session_state.get(f"{_OUTSIDE}:wordnet") or None,
    }


def _use(name: str, value: object) -> None:
    st.session_state[f"{_OUTSIDE}:{name}"] = value
    session.remember(_OUTSIDE, {name: value})


def recall_knowledge() -> None:
    """Say so if the alignment was last made with outside knowledge that is now off."""
    last, now = session.project().get(_OUTSIDE, {}), outside_knowledge()
    titles = {"embeddings": "a language model", "wordnet": f"WordNet in {last.get('wordnet')}"}
    for name, title in titles.items():
        if last.get(name) and not now[name] and (name == "embeddings" or session.on_loopback()):
            value = True if name == "embeddings" else str(last[name])
            actions = {
                "Use it again": partial(_use, name, value),
                "Do without": partial(_use, name, False),
            }
            message = f"This was last matched with {title}, which a new visit does not turn on."
            widgets.remedy(message, actions, f"{_OUTSIDE}:{name}:again")


def current_matching(source: Ontology, target: Ontology) -> Matching:
    """The project's alignment. An answer or a new threshold reuses the candidates."""
    options = matchings.match_options(session.project()) | outside_knowledge()
    knowledge = {name: options.pop(name) for name in _KNOWLEDGE}
    with widgets.progress_bar() as progress:
        matcher = _matcher(source, target, knowledge, _progress=progress)
    try:
        matcher.oriented(options["seed"] or Alignment())
    except WorkbenchError:
        remove = partial(session.edit, "Remove the seed alignment", **{matchings.SEED: None})
        message = "The seed alignment is not used: it links nothing in these two ontologies."
        widgets.remedy(message, {"Remove the seed": remove}, "matching:stray seed")
        options["seed"] = None
    with widgets.progress_bar() as progress:
        return _aligned([source, target, knowledge], options, _matcher=matcher, _progress=progress)


@session.cached
def _aligned(
    inputs: list[Any], options: dict[str, Any], _matcher: Matcher, _progress: Progress
) -> Matching:
    """``inputs`` are what the matcher was made from."""
    return _matcher.align(**options, progress=_progress)


@session.cached
def _matcher(
    source: Ontology, target: Ontology, knowledge: dict[str, Any], _progress: Progress
) -> Matcher:
    return Matcher(source, target, **knowledge, progress=_progress)
