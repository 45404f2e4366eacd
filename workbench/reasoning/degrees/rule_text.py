"""Nodes, links and rules in words."""

from workbench.fuzzy.concepts import Aggregate, Modified, Nominal
from workbench.fuzzy.labels import axiom_degree
from workbench.fuzzy.membership import Modifier
from workbench.ontology.axioms.model import Axiom
from workbench.ontology.axioms.text import manchester
from workbench.ontology.expressions import Inverse, Not, OneOf, Property, Some, Value, named
from workbench.ontology.names import label
from workbench.ontology.syntaxes.manchester import write_expression
from workbench.ontology.terms import is_blank
from workbench.reasoning.degrees.rules import Demanded, Kind, Rule, Tested
from workbench.reasoning.degrees.world import World


class Wording:
    def __init__(self, world: World) -> None:
        self.world, self.onto = world, world.onto

    def element(self, element: int) -> str:
        return label(self.onto, self.onto.terms[element])

    def node(self, node: int) -> str:
        match expression := self.world.book.nodes[node]:
            case str(iri):
                return label(self.onto, iri)
            case Tested(_, data_range) | Demanded(_, data_range):
                expression = data_range
            case Some(role, OneOf((member,))):
                expression = Value(role, member)
        if isinstance(expression, str):
            return label(self.onto, expression)
        return write_expression(self.onto, expression, labels=True)

    def fact(self, node: int, element: int) -> str:
        joint = " " if hasattr(self.world.book.nodes[node], "property") else " is "
        return f"{self.element(element)}{joint}{self.node(node)}"

    def link(self, role: Property, subject: int, value: int) -> str:
        if isinstance(role, Inverse):
            subject, value = value, subject
        verb = "leads to" if is_blank(named(role)) else label(self.onto, named(role))
        return f"{self.element(subject)} {verb} {self.element(value)}"

    def axiom(self, axiom: Axiom) -> str:
        text, degree = manchester(self.onto, axiom, labels=True), axiom_degree(self.onto, axiom)
        return text if degree == 1 else f"{text}, to degree {degree:g}"

    def hedge(self, modifier: Modifier, base: str) -> str:
        return f"the modifier {label(self.onto, modifier.iri or '')} on {label(self.onto, base)}"

    def reason(self, rule: Rule) -> str:
        match rule.source:
            case Axiom():
                return self.axiom(rule.source)
            case Modified(modifier, base):
                return self.hedge(modifier, base)
            case Nominal(value, individual):
                return f"defined as {label(self.onto, individual)} to degree {value:g}"
            case Aggregate(kind, weights, parts):
                names = ", ".join(label(self.onto, part) for part in parts)
                return f"{kind} of {names}, with weights {_numbers(weights)}"
        if rule.kind != Kind.TESTED:
            return rule.source
        data_range = self.world.book.nodes[rule.head].data_range
        datatype = data_range.part if isinstance(data_range, Not) else data_range
        if not (membership := self.world.ranges.fuzzy.get(str(datatype))):
            return "by its value"
        hedges = "".join(f", then {label(self.onto, m.iri or '')}" for m in membership.modifiers)
        shape = membership.shape.replace("shoulder", " shoulder")
        return f"{shape} curve at {_numbers(membership.parameters)}{hedges}"


def _numbers(values: tuple[float, ...]) -> str:
    return ", ".join(f"{value:g}" for value in values)
