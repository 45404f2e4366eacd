"""An axiom's triples: those that would state it, and those that state it now."""

from collections.abc import Iterable, Iterator
from typing import Any

from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import GROUPS, PREDICATES, assertions, axioms
from workbench.ontology.expressions import (
    CONSTRUCTORS,
    STRUCTURE,
    Inverse,
    expression_triples,
    list_triples,
    property_triples,
)
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF, RDFS, Triple, blank, is_blank, is_literal

ANNOTATED = (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget)
"""How an ``owl:Axiom`` node points at the triple that it annotates."""
_EXPRESSION_TYPES = (OWL.Class, OWL.Restriction, RDFS.Datatype, RDF.List)


def axiom_triples(onto: Ontology, axiom: ax.Axiom) -> list[Triple]:
    """New triples that state an axiom, the main one first, for adding to ``onto``."""
    inside: list[Triple] = []

    def term(part: Any) -> str:
        if isinstance(part, str):
            return part
        if isinstance(part, tuple):
            node, triples = list_triples([term(member) for member in part])
        elif isinstance(part, Inverse):
            node, triples = property_triples(part)
        else:
            node, triples = expression_triples(onto, part)
        inside.extend(triples)
        return node

    return [(term(s), p, term(o)) for s, p, o in _outline(axiom)] + inside


def only_triple(axiom: ax.Axiom) -> Triple | None:
    """The triple that states an axiom, if it takes just one and no expression or list."""
    (s, p, o), *more = _outline(axiom)
    return (s, p, o) if not more and isinstance(s, str) and isinstance(o, str) else None


def _outline(axiom: ax.Axiom) -> list[tuple[Any, str, Any]]:
    """The axiom's own triples, with expressions and lists still folded."""
    parts = axiom.parts
    if type(axiom) is ax.SubClassOf:  # By far the most common.
        return [(parts[0], RDFS.subClassOf, parts[1])]
    match axiom:
        case ax.PropertyChain(steps, sup):
            return [(sup, OWL.propertyChainAxiom, steps)]
        case ax.Characteristic(role, trait):
            return [(role, RDF.type, OWL[f"{trait}Property"])]
        case ax.DatatypeDefinition(datatype, expression):
            return [
                (datatype, OWL.equivalentClass, expression),
                (datatype, RDF.type, RDFS.Datatype),
            ]
        case ax.ClassAssertion(individual, expression):
            return [(individual, RDF.type, expression)]
        case ax.InverseProperties(Inverse(first), second):
            return [(first, OWL.equivalentProperty, second)]
        case ax.PropertyAssertion(s, role, o):
            return [(o, role.property, s) if isinstance(role, Inverse) else (s, role, o)]
        case ax.NegativeAssertion(s, role, o):
            node, target = blank(), OWL.targetValue if is_literal(o) else OWL.targetIndividual
            said = {OWL.assertionProperty: role, OWL.sourceIndividual: s, target: o}
            said[RDF.type] = OWL.NegativePropertyAssertion
            return [(node, predicate, value) for predicate, value in said.items()]
    if type(axiom) in PREDICATES:
        return [(parts[0], PREDICATES[type(axiom)], parts[1])]
    (predicate, node_type), members, node = GROUPS[type(axiom)], parts[0], blank()
    if len(members) == 2:
        return [(members[0], predicate, members[1])]
    return [(node, RDF.type, node_type), (node, OWL.members, members)]


def stating_triples(onto: Ontology, axiom: ax.Axiom) -> list[Triple]:
    """What to remove so that an axiom is no longer stated: its annotations too, but no part that
    another axiom shares. An axiom that was not read from ``onto`` is looked up by its value.
    """
    origins = [axiom.origin]
    if not (axiom.origin and axiom.origin in onto):
        origins = [other.origin for other in (*axioms(onto), *assertions(onto)) if other == axiom]
    found: list[Triple] = []
    for s, p, o in filter(None, origins):
        if p == OWL.assertionProperty or o in (node_type for _, node_type in GROUPS.values()):
            found += onto.triples(s)
        elif p in CONSTRUCTORS:
            found += [triple for triple in onto.triples(s) if triple[1] in STRUCTURE]
        else:
            found.append((s, p, o))
        for node in onto.subjects(OWL.annotatedSource, s):
            if tuple(onto.value(node, part) for part in ANNOTATED) == (s, p, o):
                found += onto.triples(node)
    return list(with_expressions(onto, found))


def with_expressions(onto: Ontology, triples: Iterable[Triple]) -> Iterator[Triple]:
    """The triples, and those that spell out the expressions and lists that only they use."""
    pending = list(dict.fromkeys(triples))
    seen = set(pending)
    while pending:
        yield (triple := pending.pop())
        for node in filter(is_blank, triple[::2]):
            own = set(onto.triples(node)) - seen
            spelled = all(p in STRUCTURE or o in _EXPRESSION_TYPES for _, p, o in own)
            if spelled and seen.issuperset(onto.triples(o=node)):
                pending += own
                seen |= own


def with_axioms(
    onto: Ontology, add: Iterable[ax.Axiom] = (), remove: Iterable[ax.Axiom] = ()
) -> Ontology:
    """A new ontology without some axioms and with others."""
    return onto.edit(
        add=[triple for axiom in add for triple in axiom_triples(onto, axiom)],
        remove=[triple for axiom in remove for triple in stating_triples(onto, axiom)],
    )
