"""Ranked retrieval, with the reasons for each answer."""

from functools import partial

import streamlit as st

from workbench.fuzzy.labels import LOGICS, fuzzy_layer
from workbench.ontology.entities import entities
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_expression, write_name
from workbench.reasoning.questions import example_question, fuzzy_terms, question, telling_classes
from workbench.reasoning.reasoner import Reasoner
from workbench.ui import session, widgets
from workbench.ui.controls import fields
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
            st.info("Choose classes or fuzzy terms, or write an expression.")
            return []
        found = reasoner.instances(concept)
        st.markdown(f"**{md(found.summary)}**")
        if not len(found):
            _offer_less(classes, text)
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
    terms = {key: term.title for key, term in fuzzy_terms(onto).items()}
    classes = {
        iri: write_name(onto, iri, "classes", labels=True).strip("'")
        for iri in telling_classes(reasoner)
    }
    left, right = st.columns([3, 1], vertical_alignment="bottom")
    with left:
        chosen = fields.choices(
            "Who is all of these?",
            classes | terms,
            *choices.field("classes", list(classes)[:1]),
            placeholder="Choose classes or fuzzy terms",
        )
    declared = fuzzy_layer(onto).logic
    with right:
        fields.choice(
            "Logic",
            {logic: _LOGICS[logic] for logic in LOGICS},
            reasoner.logic,
            *choices.field("logic")[1:],
            help="With Zadeh, *and* takes the lower degree. With Łukasiewicz, shortfalls add up. "
            f"The ontology declares {_LOGICS.get(declared or '', 'none')}.",
        )
    text, save, key = choices.field("expression", "")
    fields.text(
        "And also, in Manchester syntax",
        text,
        save,
        key,
        placeholder=example_question(onto),
        help="Join names or labels with and, or, not, some, only, value, min, max and exactly.",
    )
    return chosen, text


def _offer_less(classes: list[str], text: str) -> None:
    """The page opens with a class chosen, which is easily overlooked when one adds to it."""
    if len(classes) + bool(text) > 1:
        alone = partial(session.remember, choices.PART, {"classes": [] if text else classes[-1:]})
        widgets.action("Ask about the last part alone", alone)
