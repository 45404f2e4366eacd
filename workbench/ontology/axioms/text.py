"""An axiom in Manchester syntax, in functional syntax and in plain words.

>>> from workbench.ontology.axioms.triples import with_axioms
>>> axiom = ax.SubClassOf("urn:x:Owner", Some("urn:x:owns", "urn:x:Animal"))
>>> onto = with_axioms(Ontology.from_triples([]), [axiom])
>>> manchester(onto, axiom)
'Owner SubClassOf owns some Animal'
>>> functional(onto, axiom)
'SubClassOf(<urn:x:Owner> ObjectSomeValuesFrom(<urn:x:owns> <urn:x:Animal>))'
>>> sentence(onto, axiom)
'Every Owner is linked by “owns” to an Animal.'
"""

from collections.abc import Callable, Mapping
from string import Formatter
from typing import Any

from workbench.core.words import as_one, counted, with_article
from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    Facets,
    HasSelf,
    Inverse,
    Not,
    OneOf,
    Only,
    Or,
    Property,
    Restriction,
    Some,
    Value,
    is_data_property,
    is_data_range,
    named,
)
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_expression, write_name, write_property
from workbench.ontology.terms import OWL, is_literal, lexical, n_triples

_FORMS: dict[type[ax.Axiom], tuple[str, str, str]] = {
    ax.SubClassOf: ("{0:c} SubClassOf {1:c}", "SubClassOf({0:c} {1:c})", "{0:e} is {1:c}."),
    ax.EquivalentClasses: (
        "{0:c} EquivalentTo {1:c}",
        "EquivalentClasses({0:c} {1:c})",
        "Something is {0:c} exactly when it is {1:c}.",
    ),
    ax.DisjointClasses: (
        "{first:c} DisjointWith {rest:c, }",
        "DisjointClasses({0:c })",
        "Nothing is more than one of these: {0:c, }.",
    ),
    ax.DisjointUnion: (
        "{0:c} DisjointUnionOf {1:c, }",
        "DisjointUnion({0:c} {1:c })",
        "Something is {0:c} when it is one of these, and it is never two: {1:c, }.",
    ),
    ax.SubPropertyOf: (
        "{0:p} SubPropertyOf {1:p}",
        "Sub{sort}PropertyOf({0:p} {1:p})",
        "Whatever is linked by {0:p} is also linked by {1:p}.",
    ),
    ax.PropertyChain: (
        "{0:p o } SubPropertyOf {1:p}",
        "SubObjectPropertyOf(ObjectPropertyChain({0:p }) {1:p})",
        "Following {0:p and then } leads to a value of {1:p}.",
    ),
    ax.EquivalentProperties: (
        "{0:p} EquivalentTo {1:p}",
        "Equivalent{sort}Properties({0:p} {1:p})",
        "{0:p} and {1:p} link the same pairs.",
    ),
    ax.InverseProperties: (
        "{0:p} InverseOf {1:p}",
        "InverseObjectProperties({0:p} {1:p})",
        "{0:p} is {1:p} read backwards.",
    ),
    ax.DisjointProperties: (
        "{first:p} DisjointWith {rest:p, }",
        "Disjoint{sort}Properties({0:p })",
        "No pair is linked by more than one of these: {0:p, }.",
    ),
    ax.Domain: (
        "{0:p} Domain {1:c}",
        "{sort}PropertyDomain({0:p} {1:c})",
        "Whatever has a value for {0:p} is {1:c}.",
    ),
    ax.Range: (
        "{0:p} Range {1:c}",
        "{sort}PropertyRange({0:p} {1:c})",
        "Every value of {0:p} is {1:c}.",
    ),
    ax.Characteristic: ("{0:p} is {1}", "{1}{sort}Property({0:p})", "{0:p} {1:t}."),
    ax.HasKey: (
        "{0:c} HasKey {1:p, }",
        "HasKey({0:c} ({links:p }) ({values:p }))",
        "{0:e} is identified by {1:p and }.",
    ),
    ax.DatatypeDefinition: (
        "{0:c} EquivalentTo {1:c}",
        "DatatypeDefinition({0:c} {1:c})",
        "A value is {0:c} exactly when it is {1:c}.",
    ),
    ax.ClassAssertion: ("{0:i} Type {1:c}", "ClassAssertion({1:c} {0:i})", "{0:i} is {1:c}."),
    ax.PropertyAssertion: (
        "{0:i} {1:p} {2:i}",
        "{sort}PropertyAssertion({1:p} {0:i} {2:i})",
        "{0:i} is linked by {1:p} to {2:i}.",
    ),
    ax.NegativeAssertion: (
        "{0:i} not {1:p} {2:i}",
        "Negative{sort}PropertyAssertion({1:p} {0:i} {2:i})",
        "{0:i} is not linked by {1:p} to {2:i}.",
    ),
    ax.SameIndividual: (
        "{0:i} SameAs {1:i}",
        "SameIndividual({0:i} {1:i})",
        "{0:i} and {1:i} are the same.",
    ),
    ax.DifferentIndividuals: (
        "{first:i} DifferentFrom {rest:i, }",
        "DifferentIndividuals({0:i })",
        "No two of these are the same: {0:i, }.",
    ),
}
"""Manchester, functional and plain forms. A format is a letter, for a class (c), property (p),
individual or literal (i), "every" member of a class (e) or trait (t), then what joins several."""
_OF_SEVERAL = {
    ax.DisjointClasses: "DisjointClasses: {0:c, }",
    ax.DisjointProperties: "DisjointProperties: {0:p, }",
    ax.DifferentIndividuals: "DifferentIndividuals: {0:i, }",
}
"""In Manchester syntax, ``A DisjointWith B, C`` would not set B apart from C."""
_TRAITS = {
    ax.Trait.FUNCTIONAL: "has at most one value for each thing",
    ax.Trait.INVERSE_FUNCTIONAL: "never gives two things the same value",
    ax.Trait.SYMMETRIC: "always holds both ways",
    ax.Trait.ASYMMETRIC: "never holds both ways",
    ax.Trait.TRANSITIVE: "holds between the ends of any chain of its links",
    ax.Trait.REFLEXIVE: "links everything to itself",
    ax.Trait.IRREFLEXIVE: "links nothing to itself",
}
BOUNDS = {"min": "at least", "max": "at most", "exactly": "exactly"}
_CARDINALITIES = {"min": "MinCardinality", "max": "MaxCardinality", "exactly": "ExactCardinality"}


