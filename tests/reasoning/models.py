"""Fuzzy semantics evaluated on finite interpretations, and random axioms to try them on."""

from dataclasses import dataclass
from functools import reduce
from itertools import product

import numpy as np

from tests.turtle import EX
from workbench.fuzzy.authoring import graded_triples, membership_triples
from workbench.fuzzy.membership import Membership
from workbench.ontology.expressions import (
    And,
    Count,
    HasSelf,
    Inverse,
    Not,
    OneOf,
    Only,
    Or,
    Some,
    Value,
    expression_triples,
    list_triples,
    property_triples,
)
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, literal

LOGICS = ("zadeh", "lukasiewicz")
CURVES = {
    EX.low: Membership("leftshoulder", (0, 4)),
    EX.lowish: Membership("leftshoulder", (1, 5)),
    EX.middle: Membership("triangular", (0, 2, 4)),
    EX.high: Membership("rightshoulder", (2, 4)),
}


@dataclass
class Models:
    """Many interpretations at once, along the first axis. Named individuals come first."""

    logic: str
    names: list
    classes: dict
    roles: dict
    sizes: np.ndarray | None = None

    def both(self, p, q):
        return np.minimum(p, q) if self.logic == "zadeh" else np.maximum(p + q - 1, 0)

    def role(self, role):
        if isinstance(role, Inverse):
            return self.roles[role.property].swapaxes(1, 2)
        return self.roles[role]

    def of(self, e):
        ones = np.ones_like(next(iter(self.classes.values())))
        match e:
            case str():
                curves = {iri: curve(self.sizes) for iri, curve in CURVES.items() if iri == e}
                return {OWL.Thing: ones, **self.classes, **curves}[e]
            case Not(part):
                return 1 - self.of(part)
            case And(parts):
                return reduce(self.both, map(self.of, parts))
            case Or(parts):
                return self.of(Not(And(tuple(map(Not, parts)))))
            case OneOf(members):
                return ones * np.isin(range(ones.shape[1]), list(map(self.names.index, members)))
            case Some(EX.size, filler) | Only(EX.size, filler):
                return self.of(filler)
            case Some(role, filler):
                return self.of(Count(role, "min", 1, filler))
            case Only(role, filler):
                return 1 - self.of(Some(role, Not(filler)))
            case Value(role, name):
                return self.role(role)[:, :, self.names.index(name)]
            case HasSelf(role):
                return np.diagonal(self.role(role), axis1=1, axis2=2)
            case Count(role, "min", count, filler):
                each = np.sort(self.both(self.role(role), self.of(filler or OWL.Thing)[:, None]))
                enough = count <= each.shape[2]
                return enough * reduce(self.both, each.transpose(2, 0, 1)[::-1][:count], ones)
            case Count(role, "max", count, filler):
                return 1 - self.of(Count(role, "min", count + 1, filler))

    def truth(self, axiom):
        """The greatest degree to which each interpretation satisfies an axiom."""
        match axiom:
            case "type", name, e:
                return self.of(e)[:, self.names.index(name)]
            case "link", name, role, other:
                return self.truth(("type", name, Value(role, other)))
            case "under", left, right:
                degree = _included(self.of(left), self.of(right))
                return degree if self.logic != "zadeh" else 1.0 * (degree == 1)
            case "equal", left, right:
                return 1.0 * (self.of(left) == self.of(right)).all(axis=1)
            case "disjoint", left, right:
                return 1.0 * (np.minimum(self.of(left), self.of(right)) == 0).all(axis=1)
            case "domain" | "range" as end, role, e:
                role = role if end == "domain" else Inverse(role)
                return self.truth(("under", Some(role, OWL.Thing), e))
            case "sub", narrow, wide:
                return _included(self.role(narrow), self.role(wide))
            case "chain", wide, first, second:
                paths = self.both(self.role(first)[..., None], self.role(second)[:, None])
                return _included(paths.max(axis=2), self.role(wide))
            case "Transitive", role:
                return 1.0 * (self.truth(("chain", role, role, role)) == 1)
            case "Symmetric", role:
                return 1.0 * (self.truth(("sub", role, Inverse(role))) == 1)
            case "Functional", role:
                return 1.0 * ((self.role(role) > 0).sum(axis=2) <= 1).all(axis=1)


def _included(p, q):
    return np.minimum(1 - p + q, 1).reshape(len(p), -1).min(axis=1)


def every_model(logic, names, classes, role):
    """All interpretations over two elements with the degrees 0, 1/2 and 1."""
    cells = np.array(list(product((0, 0.5, 1), repeat=2 * len(classes) + 4)))
    degrees = {iri: cells[:, 2 * i : 2 * i + 2] for i, iri in enumerate(classes)}
    return Models(logic, names, degrees, {role: cells[:, -4:].reshape(-1, 2, 2)})


def random_expression(random, models, depth, kinds="not and or some only value one self count"):
    def inner():
        return random_expression(random, models, depth - 1, kinds)

    if depth == 0 or random.random() < 0.25:
        if models.sizes is not None and random.random() < 0.3:
            return random.choice([Some, Only])(EX.size, random.choice(list(CURVES)))
        return random.choice(list(models.classes))
    role, name = random.choice(list(models.roles)), random.choice(models.names)
    role = Inverse(role) if random.random() < 0.25 else role
    return {
        "not": lambda: Not(inner()),
        "and": lambda: And((inner(), inner())),
        "or": lambda: Or((inner(), inner())),
        "some": lambda: Some(role, inner()),
        "only": lambda: Only(role, inner()),
        "value": lambda: Value(role, name),
        "one": lambda: OneOf((name,)),
        "self": lambda: HasSelf(role),
        "count": lambda: Count(
            role, random.choice(["min", "max"]), random.randrange(3), random.choice([None, inner()])
        ),
    }[random.choice(kinds.split())]()


def as_ontology(models, graded_axioms):
    declared = [(iri, RDF.type, OWL.Class) for iri in models.classes]
    declared += [(iri, RDF.type, OWL.ObjectProperty) for iri in models.roles]
    declared += [(iri, RDF.type, OWL.NamedIndividual) for iri in models.names]
    onto = Ontology.from_triples(declared)
    if models.sizes is not None:
        data = [t for iri, curve in CURVES.items() for t in membership_triples(onto, curve, iri)]
        data += [(EX.size, RDF.type, k) for k in (OWL.DatatypeProperty, OWL.FunctionalProperty)]
        onto = onto.edit(add=[*data, (models.names[0], EX.size, literal(models.sizes[0, 0]))])
    triples = []

    def term(built):
        triples.extend(built[1])
        return built[0]

    predicates = {
        "type": RDF.type,
        "under": RDFS.subClassOf,
        "equal": OWL.equivalentClass,
        "disjoint": OWL.disjointWith,
        "domain": RDFS.domain,
        "range": RDFS.range,
    }
    for (kind, first, *rest), degree in graded_axioms:
        if kind in predicates:
            left, right = (term(expression_triples(onto, e)) for e in (first, *rest))
            statement = left, predicates[kind], right
        elif kind == "link":
            statement = first, *rest
        elif kind == "sub":
            statement = first, RDFS.subPropertyOf, term(property_triples(rest[0]))
        elif kind == "chain":
            steps = [term(property_triples(role)) for role in rest]
            statement = first, OWL.propertyChainAxiom, term(list_triples(steps))
        else:
            statement = first, RDF.type, OWL[f"{kind}Property"]
        triples += graded_triples(onto, statement, degree)
    return onto.edit(add=triples)
