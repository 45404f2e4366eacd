"""Helping a user to a question that the ontology can answer."""

from collections.abc import Sequence

import numpy as np

from workbench.fuzzy.states import fuzzy_properties, property_memberships
from workbench.ontology.entities import entities
from workbench.ontology.expressions import And, Expression, Some
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import parse_expression, write_expression
from workbench.ontology.terms import OWL
from workbench.reasoning.reasoner import Reasoner


def question(onto: Ontology, classes: Sequence[str], text: str) -> Expression | None:
    """All of some classes and, unless it is blank, a Manchester expression."""
    parts = (*classes, parse_expression(onto, text)) if text.strip() else tuple(classes)
    return And(parts) if len(parts) > 1 else next(iter(parts), None)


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
