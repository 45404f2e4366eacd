"""One spelling for each thing that axioms can say, so that no reader depends on the author's.

``A SubClassOf not B``, ``A and B SubClassOf Nothing`` and a disjoint union all say that A and B are
disjoint. The rewriting holds of crisp classes; degrees need the axioms as they were stated.
"""

from collections import defaultdict
from collections.abc import Iterator

from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.model import Trait
from workbench.ontology.axioms.reading import Kind, axioms, structural_axioms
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
    invert,
)
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL, RDFS

_ANYTHING = (None, OWL.Thing, RDFS.Literal)
_REVERSED = {
    Trait.FUNCTIONAL: Trait.INVERSE_FUNCTIONAL,
    Trait.INVERSE_FUNCTIONAL: Trait.FUNCTIONAL,
}


def simplified(axiom: ax.Axiom) -> Iterator[ax.Axiom]:
    """Axioms that together say the same: no equivalence, inverse axiom or disjoint union, no
    ``and`` on a right side or ``or`` on a left, and a property read forwards where it can be.

    >>> list(simplified(ax.SubClassOf("urn:A", And(("urn:B", Not("urn:C"))))))
    [SubClassOf(sub='urn:A', sup='urn:B'), DisjointClasses(members=('urn:A', 'urn:C'))]
    """
    if (parts := _rewritten(axiom)) is None:
        yield axiom
    for part in parts or ():
        yield from simplified(part)


def _rewritten(axiom: ax.Axiom) -> list[ax.Axiom] | None:
    match axiom:
        case ax.SubClassOf(sub, sup):
            return _inclusion(sub, sup)
        case ax.EquivalentClasses(a, b):
            return [ax.SubClassOf(a, b), ax.SubClassOf(b, a)]
        case ax.DisjointUnion(whole, members):
            return [ax.EquivalentClasses(whole, Or(members)), ax.DisjointClasses(members)]
        case ax.DisjointClasses((Or(parts), other) | (other, Or(parts))):
            return [ax.DisjointClasses((part, other)) for part in parts]
        case ax.Domain(role, And(parts)) | ax.Range(role, And(parts)):
            return [type(axiom)(role, part) for part in parts]
        case ax.Domain(Inverse(role), end):
            return [ax.Range(role, end)]
        case ax.Range(Inverse(role), end):
            return [ax.Domain(role, end)]
        case ax.ClassAssertion(individual, And(parts)):
            return [ax.ClassAssertion(individual, part) for part in parts]
        case ax.ClassAssertion(s, Not(Value(role, o)) | Only(role, Not(OneOf((o,))))):
            return [ax.NegativeAssertion(s, role, o)]
        case ax.NegativeAssertion(s, Inverse(role), o):
            return [ax.NegativeAssertion(o, role, s)]
    return _of_properties(axiom)


def _of_properties(axiom: ax.Axiom) -> list[ax.Axiom] | None:
    match axiom:
        case ax.EquivalentProperties(a, b):
            return [ax.SubPropertyOf(a, b), ax.SubPropertyOf(b, a)]
        case ax.InverseProperties(a, b):
            return [ax.EquivalentProperties(a, invert(b))]
        case ax.SubPropertyOf(Inverse(sub), sup):
            return [ax.SubPropertyOf(sub, invert(sup))]
        case ax.Characteristic(Inverse(role), trait):
            return [ax.Characteristic(role, _REVERSED.get(trait, trait))]
        case ax.Characteristic(role, Trait.SYMMETRIC):
            return [ax.SubPropertyOf(role, invert(role))]
        case ax.PropertyChain((a, b), sup) if a == b == sup:
            return [ax.Characteristic(sup, Trait.TRANSITIVE)]
        case ax.DisjointProperties((a, b)) if a == invert(b):
            return [ax.Characteristic(a, Trait.ASYMMETRIC)]
    return None


def _inclusion(sub: Expression, sup: Expression) -> list[ax.Axiom] | None:
    match sub, sup:
        case _, And(parts):
            return [ax.SubClassOf(sub, part) for part in parts]
        case Or(parts), _:
            return [ax.SubClassOf(part, sup) for part in parts]
        case Some(role, filler) | Count(role, "min", 1, filler), _ if filler in _ANYTHING:
            return [ax.Domain(role, sup)]
        case OWL.Thing, Only(role, filler):
            return [ax.Range(role, filler)]
        case OWL.Thing, Count(role, "max", 1, filler) if filler in _ANYTHING:
            return [ax.Characteristic(role, Trait.FUNCTIONAL)]
        case (OWL.Thing, Not(HasSelf(role))) | (HasSelf(role), OWL.Nothing):
            return [ax.Characteristic(role, Trait.IRREFLEXIVE)]
        case OWL.Thing, Not(part):
            return [ax.SubClassOf(part, OWL.Nothing)]
        case _, Not(other):
            return [ax.DisjointClasses((sub, other))]
        case And((a, b)), OWL.Nothing:
            return [ax.DisjointClasses((a, b))]
        case _, OWL.Nothing:
            return [ax.DisjointClasses((sub, sub))]
    return None


@per_ontology
def _by_kind(onto: Ontology) -> dict[type, list[ax.Axiom]]:
    found: dict[type, list[ax.Axiom]] = defaultdict(list)
    for axiom in structural_axioms(onto):
        for part in simplified(axiom):
            found[type(part)].append(part)
    return found


def simple(onto: Ontology, kind: type[Kind]) -> list[Kind]:
    """The axioms of one kind among the ``structural_axioms``, however they were spelled."""
    return _by_kind(onto).get(kind, [])  # type: ignore[return-value]


@per_ontology
def conditions(onto: Ontology) -> list[tuple[str, Expression]]:
    """Each named class with each unnamed one that it lies under, conjunctions taken apart."""
    included = (axiom for axiom in axioms(onto) if isinstance(axiom, ax.SubClassOf))
    bulk = (axiom for axiom in included if isinstance(axiom.sup, Some))
    sides = dict.fromkeys((axiom.sub, axiom.sup) for axiom in (*bulk, *simple(onto, ax.SubClassOf)))
    return [(sub, sup) for sub, sup in sides if isinstance(sub, str) and not isinstance(sup, str)]


def roles_that_are(onto: Ontology, trait: Trait) -> set[Property]:
    """The properties, read either way, that have a trait: an inverse may be functional."""
    return _by_trait(onto)[trait]


@per_ontology
def _by_trait(onto: Ontology) -> dict[Trait, set[Property]]:
    found: dict[Trait, set[Property]] = {trait: set() for trait in Trait}
    for axiom in simple(onto, ax.Characteristic):
        found[axiom.trait].add(axiom.role)
        found[_REVERSED.get(axiom.trait, axiom.trait)].add(invert(axiom.role))
    return found
