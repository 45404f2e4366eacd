"""Ranked retrieval, with the reasons for each answer."""

import streamlit as st

from workbench.fuzzy.labels import LOGICS, fuzzy_layer
from workbench.ontology.entities import entities
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_expression, write_name
from workbench.reasoning.questions import example_question, question, telling_classes
from workbench.reasoning.reasoner import Reasoner
from workbench.ui import widgets
from workbench.ui.ontology import choices
from workbench.ui.text import md

_LOGICS = {"zadeh": "Zadeh", "lukasiewicz": "Łukasiewicz", "classical": "Classical"}


def ask_panel(onto: Ontology) -> list[str]:
    """Gives the Python that repeats the question."""
    if not len(entities(onto).individuals):
        st.info("This ontology has no individuals to ask about. Open it together with its data.")
        return []
    reasoner = choices.reasoner(onto)
    classes, text = _inputs(onto, reasoner)
    with widgets.problems_shown():
        if (concept := question(onto, classes, text)) is None:
            st.info("Choose one or more classes, or write an expression.")
            return []
        found = reasoner.instances(concept)
        st.markdown(f"**{md(found.summary)}**")
        if len(found):
            left, right = st.columns([2, 3], gap="medium")
            with left:
                key = f"ontology:answers:{onto.fingerprint}:{reasoner.logic}:{found.concept}"
                event = choices.ranking(
                    onto,
                    found.table,
                    key=key,
                    on_select="rerun",
                    selection_mode="single-row-required",
                )
                widgets.download_table("All answers", found.table, f"{onto.name} answers")
            with right.container(border=True):
                st.caption(
                    "Why? Each line holds to at least its degree. Pick another row to see it."
                )
                individual = found.individuals[next(iter(event.selection.rows), 0)]
                st.html(reasoner.explain(individual, concept))
        return [
            f"reasoner = wb.Reasoner(project.ontology, logic={choices.chosen('logic')!r})",
            f"reasoner.instances({write_expression(onto, concept)!r}).table",
        ]
    return []


def _inputs(onto: Ontology, reasoner: Reasoner) -> tuple[list[str], str]:
    options = telling_classes(reasoner)
    wanted = choices.chosen("classes", options[:1])
    left, right = st.columns([3, 1], vertical_alignment="bottom")
    classes = left.multiselect(
        "Who is all of these?",
        options,
        [iri for iri in wanted if iri in options],
        format_func=lambda iri: write_name(onto, iri, "classes", labels=True).strip("'"),
        placeholder="Choose classes",
        **choices.saving("classes"),
    )
    declared = fuzzy_layer(onto).logic
    right.selectbox(
        "Logic",
        LOGICS,
        LOGICS.index(reasoner.logic),
        format_func=_LOGICS.__getitem__,
        help="With Zadeh, *and* takes the lower degree. With Łukasiewicz, shortfalls add up. "
        f"The ontology declares {_LOGICS.get(declared or '', 'none')}.",
        **choices.saving("logic"),
    )
    text = st.text_input(
        "And also, in Manchester syntax",
        choices.chosen("expression", ""),
        placeholder=example_question(onto),
        help="Join names or labels with and, or, not, some, only, value, min, max and exactly.",
        **choices.saving("expression"),
    )
    return classes, text
