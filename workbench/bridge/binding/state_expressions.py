"""What a bound node's states mean, as class expressions about a case."""

from workbench.bayes.model.binding import Binding
from workbench.bayes.model.network import Node
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, Not, Or, Some, Value
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import is_literal, lexical, literal, number

OTHER = ""
"""Among a binding's values: whatever the other values leave out."""

_TRUTHS = {"true": 1.0, "yes": 1.0, "false": 0.0, "no": 0.0}


@per_ontology
def class_iris(onto: Ontology) -> frozenset[str]:
    return frozenset(onto.terms[entities(onto).classes])


def state_values(node: Node) -> tuple[str, ...]:
    """The class, individual, fuzzy datatype or literal behind each state of a bound node."""
    binding = node.binding
    if binding and binding.kind == "class" and len(node.states) == 2:
        rising = node.fuzzy and node.degrees([1.0])[0].argmax() == 1
        return (OTHER, binding.entity) if rising else (binding.entity, OTHER)
    if node.fuzzy:
        pairs = zip(node.memberships, node.states, strict=True)
        return tuple(membership.iri or literal(state) for membership, state in pairs)
    if binding is None or len(binding.values) != len(node.states):
        return tuple(map(literal, node.states))
    if binding.kind == "data":
        return tuple(v if is_literal(v) or v == OTHER else literal(v) for v in binding.values)
    return binding.values


def state_concepts(onto: Ontology, node: Node) -> list[Expression | None]:
    """For each state the class of the cases that are in it, where the ontology can express that."""
    binding = node.binding
    if binding is None:
        return [None] * len(node.states)
    values = state_values(node)
    concepts = [_concept(onto, node, binding, value) for value in values]
    named = tuple(concept for concept in concepts if concept)
    if OTHER in values and len(named) == len(values) - 1 > 0:
        concepts[values.index(OTHER)] = Not(named[0] if len(named) == 1 else Or(named))
    return concepts


def along(path: tuple[str, ...], concept: Expression) -> Expression:
    """Those from whom the path leads into the concept."""
    for step in reversed(path):
        concept = Some(step, concept)
    return concept


def comparable(value: str) -> str | float:
    """A literal or a state's name in a form in which ``1``, ``1.0`` and ``true`` are equal."""
    text = lexical(value).strip().casefold()
    amount = _TRUTHS.get(text, number(literal(text)))
    return amount if amount == amount else text


def _concept(onto: Ontology, node: Node, binding: Binding, value: str) -> Expression | None:
    if binding.kind == "data" and not node.fuzzy:
        return along(binding.path, Value(binding.entity, value)) if value != OTHER else None
    if is_literal(value) or onto.id(value) < 0:
        return None
    if binding.kind in ("class", "subclasses"):
        return along(binding.path, value)
    if binding.kind == "data" or value in class_iris(onto):
        return along(binding.path, Some(binding.entity, value))
    return along(binding.path, Value(binding.entity, value))
