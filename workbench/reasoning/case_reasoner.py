"""Reasoning about cases, whose stated data values are taken to be all that they have."""

import numpy as np

from workbench.fuzzy.membership import Degrees
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, Restriction, named, walk
from workbench.ontology.schema import properties_that_are
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL
from workbench.reasoning.reasoner import Reasoner, reasoner_for


class _CaseReasoner(Reasoner):
    _all_values = True


@per_ontology
def case_reasoner(onto: Ontology) -> Reasoner:
    """The kept reasoner for cases, to which an individual's stated data values are all it has.

    A patient aged 30 is then known not to be old, though nothing says that one has a single age.
    """
    return _reasoner_of_values(onto, onto.pairs(OWL.onProperty)[1])


def case_bounds(onto: Ontology, concept: Expression) -> tuple[Degrees, Degrees]:
    """The bounds of :func:`case_reasoner`, also where no axiom restricts the concept's values."""
    roles = [named(part.property) for part in walk(concept) if isinstance(part, Restriction)]
    reasoner = case_reasoner(onto)
    if roles and not isinstance(reasoner, _CaseReasoner):
        reasoner = _reasoner_of_values(onto, onto.ids(roles))
    return reasoner.bounds(concept)


def _reasoner_of_values(onto: Ontology, properties: np.ndarray) -> Reasoner:
    """The ordinary reasoner does as well if none of these could have a further data value."""
    functional = onto.ids(list(properties_that_are(onto, "Functional")))
    restricted = np.intersect1d(entities(onto).data_properties, properties)
    return reasoner_for(onto) if np.isin(restricted, functional).all() else _closing_reasoner(onto)


@per_ontology
def _closing_reasoner(onto: Ontology) -> Reasoner:
    return _CaseReasoner(onto)
