"""Inclusions that hold between expressions whatever the individuals are.

If Mozzarella is a Cheese, then "hasTopping some Mozzarella" falls under "hasTopping some Cheese",
even for a pizza whose toppings have no names. Each filler or part of a given expression is probed
in a relative saturation, and what it turns out to be becomes a rule between the expressions. This
carries the completion rules of EL (Baader, Brandt and Lutz, 2005) over to degrees.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice

import numpy as np

from workbench.ontology.expressions import And, OneOf, Only, Or, Property, Some, invert, named
from workbench.ontology.terms import OWL
from workbench.reasoning.degrees.compiler import Compiler
from workbench.reasoning.degrees.ledger import (
    Facts,
    Ledger,
    Table,
    distinct,
    group_starts,
    pair,
    unpair,
)
from workbench.reasoning.degrees.rules import ANY, THING, Kind, Rule
from workbench.reasoning.degrees.saturation import Saturation
from workbench.reasoning.degrees.values import DataRanges

_Group = tuple[type, Property]
"""A quantifier and a property."""

_WHY = "implied by this, given what its parts fall under"


class Inclusions:
    """Keeps the compiler's rules supplied with the inclusions among its expressions."""

    def __init__(self, compiler: Compiler, ranges: DataRanges) -> None:
        self.compiler, self.ranges, self.book = compiler, ranges, compiler.book
        self._above = cache(compiler.links.above)
        self._probes = Saturation(self.book, compiler.logic, relative=True)
        self._owners: list[int] = []
        self._parts: dict[int, range] = {}
        self._seeds: list[tuple[int, int]] = []
        self._targets = Table()
        self._groups: dict[_Group, int] = {}
        self._fillers: dict[_Group, list[int]] = defaultdict(list)
        self._given_data: dict[_Group, list[int]] = defaultdict(list)
        self._wanted_data: dict[_Group, list[int]] = defaultdict(list)
        self._compared: dict[tuple[_Group, _Group], tuple[int, int]] = {}
        self._found = Ledger()
        self._seen = 0, 0

    def update(self) -> None:
        compiler = self.compiler
        if self._seen == (len(compiler.given), len(compiler.wanted)):
            return
        for node in islice(compiler.wanted, self._seen[1], None):
            self._aim_at(node)
        for node in islice(compiler.given, self._seen[0], None):
            self._probe(node)
        self._seen = len(compiler.given), len(compiler.wanted)
        self._adopt(Facts.joined(self._between_data_ranges()))
        seeds, self._seeds = np.array(self._seeds, np.int64).reshape(-1, 2), []
        self._probes.run([Facts.of(*seeds.T)])
        while self._owners and self._adopt(self._conclusions()):
            self._probes.run([])

    def _adopt(self, inclusions: Facts) -> bool:
        new = self._found.record(inclusions.take(inclusions.row != inclusions.column))
        for body, head, degree in zip(*(column.tolist() for column in new[:3]), strict=True):
            self.book.add(Rule(Kind.UNDER, head, (body,), _WHY, degree))
        return new.size > 0

    def _aim_at(self, node: int) -> None:
        if not isinstance(expression := self.book.nodes[node], Some | Only):
            return
        role, filler, group = expression.property, expression.filler, _group(expression)
        number = self._groups.setdefault(group, len(self._groups))
        self._targets.add(pair(inner := self.compiler.filler(role, filler), number), node)
        if inner != ANY and self.compiler.normal.of_values(role, filler):
            if not (isinstance(filler, OneOf) and len(filler.members) == 1):
                self._wanted_data[group].append(node)
        elif isinstance(expression, Some) and named(role) in self.compiler.links.transitive:
            self._targets.add(pair(node, number), node)

    def _probe(self, node: int) -> None:
        zadeh, numbers = self.compiler.logic.zadeh, self.book.numbers
        match expression := self.book.nodes[node]:
            case Some(role, filler) | Only(role, filler):
                self._fillers[_group(expression)].append(len(self._owners))
                if self.compiler.normal.of_values(role, filler):
                    self._given_data[_group(expression)].append(node)
                    self._new_probe(node)
                    return
                reached = self._above(role) if zadeh and isinstance(expression, Some) else {}
                ends = [Some(invert(r), OWL.Thing) for r, degree in reached.items() if degree == 1]
                self._new_probe(node, THING, *(numbers[e] for e in (filler, *ends) if e in numbers))
            case And(parts) | Or(parts) if isinstance(expression, Or) == zadeh:
                self._parts[node] = range(len(self._owners), len(self._owners) + len(parts))
                for part in parts:
                    self._new_probe(node, THING, numbers[part])

    def _new_probe(self, owner: int, *nodes: int) -> None:
        self._seeds += [(node, len(self._owners)) for node in (ANY, *nodes)]
        self._owners.append(owner)

    def _related(self, group: _Group) -> Iterator[tuple[_Group, float]]:
        """The wanted groups that a given one can fall under, with the degree of each."""
        quantifier, role = group
        if quantifier is Some:
            wider = (((Some, other), degree) for other, degree in self._above(role).items())
            return (each for each in wider if each[0] in self._groups)
        narrower = (g for g in self._groups if g[0] is Only and role in self._above(g[1]))
        return ((g, self._above(g[1])[role]) for g in narrower)

    def _between_data_ranges(self) -> Iterator[Facts]:
        for group, subs in self._given_data.items():
            for other, strength in self._related(group):
                sups = self._wanted_data.get(other, [])
                if not sups or self._compared.get((group, other)) == (len(subs), len(sups)):
                    continue
                self._compared[group, other] = len(subs), len(sups)
                fillers = ([self.book.nodes[node].filler for node in side] for side in (subs, sups))
                degrees = self.ranges.inclusions(*fillers) - (1 - strength)
                i, j = np.nonzero(degrees > 0)
                yield Facts.of(np.take(subs, i), np.take(sups, j), degrees[i, j])

    def _conclusions(self) -> Facts:
        facts, owners = self._probes.facts.everything(), np.array(self._owners)
        of_parts = facts.take(np.isin(owners, list(self._parts))[facts.column])
        combine = self._of_unions if self.compiler.logic.zadeh else self._of_conjunctions
        return Facts.joined([self._of_restrictions(facts, owners), combine(of_parts, owners)])

    def _of_restrictions(self, facts: Facts, owners: np.ndarray) -> Facts:
        group_of, reach = np.full(len(owners), -1), Table()
        related: list[tuple[int, float]] = []
        for number, (group, probes) in enumerate(self._fillers.items()):
            group_of[probes] = number
            for other, strength in self._related(group):
                reach.add(number, len(related))
                related.append((self._groups[other], strength))
        others, strengths = np.array(related).reshape(-1, 2).T
        i, links = reach.find(group_of[facts.column])
        j, heads = self._targets.find(pair(facts.row[i], others.astype(np.int64)[links]))
        degrees = facts.degree[i[j]] - (1 - strengths[links[j]])
        return Facts.of(owners[facts.column[i[j]]], heads, degrees)

    def _of_unions(self, facts: Facts, owners: np.ndarray) -> Facts:
        """In Zadeh's logic, a union falls under whatever all its alternatives fall under."""
        facts = facts.take((facts.row != THING) & (facts.row != ANY))
        starts = group_starts(pair(facts.row, owners[facts.column]))
        unions = owners[facts.column[starts]]
        everyone = np.diff(starts, append=facts.size) == np.bincount(owners)[unions]
        degrees = np.minimum.reduceat(facts.degree, starts)
        return Facts.of(unions, facts.row[starts], degrees).take(everyone)

    def _of_conjunctions(self, facts: Facts, owners: np.ndarray) -> Facts:
        """In Łukasiewicz's logic, each part of a conjunction may vouch for one part of another."""
        i, rules = self.book.watched.find(facts.row)
        found = []
        for sub, number in zip(
            *unpair(distinct(pair(owners[facts.column[i]], rules))), strict=True
        ):
            rule, probes = self.book.rules[number], np.array(self._parts[sub])
            support = np.array([self._probes.facts.degrees(part, probes) for part in rule.body])
            degree, free = 1.0, np.ones(len(probes))
            for row in sorted(support, key=np.count_nonzero):
                best = np.argmax(row * free)
                degree -= 1 - row[best] * free[best]
                free[best] = 0
            found.append((sub, rule.head, degree))
        return Facts.of(*np.array(found).reshape(-1, 3).T)


def _group(restriction: Some | Only) -> _Group:
    return type(restriction), restriction.property
