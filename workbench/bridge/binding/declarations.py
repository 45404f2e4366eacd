"""What an ontology's axioms declare of one class or property, looked up by its IRI."""

from collections import defaultdict

from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import stated
from workbench.ontology.axioms.simple import conditions, simple
from workbench.ontology.expressions import Expression, OneOf, Property, Restriction
from workbench.ontology.store import Ontology, per_ontology


def declared(onto: Ontology, end: type[ax.Domain | ax.Range], role: str) -> list[str]:
    """The named classes or datatypes that are stated as a property's domain, or as its range."""
    return [kind for kind in _index(onto).get((end, role), ()) if isinstance(kind, str)]


def definitions(onto: Ontology, name: Expression) -> list[Expression]:
    """What a class or a datatype is stated to be equivalent to."""
    return _index(onto).get((ax.EquivalentClasses, name), [])


def enumerated(onto: Ontology, role: str) -> tuple[str, ...]:
    """The individuals or literals that a property's range lists."""
    for kind in _index(onto).get((ax.Range, role), ()):
        for expression in (kind, *definitions(onto, kind)):
            if isinstance(expression, OneOf) and len(expression.members) > 1:
                return expression.members
    return ()


@per_ontology
def restrictions(onto: Ontology) -> dict[Property, list[tuple[str, Restriction]]]:
    """By property, each restriction on it, with the named class that lies under it."""
    found = defaultdict(list)
    for owner, condition in conditions(onto):
        if isinstance(condition, Restriction):
            found[condition.property].append((owner, condition))
    return dict(found)


@per_ontology
def _index(onto: Ontology) -> dict[tuple[type, object], list[Expression]]:
    found: dict[tuple[type, object], list[Expression]] = defaultdict(list)
    for end in simple(onto, ax.Domain) + simple(onto, ax.Range):
        found[type(end), end.role].append(end.expression)
    pairs = [(axiom.first, axiom.second) for axiom in stated(onto, ax.EquivalentClasses)]
    pairs += [(axiom.datatype, axiom.expression) for axiom in stated(onto, ax.DatatypeDefinition)]
    for name, definition in (*pairs, *(pair[::-1] for pair in pairs)):
        found[ax.EquivalentClasses, name].append(definition)
    return dict(found)
