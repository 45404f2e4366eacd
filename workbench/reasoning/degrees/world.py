"""Everything that is entailed about an ontology's individuals, extended as questions arrive."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from threading import RLock

import numpy as np
import pandas as pd

from workbench.core.errors import TooLarge, WorkbenchError
from workbench.core.progress import time_limit
from workbench.fuzzy.labels import fuzzy_datatypes, stated_degrees
from workbench.fuzzy.membership import Degrees
from workbench.ontology.axioms import model as ax
from workbench.ontology.entities import entities, literal_mask
from workbench.ontology.expressions import (
    Expression,
    HasSelf,
    Not,
    Property,
    Some,
    Value,
    named,
)
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDF
from workbench.reasoning.degrees.compiler import Compiler
from workbench.reasoning.degrees.inclusions import Inclusions
from workbench.reasoning.degrees.ledger import (
    TOLERANCE,
    Facts,
    Ints,
    Ledger,
    Table,
    crowds,
    distinct,
    group_starts,
    pair,
    spans,
)
from workbench.reasoning.degrees.links import LinkRule, Links, representatives
from workbench.reasoning.degrees.logic import Logic
from workbench.reasoning.degrees.rules import ANY, HOPS, NOTHING, THING, Kind, Rule, graded_axioms
from workbench.reasoning.degrees.saturation import Saturation
from workbench.reasoning.degrees.values import DataRanges, Sample, value_of
from workbench.reasoning.full.inferred import crisp_subsumptions

DIGITS = 12
_BY = "implied by this, as classifying the ontology shows"
_FROM_LINKS = (Kind.TESTED, Kind.LOOP, Kind.COUNTED, Kind.EVERY)


class World:
    """Elements are term ids; of names that ``owl:sameAs`` joins, one stands for all.

    Without ``facts`` it knows no assertions, which is enough for inclusions among classes.
    Unless ``classified``, it does without the full reasoner's subsumptions.
    """

    def __init__(
        self, onto: Ontology, logic: Logic, *, facts: bool = True, classified: bool = True
    ) -> None:
        self.onto, self.logic = onto, logic
        self.same = representatives(onto)
        self.individuals = distinct(self.same[entities(onto).individuals])
        self.links, self.ranges = Links(onto, logic, facts=facts), DataRanges(onto, logic)
        self.compiler = Compiler(onto, logic, self.links)
        self.book = self.compiler.book
        self.class_nodes = np.array(
            [self.book.node(iri) for iri in onto.terms[entities(onto).classes]], np.int64
        )
        self._inclusions = Inclusions(self.compiler, self.ranges)
        self._saturation = Saturation(self.book, logic)
        self.facts = self._saturation.facts
        self._sources: list[int] = []
        self._link_rule = cache(self.links.add_rule)
        self._samples: dict[Property, tuple[Ints, Sample]] = {}
        self._seen, self._links_used = 0, (-1, -1)
        self._update(list(self._assertions()) if facts else [])
        self._adopt(crisp_subsumptions(onto) if classified else [])
        self.opposed = list(self.compiler.opposed)

    def node(self, expression: Expression) -> int:
        """The node of an expression, with all its facts in place."""
        return self.nodes([expression])[0]

    def nodes(self, expressions: Sequence[Expression]) -> list[int]:
        """As :meth:`node`, for many in one round of reasoning."""
        nodes = [self.compiler.want(self.compiler.normal(each)) for each in expressions]
        self._update([])
        return nodes

    def above(self, expressions: list[Expression]) -> Ledger:
        """Node by expression: the degree to which each expression falls under each node."""
        nodes = [self.compiler.give(self.compiler.normal(each)) for each in expressions]
        self._update([])
        probes, places = Saturation(self.book, self.logic, relative=True), np.arange(len(nodes))
        probes.run([Facts.of(nodes, places), Facts.of(THING, places)])
        return probes.facts

    def inclusions(self, pairs: Sequence[tuple[Expression, Expression]]) -> Degrees:
        """The degree to which the first of each pair falls under the second."""
        want, normal = self.compiler.want, self.compiler.normal
        nodes = {sup: want(normal(sup)) for sup in dict.fromkeys(sup for _, sup in pairs)}
        places = {sub: place for place, sub in enumerate(dict.fromkeys(sub for sub, _ in pairs))}
        above = self.above(list(places))
        rows, columns = np.array([(nodes[b], places[a]) for a, b in pairs], int).reshape(-1, 2).T
        empty = above.degrees(NOTHING, np.arange(len(places)))
        held = above.rows(sorted({node for group, _ in self.compiler.disjoint for node in group}))
        for crowd in self.in_disjoint_classes(held.take(held.degree > 1 - TOLERANCE)):
            empty[crowd.column[0]] = 1
        return np.maximum(above.degrees(rows, columns), empty[columns]).round(DIGITS)

    def in_disjoint_classes(self, facts: Facts) -> Iterator[Facts]:
        """Each few facts that put one element in classes that are stated to be disjoint."""
        groups = Table()
        for number, (nodes, _) in enumerate(self.compiler.disjoint):
            for node in nodes:
                groups.add(node, number)
        i, numbers = groups.find(facts.row)
        return crowds(facts, i, pair(facts.column[i], numbers))

    def class_places(self, nodes: Ints) -> Ints:
        """Where the nodes of named classes stand in ``class_nodes``."""
        order = np.argsort(self.class_nodes)
        return order[self.class_nodes.searchsorted(nodes, sorter=order)]

    def element(self, term: str) -> int:
        number = self.onto.id(term)
        return -1 if number < 0 else int(self.same[number])

    def sample(self, role: Property) -> tuple[Ints, Sample]:
        """The distinct values of a property."""
        if role not in self._samples:
            elements = distinct(self.links.of(role).column)
            self._samples[role] = elements, Sample(self.onto.terms[elements])
        return self._samples[role]

    def different_values(self, links: Facts) -> Facts:
        """The best link from each subject to each different value, by subject and best first."""
        links = links.take(np.lexsort((-links.degree, links.row)))
        starts = group_starts(links.row)
        stops = np.append(starts[1:], links.size)[: len(starts)]
        several = stops - starts > 1
        places = spans(starts[several], stops[several])[1]
        places = places[literal_mask(self.onto)[links.column[places]]]
        values = map(value_of, self.onto.terms[links.column[places]])
        repeats = pd.Series(list(zip(links.row[places], values, strict=True)), dtype=object)
        return links.take(np.delete(np.arange(links.size), places[repeats.duplicated()]))

    def counted(self, rule: Rule) -> Facts:
        """The links that a counting rule draws on, each to the degree that its value qualifies."""
        links = self.links.of(rule.role)
        degree = self.logic.both(links.degree, self.facts.degrees(rule.body[0], links.column))
        return self.different_values(links._replace(degree=degree).take(degree > 0))

    def _adopt(self, pairs: list[tuple[str, str]]) -> None:
        """Make rules of those subsumptions that the present rules do not give."""
        stated = class_hierarchy(self.onto)
        if pairs := [(sub, sup) for sub, sup in pairs if sup not in stated.ancestors(sub)]:
            for (sub, sup), degree in zip(pairs, self.inclusions(pairs), strict=True):
                if degree < 1:
                    self.book.add(
                        Rule(Kind.UNDER, self.book.node(sup), (self.book.node(sub),), _BY)
                    )
            self._update([])

    def _assertions(self) -> Iterator[Facts]:
        onto, give, normal = self.onto, self.compiler.give, self.compiler.normal
        stated = self.book.add(Rule(Kind.STATED, -1, (), "stated"))
        always = self.book.add(Rule(Kind.STATED, -1, (), "true of everything"))
        yield Facts.of(THING, self.individuals, rule=always)
        members, kinds = onto.pairs(RDF.type)
        nodes = np.full(len(onto.terms), -1)
        nodes[entities(onto).classes] = self.class_nodes
        nodes[kinds[kinds == onto.id(OWL.Nothing)]] = NOTHING
        typed = Facts.of(nodes[kinds], self.same[members], stated_degrees(onto, RDF.type), stated)
        yield typed.take(typed.row >= 0)
        for axiom, degree in graded_axioms(onto):
            match axiom:
                case ax.ClassAssertion(individual, expression):
                    node = give(normal(expression))
                case ax.NegativeAssertion(individual, role, value):
                    node = give(normal(Not(Value(role, value))))
                case _:
                    continue
            yield Facts.of(node, self.element(individual), degree, stated)
        for datatype in fuzzy_datatypes(onto):
            # An empty literal of a fuzzy datatype says no more than "the value is young".
            for subject, role, _ in onto.triples(o=f'""^^<{datatype}>'):
                yield Facts.of(give(Some(role, datatype)), self.element(subject), rule=stated)
        yield Facts.of(ANY, np.arange(len(onto.terms)), rule=always)

    @time_limit("Reasoning", "Reason over part of the individuals, or with fewer axioms.")
    def _update(self, seeds: list[Facts]) -> None:
        self.compiler.settle()
        self._inclusions.update()
        rules, first = self.book.rules, self._seen
        if first == len(rules):
            return
        self._seen = len(rules)
        due = [number for number in range(first, len(rules)) if rules[number].kind > Kind.STATED]
        self._sources += due
        while True:
            for number in due:
                if rules[number].kind == Kind.LINKS:
                    self._add_links(rules[number])
            self.links.close()
            replay = []
            if self.links.version != self._links_used[0]:
                self._samples.clear()
                due = [*due, *(n for n in self._sources if rules[n].kind in _FROM_LINKS)]
                replay = [rule.body[0] for rule in rules if rule.kind in HOPS]
            if self._links_used != (used := (self.links.version, len(self.book.hop_roles))):
                self._links_used = used
                self._saturation.use_links(map(self.links.of, self.book.hop_roles))
            seeds += [self._source(n) for n in sorted(set(due)) if rules[n].kind != Kind.LINKS]
            changed = self._saturation.run(seeds, replay)
            seeds, due = [], [n for n in self._sources if any(changed[b] for b in rules[n].body)]
            if not due:
                return

    def _add_links(self, rule: Rule) -> None:
        (node,) = rule.body
        holders, expression = self.facts.rows(node), self.book.nodes[node]
        if not holders.size:
            return
        loop = isinstance(expression, HasSelf)
        target = holders.column if loop else self.element(expression.filler.members[0])
        number = self._link_rule(LinkRule(named(rule.role), node=node))
        self.links.add(rule.role, Facts.of(holders.column, target, holders.degree, number))

    def _source(self, number: int) -> Facts:
        """The facts of a rule that reads links or names rather than other facts."""
        rule = self.book.rules[number]
        expression = self.book.nodes[rule.head]
        match rule.kind:
            case Kind.TESTED:
                elements, sample = self.sample(rule.role)
                degrees = self.ranges.bounds(expression.data_range, sample)[0]
                return Facts.of(rule.head, elements, degrees, number).take(degrees > 0)
            case Kind.LOOP:
                links = self.links.of(rule.role)
                loops = links.take(links.row == links.column)
                return Facts.of(rule.head, loops.row, loops.degree, number)
            case Kind.EVERY:
                links = self.links.of(rule.role)
                starts = group_starts(links.row)
                degrees = np.minimum.reduceat(
                    self.facts.degrees(rule.body[0], links.column), starts
                )
                return Facts.of(rule.head, links.row[starts], degrees, number)
            case Kind.COUNTED:
                links, count = self.counted(rule), expression.count
                starts = group_starts(links.row)
                starts = starts[np.diff(starts, append=links.size) >= count]
                owners, best = spans(starts, starts + count)
                degrees = self.logic.all_of(links.degree[best], group_starts(owners))
                return Facts.of(rule.head, links.row[starts], degrees, number)
        outside = isinstance(expression, Not)
        members = (expression.part if outside else expression).members
        listed = np.array([e for e in map(self.element, members) if e >= 0], np.int64)
        elements = self.individuals[~np.isin(self.individuals, listed)] if outside else listed
        return Facts.of(rule.head, elements, rule=number)


class KeptWorld:
    """A world for many questions. Each adds rules, so one is answered at a time.

    A question that is cut short leaves degrees half derived, so the world is then made anew.
    """

    def __init__(self, make: Callable[[], World]) -> None:
        self._make, self._lock = make, RLock()
        self._world: World | None = None

    @contextmanager
    def __call__(self) -> Iterator[World]:
        with self._lock:
            self._world = self._world or self._make()
            try:
                yield self._world
            except BaseException as error:
                if isinstance(error, TooLarge) or not isinstance(error, WorkbenchError):
                    self._world = None
                raise
