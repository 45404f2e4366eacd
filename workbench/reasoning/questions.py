"""Helping a user to a question that the ontology can answer."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from workbench.core.errors import AmbiguousName, WorkbenchError
from workbench.fuzzy.states import fuzzy_properties, property_memberships, property_states
from workbench.ontology.entities import entities
from workbench.ontology.expressions import And, Expression, Some
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.syntaxes.manchester import parse_expression, write_expression
from workbench.ontology.terms import OWL
from workbench.reasoning.reasoner import Reasoner


class FuzzyTerm(NamedTuple):
    """Having a value that a fuzzy datatype describes, under a ``title`` such as "price is low"."""

    title: str
    concept: Some


@per_ontology
def fuzzy_terms(onto: Ontology) -> dict[str, FuzzyTerm]:
    """Each fuzzy state of each property, by a key that :func:`question` takes like a class."""
    return {
        f"{iri} {state.iri}": FuzzyTerm(f"{label(onto, iri)} is {name}", Some(iri, str(state.iri)))
        for iri in fuzzy_properties(onto)
        for name, state in property_states(onto, iri).items()
    }


def question(onto: Ontology, classes: Sequence[str], text: str) -> Expression | None:
    """All of some classes or fuzzy terms and, unless it is blank, a Manchester expression.

    The text may also be a fuzzy term by itself.
    """
    terms = fuzzy_terms(onto)
    parts: list[Expression] = [terms[key].concept if key in terms else key for key in classes]
    parts += [_typed(onto, text)] if text.strip() else []
    return And(tuple(parts)) if len(parts) > 1 else next(iter(parts), None)


def _typed(onto: Ontology, text: str) -> Expression:
    words = text.strip(" '").casefold()
    meant = [
        term
        for term in fuzzy_terms(onto).values()
        if words in (term.title.casefold(), label(onto, str(term.concept.filler)).casefold())
    ]
    try:
        return parse_expression(onto, text)
    except WorkbenchError:
        if len(meant) > 1:
            raise AmbiguousName(text.strip(), [term.title for term in meant]) from None
        if not meant:
            raise
        return meant[0].concept


def telling_classes(reasoner: Reasoner, most: int = 1000) -> list[str]:
    """The classes with members: first those whose degrees vary the most, then the largest."""
    degrees, onto = reasoner.degree_matrix, reasoner.ontology
    members, graded = (
        np.bincount(columns, minlength=degrees.shape[1])
        for columns in (degrees.indices, degrees.indices[degrees.data < 1])
    )
    order = np.lexsort((-members, -graded))[: min(most, np.count_nonzero(members))]
    return onto.terms[entities(onto).classes[order]].tolist()


def example_question(onto: Ontology) -> str:
    """An expression in the ontology's own words, to show the syntax by."""
    examples = [
        Some(p, str(property_memberships(onto, p)[0].iri)) for p in fuzzy_properties(onto)[:1]
    ]
    examples += [Some(p, OWL.Thing) for p in onto.terms[entities(onto).object_properties[:1]]]
    return write_expression(onto, examples[0], labels=True) if examples else ""
