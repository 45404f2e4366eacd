"""An ontology's class and property axioms, as values that can be shown to a user."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from workbench.core.errors import WorkbenchError
from workbench.fuzzy.labels import fuzzy_layer, stated_degrees
from workbench.ontology.entities import CHARACTERISTICS, entities
from workbench.ontology.expressions import (
    CONSTRUCTORS,
    Count,
    Expression,
    Not,
    OneOf,
    Or,
    Value,
    children,
    is_data_range,
    read_definition,
    read_expression,
    read_property,
)
from workbench.ontology.names import label
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.syntaxes.manchester import write_expression, write_name, write_property
from workbench.ontology.terms import OWL, RDF, RDFS, SWRL, is_blank, is_iri, local_name

_CLASS_PAIRS = {
    RDFS.subClassOf: "SubClassOf",
    OWL.equivalentClass: "EquivalentTo",
    OWL.disjointWith: "DisjointWith",
}
_PROPERTY_PAIRS = {
    RDFS.subPropertyOf: "SubPropertyOf",
    OWL.equivalentProperty: "EquivalentProperty",
    OWL.inverseOf: "InverseOf",
    OWL.propertyDisjointWith: "DisjointProperty",
}
_ENDS = {RDFS.domain: "Domain", RDFS.range: "Range"}
TRAITS = ("Functional", *CHARACTERISTICS)


class Axiom(NamedTuple):
    """``terms`` are class expressions or properties, in the order of Manchester syntax."""

    keyword: str
    terms: tuple[Any, ...]
    degree: float = 1.0

    def text(self, onto: Ontology) -> str:
        def concept(term: Any) -> str:
            return write_expression(onto, term, labels=True)

        def role(term: Any) -> str:
            return write_property(onto, term, labels=True)

        keyword, (first, *rest) = self.keyword, self.terms
        if keyword in TRAITS:
            text = f"{role(first)} is {keyword}"
        elif keyword == "SubPropertyChain":
            text = f"{' o '.join(map(role, rest))} SubPropertyOf {role(first)}"
        elif keyword == "Type":
            text = f"{write_name(onto, first, 'individuals', labels=True)} Type {concept(rest[0])}"
        else:
            left = concept if keyword in _CLASS_PAIRS.values() else role
            right = role if keyword in _PROPERTY_PAIRS.values() else concept
            text = f"{left(first)} {keyword} {', '.join(map(right, rest))}"
        return text if self.degree == 1 else f"{text}, to degree {self.degree:g}"


class Statements:
    """``axioms`` holds what was read, and ``skipped`` an (axiom, reason) for what was not.

    Assertions of named classes and of properties are many, so they stay in the store.
    """

    def __init__(self, onto: Ontology) -> None:
        self.onto = onto
        self.axioms: list[Axiom] = []
        self.skipped: list[tuple[str, str]] = []
        self._pairs()
        self._groups()
        self._assertions()
        self.axioms += [
            Axiom(trait, (role,))
            for trait in TRAITS
            for role in onto.subjects(RDF.type, OWL[f"{trait}Property"])
            if is_iri(role)
        ]
        for rule in onto.subjects(RDF.type, SWRL.Imp):
            name = label(onto, rule)
            shown = "A SWRL rule" if is_blank(name) else f"The SWRL rule {name}"
            self.skipped.append((shown, "Rules are not applied."))
        for owner, _, head in onto.triples(p=OWL.hasKey):
            keys = ", ".join(label(onto, key) for key in onto.items(head))
            self.skipped.append((f"{label(onto, owner)} HasKey {keys}", "Keys are not applied."))

    def _pairs(self) -> None:
        onto = self.onto
        annotations = set(onto.terms[entities(onto).annotation_properties])
        for predicate, keyword in (_CLASS_PAIRS | _PROPERTY_PAIRS | _ENDS).items():
            left = read_expression if predicate in _CLASS_PAIRS else read_property
            right = read_property if predicate in _PROPERTY_PAIRS else read_expression
            for s, o, degree in _graded(onto, predicate):
                if predicate in _CLASS_PAIRS:
                    idle = is_data_range(onto, s) and is_iri(s)
                else:
                    idle = s in annotations or (predicate == OWL.inverseOf and is_blank(s))
                if not idle:
                    self._add(keyword, [(left, s), (right, o)], degree)
        for constructor in CONSTRUCTORS:
            for iri in filter(is_iri, onto.subjects(constructor)):
                if not is_data_range(onto, iri):
                    self._add("EquivalentTo", [(read_expression, iri), (read_definition, iri)])

    def _groups(self) -> None:
        onto = self.onto
        for kind, keyword, read in (
            (OWL.AllDisjointClasses, "DisjointWith", read_expression),
            (OWL.AllDisjointProperties, "DisjointProperty", read_property),
        ):
            for node in onto.subjects(RDF.type, kind):
                if members := onto.items(onto.value(node, OWL.members)):
                    self._add(keyword, [(read, member) for member in members])
        for whole, _, head in onto.triples(p=OWL.disjointUnionOf):
            parts = [(read_expression, member) for member in onto.items(head)]
            if parts and is_iri(whole) and (axiom := self._add("DisjointWith", parts)):
                self.axioms.append(Axiom("EquivalentTo", (whole, Or(axiom.terms))))
        for role, head, degree in _graded(onto, OWL.propertyChainAxiom):
            if steps := onto.items(head):
                self._add("SubPropertyChain", [(read_property, r) for r in (role, *steps)], degree)

    def _assertions(self) -> None:
        onto = self.onto
        for node in onto.subjects(OWL.assertionProperty):
            source = onto.value(node, OWL.sourceIndividual)
            target = onto.value(node, OWL.targetIndividual) or onto.value(node, OWL.targetValue)
            role = onto.objects(node, OWL.assertionProperty)[0]
            degree = fuzzy_layer(onto).denials.get(node, 1.0)
            if source and target and (axiom := self._read("Type", [(read_property, role)])):
                self.axioms.append(Axiom("Type", (source, Not(Value(axiom[0], target))), degree))

    def _add(
        self, keyword: str, terms: list[tuple[Callable[..., Any], str]], degree: float = 1.0
    ) -> Axiom | None:
        if degree > 0 and (read := self._read(keyword, terms)):
            self.axioms.append(Axiom(keyword, read, degree))
            return self.axioms[-1]
        return None

    def _read(self, keyword: str, terms: list[tuple[Callable[..., Any], str]]) -> tuple[Any, ...]:
        try:
            return tuple([read(self.onto, term) for read, term in terms])
        except WorkbenchError as error:
            first, *rest = (local_name(term) if is_iri(term) else "…" for _, term in terms)
            self.skipped.append((f"{first} {keyword} {', '.join(rest)}", str(error)))
            return ()


@per_ontology
def statements(onto: Ontology) -> Statements:
    return Statements(onto)


def _graded(onto: Ontology, predicate: str) -> Iterable[tuple[str, str, float]]:
    subjects, objects = (onto.terms[ids] for ids in onto.pairs(predicate))
    return zip(subjects, objects, stated_degrees(onto, predicate).tolist(), strict=True)


def partly_used(axiom: Axiom) -> Iterator[str]:
    """What the reasoner leaves undone with the expressions that an axiom concludes."""
    concluded = {
        "SubClassOf": axiom.terms[1:],
        "EquivalentTo": axiom.terms,
        "Domain": axiom.terms[1:],
        "Range": axiom.terms[1:],
    }
    pending: list[Expression] = list(concluded.get(axiom.keyword, ()))
    while pending:
        match expression := pending.pop():
            case Or():
                yield "Alternatives are not tried one by one."
            case OneOf(members) if len(members) > 1:
                yield "Alternatives are not tried one by one."
            case Count(_, "max" | "exactly", count) if count:
                yield "Too many values are reported as a clash; individuals are not merged."
        pending += children(expression)
