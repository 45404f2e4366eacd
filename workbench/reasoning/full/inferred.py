"""The crisp subsumptions that the reasoner of degrees cannot find by itself."""

from functools import lru_cache

from workbench.core.progress import Clock
from workbench.fuzzy.labels import fuzzy_layer
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import structural_axioms
from workbench.ontology.expressions import Count, HasSelf, Inverse, Not, OneOf, Only, Or
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL, RDF
from workbench.reasoning.full.theory import FACTS, Theory, parts_of, schema_of, signature, theory_of
from workbench.reasoning.full.verdicts import can_clash, classified, names_individuals

_W3 = "http://www.w3.org/"
_SHARE = 1 / 3
"""Of the time limit, since nobody asked for this search and its result only raises degrees."""
_HARD = Count, HasSelf, Inverse, Not, OneOf, Only, Or, ax.DisjointUnion


@per_ontology
def crisp_subsumptions(onto: Ontology) -> list[tuple[str, str]]:
    """Classes with their nearest superclasses, or with owl:Nothing, by axioms without degrees."""
    schema = tuple(a for a in structural_axioms(onto) if not isinstance(a, FACTS))
    defining = any(
        isinstance(axiom, ax.EquivalentClasses)
        or (isinstance(axiom, ax.SubClassOf) and not isinstance(axiom.sub, str))
        for axiom in schema
    )
    hard = _HARD + (ax.InverseProperties, ax.Characteristic, ax.PropertyChain) * defining
    if not any(isinstance(part, hard) for part in parts_of(schema)):
        return []
    return _classified(onto)


@per_ontology
def crisp_empty_classes(onto: Ontology) -> set[str]:
    """The classes that the axioms without degrees leave without members."""
    found = _classified(onto) if can_clash(_bearing_on_classes(onto)) else []
    return {sub for sub, sup in found if sup == OWL.Nothing}


def _bearing_on_classes(onto: Ontology) -> Theory:
    facts = names_individuals(a for a in structural_axioms(onto) if not isinstance(a, FACTS))
    return theory_of(onto) if facts else schema_of(onto)


def _classified(onto: Ontology) -> list[tuple[str, str]]:
    theory = _bearing_on_classes(onto)
    vague = _vague_names(onto, theory)
    pairs = zip(theory.axioms, theory.signatures, strict=True)
    return _subsumptions(tuple(a for a, names in pairs if vague.isdisjoint(names)), theory.data)


@lru_cache(4)
def _subsumptions(axioms: tuple[ax.Axiom, ...], data: frozenset[str]) -> list[tuple[str, str]]:
    """Kept by the axioms, so that a change to the facts or the labels costs no new search."""
    verdict = classified(Theory(list(axioms), data), Clock().part(_SHARE))
    if verdict.consistent is False:
        return []
    pairs = [(sub, sup) for sub, above in verdict.above.items() for sup in above]
    return sorted([*pairs, *((iri, OWL.Nothing) for iri in verdict.empty)])


def _vague_names(onto: Ontology, theory: Theory) -> set[str]:
    """The names that can have a degree between 0 and 1, for which reasoning by cases fails."""
    layer = fuzzy_layer(onto)
    vague = {*layer.datatypes, *layer.concepts, *layer.roles}
    for predicate, graded in layer.degrees.items():
        for _, value in (pair for pair, degree in graded.items() if degree < 1):
            vague.add(value if predicate == RDF.type or predicate.startswith(_W3) else predicate)
    flows = [flow for axiom in (theory.axioms if vague else ()) for flow in _flows(axiom)]
    while more := [to for start, to in flows if not vague.isdisjoint(start) and to - vague]:
        vague.update(*more)
    return vague


def _flows(axiom: ax.Axiom) -> list[tuple[list[str], set[str]]]:
    """From which names an axiom passes degrees, and to which."""
    match axiom:
        case ax.SubClassOf(a, b) | ax.SubPropertyOf(a, b) | ax.Domain(a, b) | ax.Range(a, b):
            ways = [(a, b)]
        case ax.EquivalentClasses(a, b):
            ways = [(x, y) for x, y in ((a, b), (b, a)) if isinstance(y, str)]
        case ax.EquivalentProperties() | ax.InverseProperties() | ax.PropertyChain():
            ways = [(axiom, axiom)]  # type: ignore[list-item]
        case _:
            ways = []
    return [(signature(start), set(signature(end)) - {OWL.Thing}) for start, end in ways]
