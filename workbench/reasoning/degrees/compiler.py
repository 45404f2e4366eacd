"""From axioms and questions to rules.

An expression is *wanted* where its degree is needed (a question, the left of an inclusion) and
*given* where it is concluded. Only wanted ones get rules that build them and only given ones get
rules that take them apart, so "not C" is never worked out for the classes that nobody asks about.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.fuzzy.concepts import Aggregate, FuzzyConcept, Modified, Nominal
from workbench.fuzzy.labels import fuzzy_layer
from workbench.fuzzy.membership import Degrees
from workbench.ontology.axioms import model as ax
from workbench.ontology.expressions import (
    And,
    Count,
    Expression,
    HasSelf,
    Not,
    OneOf,
    Only,
    Or,
    Property,
    Some,
    invert,
    walk,
)
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDFS
from workbench.reasoning.degrees.ledger import TOLERANCE
from workbench.reasoning.degrees.links import Links
from workbench.reasoning.degrees.logic import Logic, NormalForm
from workbench.reasoning.degrees.rules import (
    ANY,
    THING,
    Demanded,
    Formula,
    Kind,
    Rule,
    RuleBook,
    Tested,
    graded_axioms,
)

_BLOCK = 40


class Compiler:
    """``wanted`` and ``given`` list the nodes of complex expressions, in order of arrival.

    ``disjoint`` and ``opposed`` hold what must not be true together.
    """

    def __init__(self, onto: Ontology, logic: Logic, links: Links) -> None:
        self.logic, self.links, self.normal = logic, links, NormalForm(onto, logic)
        self.book = RuleBook()
        self.wanted: dict[int, None] = {}
        self.given: dict[int, None] = {}
        self.disjoint: list[tuple[tuple[int, ...], ax.Axiom]] = []
        self.opposed: list[tuple[int, int]] = []
        self.concepts = fuzzy_layer(onto).concepts
        self._consequences: dict[int, list[Rule]] = defaultdict(list)
        self._rivals: dict[int, list[int]] = defaultdict(list)
        self._unions: dict[tuple[int, ...], int] = {}
        self._to_build: list[int] = []
        self._to_split: list[int] = []
        for axiom, degree in graded_axioms(onto):
            self._axiom(axiom, degree)
        for iri, concept in self.concepts.items():
            self._define(self.book.node(iri), concept)

    def want(self, expression: Expression) -> int:
        """The node of an expression in normal form. Call :meth:`settle` to finish its rules."""
        node = self.book.node(expression)
        if not isinstance(expression, str):
            self._want_node(node)
        return node

    def give(self, expression: Expression) -> int:
        """As :meth:`want`, for an expression that is concluded."""
        node = self.book.node(expression)
        if not isinstance(expression, str) and node not in self.given:
            self.given[node] = None
            self._to_split.append(node)
        return node

    def settle(self) -> None:
        while self._to_build or self._to_split:
            if self._to_split:
                self._split(self._to_split.pop())
            else:
                self._build(node := self._to_build.pop())
                self._refute(node)

    def filler(self, role: Property, filler: Expression) -> int:
        """The wanted node that a restriction's values are looked up in."""
        if filler in (OWL.Thing, RDFS.Literal):
            return ANY
        if not self.normal.of_values(role, filler):
            return self.want(filler)
        if Tested(role, filler) not in self.book.numbers:
            self.book.add(Rule(Kind.TESTED, self.book.node(Tested(role, filler)), role=role))
        return self.book.node(Tested(role, filler))

    def _want_node(self, node: int) -> None:
        if node not in self.wanted:
            self.wanted[node] = None
            self._to_build.append(node)

    def _negation(self, node: int) -> Expression:
        return self.normal(self.book.nodes[node], negated=True)

    def _axiom(self, axiom: ax.Axiom, degree: float) -> None:
        include = partial(self._include, axiom, degree)
        match axiom:
            case ax.SubClassOf(sub, sup):
                include(sub, sup)
            case ax.EquivalentClasses(first, second):
                include(second, first)
                include(first, second)
            case ax.Domain(role, end):
                include(Some(role, self.normal.anything(role)), end)
            case ax.Range(role, end) if self.normal.of_values(role, end):
                demanded = self.book.node(Demanded(role, end))
                self.book.add(Rule(Kind.SOME, demanded, (ANY,), axiom, role=role))
            case ax.Range(role, end):
                include(Some(invert(role), OWL.Thing), end)
            case ax.Characteristic(role, ax.Trait.REFLEXIVE):
                include(OWL.Thing, HasSelf(role))
            case ax.DisjointUnion(whole, members):
                self._separate(members, axiom)
                include(Or(members), whole)
                include(whole, Or(members))
            case ax.DisjointClasses(members):
                self._separate(members, axiom)

    def _separate(self, members: tuple[Expression, ...], axiom: ax.Axiom) -> None:
        nodes = Counter(self.want(self.normal(member)) for member in members)
        for node, mentions in nodes.items():
            self._rivals[node].append(len(self.disjoint))
            if mentions > 1:
                self._include(axiom, 1.0, self.book.nodes[node], OWL.Nothing)
        self.disjoint.append((tuple(nodes), axiom))

    def _include(self, axiom: ax.Axiom, degree: float, left: Expression, right: Expression) -> None:
        left, degree = self.normal(left), 1.0 if self.logic.strict else degree
        rule = Rule(Kind.UNDER, self.give(self.normal(right)), (self.want(left),), axiom, degree)
        self.book.add(rule)
        self._consequences[rule.body[0]].append(rule)
        if isinstance(left, Not) and isinstance(left.part, str):
            self._want_node(self.book.node(left.part))

    def _under(self, body: int, head: int, why: FuzzyConcept | str, degree: float = 1.0) -> None:
        self.book.add(Rule(Kind.UNDER, head, (body,), why, degree))

    def _build(self, node: int) -> None:
        add = self.book.add
        match self.book.nodes[node]:
            case And(parts):
                add(Rule(Kind.ALL, node, tuple(map(self.want, parts)), "all of these together"))
            case Or(parts):
                options = tuple(map(self.want, parts))
                for option in options:
                    self._under(option, node, "the best of its alternatives")
                if not self.logic.zadeh:
                    add(Rule(Kind.FORMULA, node, options, "the sum of these", formula=_bounded_sum))
            case Some(role, filler):
                body = (self.filler(role, filler),)
                add(Rule(Kind.SOME, node, body, "its best value", role=invert(role)))
            case Only(role, filler):
                self._build_only(node, role, filler)
            case Count(role, "min", _, filler) if filler:
                add(Rule(Kind.COUNTED, node, (self.filler(role, filler),), "its values", role=role))
            case Count(role, "max", count, filler):
                if functional := self._functional(role):
                    add(Rule(Kind.UNDER, node, (THING,), functional))
                self._under(self._single(role), node, "it has at most one value")
                nothing = self.normal(Count(role, "max", 0, filler))
                self._under(self.want(nothing), node, f"it has none, so at most {count}")
            case HasSelf(role):
                add(Rule(Kind.LOOP, node, (), "its link to itself", role=role))
            case OneOf() | Not(OneOf()):
                add(Rule(Kind.LISTED, node, (), "different names are different individuals"))
            case Not(str(iri)) if iri in self.concepts:
                self._define_negation(node, self.concepts[iri])

    def _build_only(self, node: int, role: Property, filler: Expression) -> None:
        some = self.want(self.normal(Some(role, filler)))
        if functional := self._functional(role):
            body = (self.filler(role, filler),)
            self.book.add(Rule(Kind.SOLE, node, body, functional, role=invert(role)))
            self.book.add(Rule(Kind.UNDER, node, (some,), functional))
        else:
            both = self._single(role), some
            self.book.add(Rule(Kind.FORMULA, node, both, "its one value", formula=_excess))
            if self.logic.all_values and self.normal.of_values(role, filler):
                body = (self.filler(role, filler),)
                self.book.add(Rule(Kind.EVERY, node, body, "its stated values", role=role))

    def _single(self, role: Property) -> int:
        return self.book.node(Count(role, "max", 1, self.normal.anything(role)))

    def _functional(self, role: Property) -> ax.Axiom | None:
        functional = self.links.functional
        above = self.links.above(role).items()
        return next((functional[r] for r, degree in above if degree == 1 and r in functional), None)

    def _refute(self, node: int) -> None:
        """Add the rules that conclude a node by ruling out its negation."""
        opposite = self.book.numbers.get(self._negation(node), -1)
        for rule in self._consequences.get(opposite, ()):
            body = self.want(self._negation(rule.head))
            self.book.add(rule._replace(head=node, body=(body,)))
        for group in self._rivals.get(opposite, ()):
            for rival in self._others(group, opposite):
                self.book.add(Rule(Kind.EXCLUDES, node, (rival,), self.disjoint[group][1]))

    def _others(self, group: int, member: int) -> Iterator[int]:
        """The rest of a disjoint group. In a large one, a block of members comes as their union,
        so that a question about each of them need not make a rule for every other.
        """
        members = self.disjoint[group][0]
        for start in range(0, len(members), _BLOCK):
            if member in (block := members[start : start + _BLOCK]) or len(members) <= 2 * _BLOCK:
                yield from (other for other in block if other != member)
                continue
            if block not in self._unions:
                parts = tuple(self.book.nodes[other] for other in block)
                self._unions[block] = self.want(self.normal(Or(parts)))
            yield self._unions[block]

    def _split(self, node: int) -> None:
        add = self.book.add
        match expression := self.book.nodes[node]:
            case And(parts):
                for part in parts:
                    self._under(node, self.give(part), "part of a conjunction that holds")
            case Or(parts):
                for part in parts:
                    self.give(part)
            case Some(role, filler) | Only(role, filler):
                data = self.normal.of_values(role, filler)
                inner = self.book.node(Demanded(role, filler)) if data else self.give(filler)
                if isinstance(expression, Only):
                    add(Rule(Kind.ONLY, inner, (node,), "required of every value", role=role))
                elif isinstance(filler, OneOf) and len(filler.members) == 1:
                    add(Rule(Kind.LINKS, -1, (node,), role=role))
            case HasSelf(role):
                add(Rule(Kind.LINKS, -1, (node,), role=role))
            case Count(role, "min", _, filler) if filler:
                self._under(node, self.give(Some(role, filler)), "it has several, so it has one")
        opposite = self._negation(node)
        if not isinstance(expression, And) and not isinstance(opposite, OneOf):
            self._oppose(node, opposite)

    def _oppose(self, node: int, opposite: Expression) -> None:
        """Watch for a contradiction, unless the opposite could hold of nearly everyone."""
        if not any(map(_denies, walk(opposite))):
            self.opposed.append((node, self.want(opposite)))

    def _define(self, node: int, concept: FuzzyConcept) -> None:
        book = self.book
        match concept:
            case Nominal(value, individual):
                self._under(self.want(OneOf((individual,))), node, concept, value)
            case Modified(modifier, base) if modifier.shape == "triangular":
                body = book.node(base), self.want(Not(base)), THING
                self._formula(node, body, concept, lambda x: modifier.least(x[0], 1 - x[1]))
            case Modified(modifier, base):
                undo = replace(modifier, parameters=(1 / modifier.parameters[0],))
                for head, part, hedge in (
                    (node, book.node(base), modifier),
                    (book.node(base), node, undo),
                ):
                    self._formula(head, (part,), concept, partial(_first, hedge))
                    self._under(part, head, concept, min(1, 2 / (hedge.parameters[0] + 1)))
            case Aggregate(kind, weights, parts):
                self._formula(node, tuple(map(book.node, parts)), concept, concept.combine)
                for weight, iri in zip(weights, parts, strict=True):
                    if weight and kind.startswith("weightedSum") and not self.logic.classical:
                        share = partial(_needed_share, weight, sum(weights) - weight)
                        self._formula(book.node(iri), (node,), concept, share)

    def _define_negation(self, node: int, concept: FuzzyConcept) -> None:
        def short_of(most: Degrees) -> Degrees:
            return 1 - (np.ceil(most - TOLERANCE) if self.logic.classical else most)

        match concept:
            case Nominal(value, individual):
                self._under(self.want(Not(OneOf((individual,)))), node, concept)
                self._under(THING, node, concept, 0 if self.logic.classical else 1 - value)
            case Modified(modifier, base):
                body = self.book.node(base), self.want(Not(base)), THING
                self._formula(
                    node, body, concept, lambda x: short_of(modifier.most(x[0], 1 - x[1]))
                )
            case Aggregate(_, _, parts):
                denied = (*(self.want(self.normal(Not(p))) for p in parts), THING)
                self._formula(
                    node, denied, concept, lambda x: short_of(concept.combine(1 - x[:-1]))
                )

    def _formula(
        self, head: int, body: tuple[int, ...], concept: FuzzyConcept, formula: Formula
    ) -> None:
        self.book.add(Rule(Kind.FORMULA, head, body, concept, formula=formula))


def _denies(expression: Expression) -> bool:
    return isinstance(expression, Not | Only) or getattr(expression, "bound", "") == "max"


def _bounded_sum(degrees: Degrees) -> Degrees:
    return np.minimum(degrees.sum(axis=0), 1)


def _excess(degrees: Degrees) -> Degrees:
    return degrees.sum(axis=0) - 1


def _first(formula: Formula, degrees: Degrees) -> Degrees:
    return formula(degrees[0])


def _needed_share(weight: float, others: float, total: Degrees) -> Degrees:
    """What one part of a weighted sum must bring, were all the others to hold in full."""
    return np.minimum((total[0] - others) / weight, 1)
