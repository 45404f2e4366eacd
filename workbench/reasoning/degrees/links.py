"""The degrees of property links, closed under the property axioms."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.fuzzy.labels import fuzzy_layer, stated_degrees
from workbench.fuzzy.membership import Modifier
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.simple import simplified
from workbench.ontology.expressions import Inverse, Property, invert, named
from workbench.ontology.hierarchy import property_hierarchy
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL
from workbench.reasoning.degrees.ledger import Facts, Ints, Ledger, matches
from workbench.reasoning.degrees.logic import Logic
from workbench.reasoning.degrees.rules import graded_axioms

_OF_CLASSES = ax.SubClassOf, ax.EquivalentClasses, ax.DisjointClasses, ax.ClassAssertion


class LinkRule(NamedTuple):
    """``body`` is one property, or two that are followed in turn. ``head`` is never an inverse.

    A rule without a body stands for links that are stated, or that the class ``node`` demands.
    """

    head: str
    body: tuple[Property, ...] = ()
    axiom: ax.Axiom | None = None
    degree: float = 1.0
    modifier: Modifier | None = None
    node: int = -1


@per_ontology
def representatives(onto: Ontology) -> Ints:
    """For each term id, the id that stands for all the names that ``owl:sameAs`` joins to it."""
    count, (a, b) = len(onto.terms), onto.pairs(OWL.sameAs)
    if not len(a):
        return np.arange(count)
    same = sparse.coo_array((np.ones(len(a), bool), (a, b)), shape=(count, count))
    _, groups = sparse.csgraph.connected_components(same, directed=False)
    return np.unique(groups, return_index=True)[1][groups]


class Links:
    """A ledger for each property, with subjects as rows. ``version`` rises when one changes."""

    def __init__(self, onto: Ontology, logic: Logic, *, facts: bool = True) -> None:
        self.logic, self.version = logic, 0
        self.rules = [LinkRule("")]
        self.ledgers: dict[str, Ledger] = defaultdict(lambda: Ledger(whole=logic.classical))
        self.transitive: dict[str, int] = {}
        self.functional: dict[Property, ax.Axiom] = {}
        self._uses: dict[str, list[int]] = defaultdict(list)
        self._pending: dict[str, list[Facts]] = defaultdict(list)
        for axiom, degree in graded_axioms(onto):
            self._compile(axiom, 1.0 if logic.classical else degree)
        for iri, role in fuzzy_layer(onto).roles.items():
            self.add_rule(LinkRule(iri, (role.base,), modifier=role.modifier))
        same = representatives(onto)
        for iri in property_hierarchy(onto).iris if facts else ():
            subjects, objects = onto.pairs(iri)
            if len(subjects):
                self.add(iri, Facts.of(same[subjects], same[objects], stated_degrees(onto, iri), 0))
        self.close()

    def of(self, role: Property) -> Facts:
        """All links, read in the direction of ``role``."""
        ledger = self.ledgers.get(named(role))
        return _directed(role, ledger.everything() if ledger else Facts.joined([]))

    def add_rule(self, rule: LinkRule) -> int:
        for iri in set(map(named, rule.body)):
            self._uses[iri].append(len(self.rules))
        self.rules.append(rule)
        return len(self.rules) - 1

    def add(self, role: Property, links: Facts) -> None:
        """Record links. Call :meth:`close` for what follows from them."""
        if (new := self.ledgers[named(role)].record(_directed(role, links))).size:
            self._pending[named(role)].append(new)
            self.version += 1

    def close(self) -> None:
        while self._pending:
            iri = next(iter(self._pending))
            new = Facts.joined(self._pending.pop(iri))
            if iri in self.transitive and not self._composed(new).all():
                new = Facts.joined([new, *self._follow_paths(iri)])
            for number in self._uses[iri]:
                self._fire(number, iri, new)

    def above(self, role: Property) -> dict[Property, float]:
        """The properties that hold wherever this one does, with the degree of each inclusion."""
        found, pending = {role: 1.0}, [role]
        while pending:
            lower = pending.pop()
            for rule in (self.rules[number] for number in self._uses[named(lower)]):
                if len(rule.body) == 1 and not rule.modifier:
                    higher = rule.head if rule.body[0] == lower else Inverse(rule.head)
                    if (degree := found[lower] - (1 - rule.degree)) > found.get(higher, 0):
                        found[higher] = degree
                        pending.append(higher)
        return found

    def _compile(self, axiom: ax.Axiom, degree: float) -> None:
        def include(head: Property, *body: Property) -> None:
            if isinstance(head, Inverse):
                body = tuple(map(invert, reversed(body)))
            self.add_rule(LinkRule(named(head), body, axiom, degree))

        for part in () if isinstance(axiom, _OF_CLASSES) else simplified(axiom):
            match part:
                case ax.SubPropertyOf(sub, sup):
                    include(sup, sub)
                case ax.PropertyChain(steps, sup):
                    while len(steps) > 2:
                        start = f"_:chain{len(self.rules)}"
                        self.add_rule(LinkRule(start, steps[:2], axiom))
                        steps = (start, *steps[2:])
                    include(sup, *steps)
                case ax.Characteristic(str(role), ax.Trait.TRANSITIVE) if degree < 1:
                    include(role, role, role)
                case ax.Characteristic(str(role), ax.Trait.TRANSITIVE):
                    self.transitive[role] = len(self.rules)
                    self.rules.append(LinkRule(role, (role, role), axiom))
                case ax.Characteristic(role, ax.Trait.FUNCTIONAL):
                    self.functional[role] = axiom
                case ax.Characteristic(role, ax.Trait.INVERSE_FUNCTIONAL):
                    self.functional[invert(role)] = axiom

    def _fire(self, number: int, iri: str, new: Facts) -> None:
        rule = self.rules[number]
        for place, role in enumerate(rule.body):
            if named(role) != iri:
                continue
            found = _directed(role, new)
            if len(rule.body) == 2:
                other = self.of(rule.body[1 - place])
                first, second = (other, found) if place else (found, other)
                found = self._compose(first, second.take(np.argsort(second.row, kind="stable")))
            elif rule.modifier:
                found = Facts.of(found.row, found.column, rule.modifier.least(found.degree, 1.0))
            else:
                found = found._replace(via=np.where(self._composed(found), found.via, -1))
            degree = found.degree - (1 - rule.degree)
            self.add(rule.head, Facts.of(found.row, found.column, degree, number, found.via))

    def _composed(self, links: Facts) -> np.ndarray:
        """Which links are paths of other links of their property, and so start no new path."""
        keeps = [
            rule.degree == 1 and (len(rule.body) == 1 or self.transitive.get(rule.head) == number)
            for number, rule in enumerate(self.rules if self.transitive else ())
        ]
        return (links.via >= 0) & (np.array(keeps)[links.rule] if keeps else False)

    def _follow_paths(self, iri: str) -> list[Facts]:
        frontier = self.ledgers[iri].everything()
        steps, found = frontier.take(~self._composed(frontier)), []
        while frontier.size:
            longer = self._compose(frontier, steps)
            rule = np.full(longer.size, self.transitive[iri], np.int32)
            found.append(frontier := self.ledgers[iri].record(longer._replace(rule=rule)))
        return found

    def _compose(self, first: Facts, second: Facts) -> Facts:
        i, j = matches(second.row, first.column)
        degree = self.logic.both(first.degree[i], second.degree[j])
        return Facts.of(first.row[i], second.column[j], degree, via=first.column[i])


def _directed(role: Property, links: Facts) -> Facts:
    return links.flipped() if isinstance(role, Inverse) else links
