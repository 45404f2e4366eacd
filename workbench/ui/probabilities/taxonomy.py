"""A network from the class taxonomy, as BayesOWL makes one."""

from functools import partial
from typing import Any

import streamlit as st

from workbench.bayes.inference.query import query
from workbench.bayes.model.network import draw_network
from workbench.bridge.bayesowl.fitting import taxonomy_network
from workbench.bridge.bayesowl.targets import load_probabilities
from workbench.core.files import Source, file_name
from workbench.core.words import counted
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.grid import Column, Place, Rows, grid, with_cells
from workbench.ui.controls.numbers import typed_probability
from workbench.ui.graph_view import graph_view
from workbench.ui.probabilities import inputs
from workbench.ui.text import md

_PART = "taxonomy"
_MOST_LISTED = 2000
_COUNTS, _STATED = "The counts of individuals", "Probabilities that I state"
_COLUMNS = [
    Column("Class", str.strip, optional=True),
    Column("Given", str.strip, optional=True),
    Column("Probability", typed_probability, optional=True),
]


def panel() -> list[str]:
    onto, project = inputs.needed_ontology(), session.project()
    saved = project.get(_PART, {})
    st.markdown(
        "Each class becomes a yes-or-no node, and the network obeys the taxonomy's subclasses, "
        "disjointness, unions and intersections."
    )
    hierarchy = class_hierarchy(onto)
    branches = [iri for iri in saved.get("classes", []) if iri in hierarchy.position]
    offered = dict.fromkeys(
        [*branches, *hierarchy.roots[:_MOST_LISTED], *hierarchy.iris[:_MOST_LISTED]]
    )
    left, right = st.columns(2)
    with left:
        fields.choices(
            "Branches",
            {iri: label(onto, iri) for iri in offered},
            branches,
            lambda chosen: session.update(_PART, {"classes": chosen}),
            f"{_PART}:classes",
            placeholder="The whole taxonomy",
        )
    basis = right.radio(
        "Fit it to",
        [_COUNTS, _STATED],
        int(saved.get("basis") == _STATED),
        horizontal=True,
        **widgets.setting(_PART, "basis"),
    )
    if basis == _STATED:
        _state_probabilities()
    stated = _stated()
    with widgets.problems_shown():
        fit = session.cached(taxonomy_network)(onto, stated, classes=branches or None)
        st.subheader(md(fit.summary), anchor=False)
        widgets.action("Use this network", partial(_use, onto), type="primary")
        drawing = draw_network(fit.network, session.cached(query)(fit.network))
        graph_view(drawing, "probabilities:taxonomy graph")
        with st.expander("Targets and logical relations"):
            st.dataframe(fit.table, hide_index=True)
            st.text("\n".join(fit.translation.logic))
    return [
        f"fit = wb.taxonomy_network(project.ontology, {stated!r}, classes={branches or None!r})",
        "fit.network",
    ]


def _rows() -> Rows:
    return session.project().get(_PART, {}).get("stated", [])


def _stated() -> dict[str, float] | None:
    """A row counts once it has a class and a number."""
    if session.project().get(_PART, {}).get("basis") != _STATED:
        return None
    return {f"{event} | {given or ''}": p for event, given, p in _rows() if event and p is not None}


def _use(onto: Ontology) -> None:
    chosen = session.project().get(_PART, {}).get("classes", [])
    branches = [iri for iri in chosen if iri in class_hierarchy(onto).position]
    fit = session.cached(taxonomy_network)(onto, _stated(), classes=branches or None)
    inputs.use_network(fit.network, "Translate the taxonomy")


def _state_probabilities() -> None:
    def save(cells: dict[Place, Any]) -> None:
        rows = with_cells(_rows(), cells, len(_COLUMNS))
        session.update(_PART, {"stated": rows}, "State a probability")

    def take(source: Source) -> None:
        found = load_probabilities(source).items()
        rows = [[*text.partition(" | ")[::2], probability] for text, probability in found]
        session.update(_PART, {"stated": [*_rows(), *rows]}, f"Load {file_name(source)}")
        session.notify(f"Added {counted(len(rows), 'row')} from {file_name(source)}.")

    typed, read = st.columns([2, 1])
    with typed:
        grid("Stated probabilities", _COLUMNS, _rows(), save, f"{_PART}:stated", growing=True)
        st.caption("“Given” is optional, as in `Human, not Male`.")
    with read:
        widgets.upload("A BayesOWL file of probabilities", "bayesowl", take)
