"""Firing rules until no degree rises.

Each round takes the facts that the last one improved, for all nodes and elements together, so its
cost in Python does not depend on the number of classes or individuals.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from workbench.reasoning.degrees.ledger import (
    Facts,
    Ledger,
    distinct,
    group_starts,
    matches,
    pair,
    spans,
    unpair,
)
from workbench.reasoning.degrees.logic import Logic
from workbench.reasoning.degrees.rules import Kind, RuleBook

_PATIENCE = 2000
"""Rounds without a new fact, beyond one for each fact, after which a creeping cycle is cut off."""
_FEW_USES = 2
"""Parts with so few conjunctions each try those. Else all that are awake for an element are."""


class Saturation:
    """``facts`` has a row for each node and a column for each element.

    With ``relative``, an element stands for a class C, and degree d in a node N means that
    N ≥ C + d − 1 for every individual. Only the rules that keep that meaning are fired.
    """

    def __init__(self, book: RuleBook, logic: Logic, *, relative: bool = False) -> None:
        self.book, self.logic, self.relative = book, logic, relative
        self.facts = Ledger(whole=logic.classical)
        self._awake = Ledger()  # Element by conjunction, where the watched part holds.
        self._seen = 0
        self.use_links([])

    def use_links(self, links: Iterable[Facts]) -> None:
        """Set the links of each of ``book.hop_roles``, in that order."""
        every = Facts.joined(Facts.of(*each[:3], role) for role, each in enumerate(links))
        keys = pair(every.row, every.rule)
        order = np.argsort(keys, kind="stable")
        self._links = every.take(order)
        starts = group_starts(keys[order])
        self._fans = (*unpair(keys[order][starts]), starts, np.append(starts[1:], len(keys)))

    def run(self, seeds: Iterable[Facts], replay: Iterable[int] = ()) -> NDArray[np.bool_]:
        """Draw every consequence of new facts, new rules and the nodes in ``replay``.

        Gives, for each node, whether any of its degrees rose.
        """
        stale = set(replay)
        if len(self.facts):
            stale.update(part for rule in self.book.rules[self._seen :] for part in rule.body)
        seen, self._seen = self._seen, len(self.book.rules)
        old = self.facts.rows(sorted(stale))
        new = self.facts.record(Facts.joined(seeds))
        changed, idle = np.zeros(len(self.book.nodes), bool), 0
        changed[new.row] = True
        # Old facts have been through the old rules, which each question would else fire again.
        found, new = [self._direct(old, seen), self._direct(new)], Facts.joined([old, new])
        while new.size and idle < _PATIENCE + len(self.facts):
            if self.logic.zadeh or not self.relative:
                found += self._conjunctions(new)
            if not self.relative:
                found += [*self._hops(new), *self._formulas(new)]
            before = len(self.facts)
            new = self.facts.record(Facts.joined(found))
            idle = 0 if len(self.facts) > before else idle + 1
            changed[new.row] = True
            found = [self._direct(new)]
        return changed

    def _direct(self, new: Facts, first_rule: int = 0) -> Facts:
        i, rules = self.book.direct.find(new.row)
        if first_rule:
            i, rules = i[rules >= first_rule], rules[rules >= first_rule]
        kinds, heads, strengths = self.book.columns(rules)
        degrees = new.degree[i] - (1 - strengths)
        if not self.relative:
            degrees[kinds == Kind.EXCLUDES] = 1
        return Facts.of(heads, new.column[i], degrees, rules)

    def _conjunctions(self, new: Facts) -> list[Facts]:
        parts = new.take(self.book.conjuncts.holds(new.row))
        if not parts.size:
            return []
        i, rules = self.book.watched.find(parts.row)
        self._awake.record(Facts.of(parts.column[i], rules))
        if self.book.conjuncts.count(parts.row) <= _FEW_USES * parts.size:
            i, rules = self.book.conjuncts.find(parts.row)
            elements, rules = unpair(distinct(pair(parts.column[i], rules)))
        else:
            elements, rules, *_ = self._awake.rows(distinct(parts.column))
        i, nodes = self.book.parts.find(rules)
        degrees = self.logic.all_of(self.facts.degrees(nodes, elements[i]), group_starts(i))
        return [Facts.of(self.book.columns(rules)[1], elements, degrees, rules)]

    def _hops(self, new: Facts) -> list[Facts]:
        new = new.take(self.book.hop_bodies.holds(new.row))
        if not new.size:
            return []
        sources, roles, starts, stops = self._fans
        i, fans = matches(sources, new.column)
        j, rules = self.book.hops.find(pair(new.row[i], roles[fans]))
        k, places = spans(starts[fans[j]], stops[fans[j]])
        links, body, rules = self._links.take(places), new.degree[i[j[k]]], rules[k]
        kinds, heads, _ = self.book.columns(rules)
        degrees = np.select(
            [kinds == Kind.SOME, kinds == Kind.ONLY],
            [self.logic.both(body, links.degree), self.logic.consequence(body, links.degree)],
            body,
        )
        return [Facts.of(heads, links.column, degrees, rules, links.row)]

    def _formulas(self, new: Facts) -> list[Facts]:
        i, rules = self.book.formulas.find(new.row)
        rules, elements = unpair(distinct(pair(rules, new.column[i])))
        starts, found = group_starts(rules), []
        for number, chosen in zip(rules[starts], np.split(elements, starts[1:]), strict=False):
            rule = self.book.rules[number]
            assert rule.formula
            degrees = np.array([self.facts.degrees(part, chosen) for part in rule.body])
            found.append(Facts.of(rule.head, chosen, rule.formula(degrees), number))
        return found
