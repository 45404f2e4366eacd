"""Who is in an expression if what is not known to hold does not hold.

OWL leaves it open whether a patient with no stated drug takes one. Here ``not``, ``only``, ``max``
and ``exactly`` go by the types, links and values that follow from the ontology, as a database query
would. Without them, the degrees are the reasoner's. Rows are ``entities(onto).individuals``.
"""

from collections.abc import Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core.sparse import Matrix, entries, incidence, widths
from workbench.fuzzy.membership import Degrees
from workbench.ontology.entities import entities, literal_mask
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    HasSelf,
    Inverse,
    Not,
    OneOf,
    Only,
    Or,
    Property,
    Some,
    Value,
    children,
    is_data_property,
)
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.store import Ontology, per_ontology, per_question
from workbench.ontology.terms import OWL
from workbench.reasoning import facts
from workbench.reasoning.degrees.links import representatives
from workbench.reasoning.degrees.values import DataRanges, Sample, value_of
from workbench.reasoning.degrees.world import DIGITS
from workbench.reasoning.reasoner import logic_of, reasoner_for


class DataValues(NamedTuple):
    """The ``degrees`` of individual by different value, and the ``sample`` of those values."""

    degrees: Matrix
    sample: Sample


def closed_degrees(onto: Ontology, expression: Expression) -> Degrees:
    """Every individual's degree in an expression, with "not known" taken for "no".

    >>> from workbench.ontology.terms import RDF
    >>> onto = Ontology.from_triples([("x:ann", "x:owns", "x:rex"), ("x:rex", RDF.type, "x:Dog")])
    >>> closed_degrees(onto, Not(Some("x:owns", "x:Dog"))).tolist()
    [0.0, 1.0]
    """
    if facts.needs_reasoner(onto) and not any(assumed_parts(expression)):
        return reasoner_for(onto).lower(expression)
    return _by_parts(onto, expression).round(DIGITS)


def assumed_parts(expression: Expression) -> Iterator[Expression]:
    """The outermost parts of an expression that hold because something is not stated."""
    if isinstance(expression, Not | Only) or getattr(expression, "bound", "min") != "min":
        yield expression
    else:
        for part in children(expression):
            yield from assumed_parts(part)


@per_ontology
def class_degrees(onto: Ontology) -> Matrix:
    """Individual by class, with the classes of ``class_hierarchy(onto).iris``."""
    if facts.needs_reasoner(onto) and len(entities(onto).individuals):
        return reasoner_for(onto).degree_matrix
    return facts.types(onto).astype(float)


@per_question
def link_degrees(onto: Ontology, role: Property) -> Matrix:
    """Individual by individual. Of the names that ``owl:sameAs`` joins, one is the value."""
    iri = role.property if isinstance(role, Inverse) else role
    reasoned = facts.needs_reasoner(onto) and iri in property_hierarchy(onto).position
    links = reasoner_for(onto).links(iri) if reasoned else facts.links(onto, iri).astype(float)
    links = links.T.tocsr() if isinstance(role, Inverse) else links
    if len(onto.pairs(OWL.sameAs)[0]):
        individuals = entities(onto).individuals
        first = np.zeros(len(individuals))
        first[np.unique(representatives(onto)[individuals], return_index=True)[1]] = 1
        links = (links @ sparse.diags_array(first)).tocsr()
        links.eliminate_zeros()
    return links


@per_question
def data_values(onto: Ontology, role: str) -> DataValues:
    """The values of a data property. Spellings of one value, as 5 and 5.0, share a column."""
    individuals = entities(onto).individuals
    if facts.needs_reasoner(onto):
        table = reasoner_for(onto).values(role)
        rows, ids, degrees = table.individual.to_numpy(), onto.ids(table.value), table.degree
    else:
        below = onto.ids([role, *property_hierarchy(onto).descendants(role)])
        said = np.isin(onto.p, below) & literal_mask(onto)[onto.o]
        used = np.unique(onto.o[said])
        rows, places, degrees = entries(incidence(individuals, used, (onto.s[said], onto.o[said])))
        ids = used[places]
    used, places = np.unique(ids, return_inverse=True)
    codes, _ = pd.factorize(pd.Series(list(map(value_of, onto.terms[used])), dtype=object))
    sample = Sample(onto.terms[used[np.unique(codes, return_index=True)[1]]])
    cells = pd.Series(np.asarray(degrees, float)).groupby([rows, codes[places]]).max()
    where = tuple(cells.index.get_level_values(axis).to_numpy(int) for axis in (0, 1))
    shape = len(individuals), len(sample.terms)
    return DataValues(sparse.csr_array((cells.to_numpy(), where), shape=shape), sample)


def value_degrees(onto: Ontology, role: str, data_range: Expression) -> Degrees:
    """How far each column of :func:`data_values` is known to lie in a data range."""
    sample = data_values(onto, role).sample
    if data_range == OWL.Thing:
        return np.ones(len(sample.terms))
    return DataRanges(onto, logic_of(onto)).bounds(data_range, sample)[0]


def _by_parts(onto: Ontology, expression: Expression) -> Degrees:
    both, individuals = logic_of(onto).both, entities(onto).individuals
    match expression:
        case str(iri) if iri in class_hierarchy(onto).position:
            return class_degrees(onto)[:, [class_hierarchy(onto).position[iri]]].toarray().ravel()
        case Not(part):
            return 1 - closed_degrees(onto, part)
        case And(parts):
            return reduce(both, (closed_degrees(onto, part) for part in parts))
        case Or(parts):
            return 1 - reduce(both, (1 - closed_degrees(onto, part) for part in parts))
        case OneOf(members):
            same, ids = representatives(onto), onto.ids(members)
            return np.isin(same[individuals], same[ids[ids >= 0]]).astype(float)
        case HasSelf(role):
            return link_degrees(onto, role).diagonal()
        case Value(role, value):
            return _at_least(onto, role, 1, OneOf((value,)))
        case Some(role, filler):
            return _at_least(onto, role, 1, filler)
        case Only(role, filler):
            return 1 - _at_least(onto, role, 1, filler, outside=True)
        case Count(role, "min", count, filler):
            return _at_least(onto, role, count, filler or OWL.Thing)
        case Count(role, "max", count, filler):
            return 1 - closed_degrees(onto, Count(role, "min", count + 1, filler))
        case Count(role, _, count, filler):
            ends = Count(role, "min", count, filler), Count(role, "max", count, filler)
            return closed_degrees(onto, And(ends))
    return np.full(len(individuals), float(expression == OWL.Thing))


def _at_least(
    onto: Ontology, role: Property, count: int, filler: Expression, outside: bool = False
) -> Degrees:
    """The conjunction of each individual's ``count`` best values in the filler, or outside it."""
    if isinstance(role, str) and is_data_property(onto, role):
        links, inside = data_values(onto, role).degrees, value_degrees(onto, role, filler)
    else:
        links, inside = link_degrees(onto, role), closed_degrees(onto, filler)
    logic, (rows, columns, strengths) = logic_of(onto), entries(links)
    found = np.full(links.shape[0], float(count == 0))
    if count and (enough := np.flatnonzero(widths(links) >= count)).size:
        degrees = logic.both(strengths, (1 - inside if outside else inside)[columns])
        ranked = degrees[np.lexsort((-degrees, rows))]
        best = ranked[(links.indptr[enough, None] + np.arange(count)).ravel()]
        found[enough] = logic.all_of(best, np.arange(len(enough)) * count)
    return found
