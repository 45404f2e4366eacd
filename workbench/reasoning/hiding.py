"""Which names would give some classes or properties away to a learner that must not see them."""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

import numpy as np

from workbench.ontology.entities import entities
from workbench.ontology.expressions import named
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.schema import disjointness
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL, RDF, RDFS, Triple
from workbench.reasoning.closed_world import class_degrees, data_values, link_degrees
from workbench.reasoning.crisp.properties import implying_roles
from workbench.reasoning.facts import needs_reasoner
from workbench.reasoning.reasoner import reasoner_for

_LEADING_IN = (
    *(RDF.type, RDFS.subClassOf, OWL.equivalentClass, RDFS.domain, RDFS.range),
    *(RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf),
)
_ROUNDING = 1e-6


def telltales(onto: Ontology, names: Collection[str], known: Iterable[Triple] = ()) -> set[str]:
    """These classes and properties, and those that restate them or partly follow from them alone.

    A class is restated by those under it and by those stated to be disjoint from it. What follows
    is found by emptying all of these and reasoning again, with the ``known`` statements added: if
    the ill are treated by definition, then fewer are "treated" once nobody is ill.
    """
    if not (hidden := _restating(onto, names)):
        return hidden
    ids = onto.ids(hidden)
    declared = (onto.p == onto.id(RDF.type)) & np.isin(onto.s, ids)
    cut = np.isin(onto.s, ids) | np.isin(onto.p, ids)
    cut |= np.isin(onto.o, ids) & np.isin(onto.p, onto.ids(_LEADING_IN))
    columns = (onto.terms[column[cut & ~declared]] for column in (onto.s, onto.p, onto.o))
    blind = blinded(onto, zip(*columns, strict=True), known)
    before, after = _amounts(onto), _amounts(blind)
    return hidden | {name for name in before if after.get(name, 0) < before[name] - _ROUNDING}


def blinded(onto: Ontology, removed: Iterable[Triple], known: Iterable[Triple] = ()) -> Ontology:
    """The ontology without some statements and with the ``known`` ones. No individual is lost."""
    return _edited(onto)(frozenset(removed), frozenset(known))


@per_ontology
def _edited(onto: Ontology) -> Callable[[frozenset[Triple], frozenset[Triple]], Ontology]:
    """Keeps the last few results, whose reasoners the next question will want again."""

    @lru_cache(maxsize=2)
    def edited(removed: frozenset[Triple], known: frozenset[Triple]) -> Ontology:
        ends = onto.ids({end for s, _, o in removed for end in (s, o)})
        touched = onto.terms[np.intersect1d(ends, entities(onto).individuals)]
        kept = ((name, RDF.type, OWL.NamedIndividual) for name in touched)
        return onto.edit(add=[*known, *kept], remove=removed)

    return edited


def _restating(onto: Ontology, names: Collection[str]) -> set[str]:
    classes, properties = class_hierarchy(onto), property_hierarchy(onto)
    own = {name for name in names if name in classes.position}
    rivals = disjointness(onto).rivals([classes.position[name] for name in own])
    own |= {classes.iris[rival] for rival in rivals}
    found = {below for name in own for below in classes.descendants(name)}
    if own and needs_reasoner(onto):
        links = reasoner_for(onto).subclass_links
        found.update(links.subclass[links.superclass.isin(own)])
    roles = (name for name in names if name in properties.position)
    return found | {named(below) for role in roles for below in implying_roles(onto, role)}


def _amounts(onto: Ontology) -> dict[str, float]:
    """The sum of all degrees in each class and property. Fewer statements can only lower it."""
    terms, found = onto.terms, entities(onto)
    amounts = dict(zip(class_hierarchy(onto).iris, class_degrees(onto).sum(axis=0), strict=True))
    amounts |= {iri: link_degrees(onto, iri).sum() for iri in terms[found.object_properties]}
    return amounts | {p: data_values(onto, p).degrees.sum() for p in terms[found.data_properties]}