class _Filler(Formatter):
    def __init__(self, writers: Mapping[str, Callable[[Any], str]]) -> None:
        self.writers = writers

    def format_field(self, value: Any, format_spec: str) -> str:
        members = value if isinstance(value, tuple) else (value,)
        return format_spec[1:].join(map(self.writers.get(format_spec[:1], str), members))

    def fill(self, onto: Ontology, axiom: ax.Axiom, syntax: int) -> str:
        parts = axiom.parts
        flat = [term for part in parts for term in (part if isinstance(part, tuple) else (part,))]
        values = tuple(term for term in flat if is_data_property(onto, term))
        return self.format(
            _FORMS[type(axiom)][syntax],
            *parts,
            first=flat[0],
            rest=tuple(flat[1:]),
            sort="Data" if values else "Object",
            values=values,
            links=tuple(term for term in flat[1:] if term not in values),
        )


def manchester(onto: Ontology, axiom: ax.Axiom, *, labels: bool = False) -> str:
    """One line of Manchester syntax, with local names or else ``labels``."""
    writers = {
        "c": lambda expression: write_expression(onto, expression, labels=labels),
        "p": lambda role: write_property(onto, role, labels=labels),
        "i": lambda term: write_name(onto, term, "individuals", labels=labels),
    }
    if type(axiom) in _OF_SEVERAL and len(axiom.parts[0]) != 2:
        return _Filler(writers).format(_OF_SEVERAL[type(axiom)], *axiom.parts)
    return _Filler(writers).fill(onto, axiom, 0)


def functional(onto: Ontology, axiom: ax.Axiom, name: Callable[[str], str] = n_triples) -> str:
    """One line of functional syntax. ``name`` writes IRIs and anonymous individuals."""
    writer = Functional(onto, name)
    filler = _Filler({"c": writer.expression, "p": writer.role, "i": writer.term})
    return filler.fill(onto, axiom, 1)


def sentence(onto: Ontology, axiom: ax.Axiom) -> str:
    """The axiom for a reader who knows no OWL."""
    words = _Words(onto)
    match axiom:
        case ax.InverseProperties(first, second) if first == second:
            axiom = ax.Characteristic(first, ax.Trait.SYMMETRIC)
        case ax.EquivalentClasses(str(a), str(b)):
            return (
                f"{words.every(a)} is {words.be(b)}, and every {label(onto, b)} is {words.be(a)}."
            )
        case ax.DisjointClasses((a, b)):
            return f"Nothing is both {words.noun(a)} and {words.noun(b)}."
    writers = {"c": words.be, "e": words.every, "p": words.role, "i": words.name, "t": _TRAITS.get}
    return _Filler(writers).fill(onto, axiom, 2)  # type: ignore[arg-type]


def predicate(onto: Ontology, expression: Expression) -> str:
    """The words that follow "is" in a sentence about a member."""
    return _Words(onto).be(expression)


