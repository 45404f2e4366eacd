"""Hide part of an ontology, learn axioms from the rest, and judge them by the whole."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score

from workbench.ontology import schema
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.store import Ontology, from_ids
from workbench.ontology.terms import RDF, RDFS
from workbench.reasoning.crisp.facts import asserted_types

PREDICATES = {"P1": RDFS.subClassOf, "P5": RDFS.domain, "P6": RDFS.range}
_LEAST_FACTS = 10


def with_every_type(onto: Ontology) -> Ontology:
    """The same ontology with each individual's superclasses asserted, as some publishers do."""
    classes = class_hierarchy(onto)
    who, kind = (asserted_types(onto) @ classes.closure).nonzero()
    members, kinds = onto.terms[entities(onto).individuals[who]], onto.terms[classes.ids[kind]]
    return onto.edit(add=((x, RDF.type, c) for x, c in zip(members, kinds, strict=True)))


def hide(
    onto: Ontology, seed: int, axioms: dict[str, float], types: float = 0, links: float = 0
) -> Ontology:
    """Delete at random these shares of each pattern's axioms, of types and of other facts."""
    found, chance = entities(onto), np.zeros(len(onto))
    about = np.isin(onto.s, found.individuals)
    chance[about & (onto.p == onto.id(RDF.type)) & np.isin(onto.o, found.classes)] = types
    chance[about & np.isin(onto.p, property_hierarchy(onto).ids)] = links
    for pattern, share in axioms.items():
        chance[onto.p == onto.id(PREDICATES[pattern])] = share
    kept = np.random.default_rng(seed).random(len(onto)) >= chance
    return from_ids(onto.terms, onto.s[kept], onto.p[kept], onto.o[kept])


class Recovery(NamedTuple):
    """Of the declared domains and ranges: those found, those that any proposal from the remaining
    types could find, and all."""

    found: int
    attested: int
    declared: int


def recovered_ends(whole: Ontology, given: Ontology, table: pd.DataFrame) -> Recovery:
    """Is a property's best proposal its declared class, or under it? No proposal is a miss."""
    classes, best = class_hierarchy(whole), {}
    for pattern, (role, kind) in zip(table.pattern[::-1], table.terms[::-1], strict=True):
        best[pattern, role] = kind
    members, kinds = given.pairs(RDF.type)
    found = attested = declared = 0
    for side, pattern in enumerate(("P5", "P6")):
        for role in set(whole.subjects(PREDICATES[pattern])):
            stated = whole.objects(role, PREDICATES[pattern])
            right = {under for kind in stated for under in classes.descendants(kind)}
            ends = given.pairs(role)[side]
            if right and len(ends) >= _LEAST_FACTS:
                declared += 1
                found += best.get((pattern, role)) in right
                attested += not right.isdisjoint(given.terms[kinds[np.isin(members, ends)]])
    return Recovery(found, attested, declared)


def average_precisions(whole: Ontology, table: pd.DataFrame) -> dict[str, float]:
    """For each pattern, how well the score puts first the proposals that ``whole`` entails.

    A property for which ``whole`` names no such class is not judged. A pattern with no right
    proposal scores 0.
    """
    classes, properties = class_hierarchy(whole), property_hierarchy(whole)
    truths = {"P1": classes.closure, "P5": schema.domains(whole), "P6": schema.ranges(whole)}
    precisions = {}
    for pattern, matrix in truths.items():
        rows, truth = table[table.pattern == pattern], matrix.toarray()
        position = (classes if pattern == "P1" else properties).position
        first = np.array([position[terms[0]] for terms in rows.terms], int)
        second = np.array([classes.position[terms[1]] for terms in rows.terms], int)
        judged = truth[first].any(axis=1)
        right = truth[first, second][judged]
        precisions[pattern] = (
            float(average_precision_score(right, rows.score[judged])) if right.any() else 0.0
        )
    return precisions


def recall(whole: Ontology, given: Ontology, table: pd.DataFrame, pattern: str) -> float:
    """The share of hidden axioms about terms in use that a proposal states or sharpens."""
    classes, predicate = class_hierarchy(whole), PREDICATES[pattern]
    proposed = {
        (first, above)
        for first, kind in table.terms[table.pattern == pattern]
        for above in classes.ancestors(kind)
    }
    in_use = set(given.objects(None, RDF.type) if pattern == "P1" else given.terms[given.p])
    hidden = [
        (s, o) in proposed
        for s, p, o in whole.triples(p=predicate)
        if s in in_use and o in classes.position and (s, p, o) not in given
    ]
    return float(np.mean(hidden)) if hidden else np.nan
