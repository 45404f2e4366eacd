"""Choosing the examples of a class, and the search for what defines it."""

from functools import partial
from typing import Any

import streamlit as st

from workbench.axioms.classes.definitions import Definitions
from workbench.axioms.classes.examples import typed_examples
from workbench.axioms.classes.learner import LONGEST, learn_class
from workbench.core.sparse import column_counts
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology
from workbench.project.axioms.definitions import DefinitionReview
from workbench.project.following.belonging import identity
from workbench.reasoning.facts import types
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.numbers import typed_number
from workbench.ui.controls.starting import Start

PART = "definitions"
_TYPED, _REST = "typed", "rest"
_TYPED_TITLE = "A list, an expression or a query…"
_HINT = "An individual on each line, a class expression, or a SPARQL query"


def field(name: str, default: Any = None) -> tuple[Any, fields.Save, str]:
    """The value, ``save`` and key of a choice that the project remembers. It makes no step."""
    value = session.project().get(PART, {}).get(name, default)
    return value, lambda new: session.remember(PART, {name: new}), f"{PART}:{name}"


def arguments(onto: Ontology) -> dict[str, Any]:
    """The arguments of ``learn_class`` that the user has chosen."""

    def side(name: str) -> Any:
        if (chosen := field(name)[0]) == _TYPED:
            return typed_examples(field(f"typed_{name}", "")[0])
        return chosen if chosen in _classes(onto) else None

    ignored = [name for name in field("ignore", [])[0] if name in _names(onto)]
    given = {
        "positives": side("positives"),
        "negatives": side("negatives"),
        "ignore": ignored + DefinitionReview(session.project()).brought_classes(onto),
        "fuzzy": field("fuzzy")[0],
        "max_length": field("max_length")[0],
    }
    return {name: value for name, value in given.items() if value}


def current_definitions(onto: Ontology) -> Definitions | None:
    """Draws the choices and the button, and gives the last result for this ontology."""
    offers = {_TYPED: _TYPED_TITLE, **_classes(onto)}
    left, right = st.columns(2)
    with left:
        _side("What defines", "positives", offers, None, placeholder="Choose a class")
    with right:
        _side("Compared with", "negatives", {_REST: "The others of their kind", **offers}, _REST)
    widgets.folded("Settings", _settings, onto, icon=":material/tune:", key="definitions:settings")
    given, which = arguments(onto), identity(session.project().get, "ontology")
    chosen = {**given, "ignore": field("ignore", [])[0]}
    job: session.Job[Definitions] = session.Job(PART, ontology=onto, choices=chosen, input=which)
    with st.container(horizontal=True):
        start = Start("Learn a definition", icon=":material/play_arrow:")
    start.run(
        lambda progress: learn_class(onto, progress=progress, **{"positives": [], **given}),
        job.keep,
    )
    if "input" in job.changed:
        return None  # Another ontology's definitions must not be accepted into this one.
    job.mark_if_outdated()
    return job.result


def _side(title: str, name: str, offers: dict[str, str], default: str | None, **looks: Any) -> None:
    fields.choice(title, offers, *field(name, default), **looks)
    if field(name)[0] == _TYPED:
        fields.long_text(f"The {name}", *field(f"typed_{name}", ""), placeholder=_HINT)


def _settings(onto: Ontology) -> None:
    fields.choices("Do not use", _names(onto), *field("ignore", []), placeholder="Use everything")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        read = partial(typed_number, least=3, most=60, whole=True)
        fields.number("Most symbols", *field("max_length", LONGEST), read, width=200)
        hint = "A value just short of a threshold then counts to some degree."
        fields.toggle("Fuzzy thresholds", *field("fuzzy", False), help=hint)


@per_ontology
def _classes(onto: Ontology) -> dict[str, str]:
    """The classes that have members, with how many."""
    sizes = zip(class_hierarchy(onto).iris, column_counts(types(onto, 0.5)), strict=True)
    titles = {iri: f"{label(onto, iri)} ({size:,})" for iri, size in sizes if size}
    return dict(sorted(titles.items(), key=lambda entry: entry[1].casefold()))


@per_ontology
def _names(onto: Ontology) -> dict[str, str]:
    found = entities(onto)
    properties = [*onto.terms[found.data_properties], *onto.terms[found.object_properties]]
    return {iri: label(onto, iri) for iri in (*properties, *_classes(onto))}