class Functional:
    """Writes the parts of an axiom in functional syntax."""

    def __init__(self, onto: Ontology, name: Callable[[str], str]) -> None:
        self.onto, self.name = onto, name

    def term(self, term: str) -> str:
        if not is_literal(term):
            return self.name(term)
        text = lexical(term).replace("\\", "\\\\").replace('"', '\\"')
        tail = term[term.rindex('"') + 1 :]
        return f'"{text}"' + (f"^^{self.name(tail[3:-1])}" if tail.startswith("^^") else tail)

    def role(self, role: Property) -> str:
        name = self.name(named(role))
        return f"ObjectInverseOf({name})" if isinstance(role, Inverse) else name

    def expression(self, expression: Expression) -> str:
        role = getattr(expression, "property", None)
        data = is_data_property(self.onto, role) if role else is_data_range(self.onto, expression)
        inside = [self.role(role)] if role else []
        match expression:
            case str(iri):
                return self.name(iri)
            case Facets(datatype, facets):
                terms = [datatype, *(term for pair in facets for term in pair)]
                return f"DatatypeRestriction({' '.join(map(self.term, terms))})"
            case And(parts) | Or(parts) if len(parts) == 1:
                return self.expression(parts[0])
            case OneOf(()):
                return self.name(OWL.Nothing)
            case And(parts) | Or(parts):
                word = "IntersectionOf" if isinstance(expression, And) else "UnionOf"
                inside += map(self.expression, parts)
            case OneOf(members):
                word, inside = "OneOf", [*map(self.term, members)]
            case Not(part):
                word, inside = "ComplementOf", [self.expression(part)]
            case Some(_, filler) | Only(_, filler):
                word = "SomeValuesFrom" if isinstance(expression, Some) else "AllValuesFrom"
                inside.append(self.expression(filler))
            case Value(_, value):
                word, inside = "HasValue", [*inside, self.term(value)]
            case HasSelf():
                word = "HasSelf"
            case Count(_, bound, count, kind):
                word, inside = _CARDINALITIES[bound], [str(count), *inside]
                inside += [self.expression(kind)] if kind else []
        return f"{'Data' if data else 'Object'}{word}({' '.join(inside)})"


class _Words:
    def __init__(self, onto: Ontology) -> None:
        self.onto = onto

    def name(self, term: str) -> str:
        return label(self.onto, term)

    def role(self, role: Property) -> str:
        return f"“{self.name(named(role))}”" + " backwards" * isinstance(role, Inverse)

    def every(self, expression: Expression) -> str:
        if expression == OWL.Thing:
            return "Everything"
        if isinstance(expression, str):
            return f"Every {as_one(self.name(expression))}"
        return f"Whatever is {self.be(expression)}"

    def noun(self, expression: Expression) -> str:
        simple = isinstance(expression, str | OneOf | Facets)
        return self.be(expression) if simple else f"something that is {self.be(expression)}"

    def be(self, expression: Expression) -> str:
        """What follows "is"."""
        match expression:
            case OWL.Thing | OWL.Nothing:
                return "something" if expression == OWL.Thing else "impossible"
            case str(iri):
                return with_article(as_one(self.name(iri)))
            case Facets():
                return f"a value in {write_expression(self.onto, expression, labels=True)}"
            case And((str(kind), Some() | Only() | Value() | Count() as demand)):
                return f"{self.be(kind)} that is {self.be(demand)}"
            case And(parts):
                return "both " * (len(parts) == 2) + " and ".join(map(self._bracketed, parts))
            case Or(parts):
                return "either " * (len(parts) > 1) + " or ".join(map(self._bracketed, parts))
            case Not(part):
                return f"not {self._bracketed(part)}"
            case OneOf(members):
                return "one of " * (len(members) > 1) + ", ".join(map(self.name, members))
        return f"linked by {self.role(expression.property)} to {self._end(expression)}"

    def _end(self, restriction: Restriction) -> str:
        match restriction:
            case Some(_, filler):
                return self.noun(filler)
            case Only(_, filler):
                return f"nothing but {self.noun(filler)}"
            case Value(_, value):
                return self.name(value)
            case HasSelf():
                return "itself"
        things = f"{BOUNDS[restriction.bound]} {counted(restriction.count, 'thing')}"
        verb = "is" if restriction.count == 1 else "are each"
        kind = restriction.filler
        return f"{things} that {verb} {self.be(kind)}" if kind else things

    def _bracketed(self, part: Expression) -> str:
        """A part, set off where its own words could swallow those that follow."""
        return f"({self.be(part)})" if isinstance(part, And | Or) else self.be(part)
