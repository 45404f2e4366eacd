"""What an ontology's statements about its individuals cannot all be true of."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.reading import stated
from workbench.ontology.expressions import OneOf, Property, invert, named
from workbench.ontology.names import label
from workbench.ontology.syntaxes.manchester import write_property
from workbench.reasoning.degrees.ledger import TOLERANCE, Facts, Table, crowds, pair
from workbench.reasoning.degrees.rule_text import Wording
from workbench.reasoning.degrees.rules import NOTHING, Demanded, graded_axioms
from workbench.reasoning.degrees.world import World


class Clash(NamedTuple):
    kind: str
    individual: str
    reason: str


def find_clashes(world: World) -> list[Clash]:
    finder = _Finder(world)
    checks = finder.disjoint, finder.opposed, finder.values, finder.links, finder.names
    terms = world.onto.terms
    return [Clash(kind, terms[x], reason) for check in checks for kind, x, reason in check()]


_Found = Iterator[tuple[str, int, str]]


class _Finder:
    def __init__(self, world: World) -> None:
        self.world, self.onto, self.words = world, world.onto, Wording(world)
        self.name = cache(self.words.node)

    def disjoint(self) -> _Found:
        nodes = sorted({node for group, _ in self.world.compiler.disjoint for node in group})
        for found in self.world.in_disjoint_classes(self._about_individuals(nodes)):
            shown = " and ".join(map(self._graded, found.row, found.degree))
            yield "disjoint classes", found.column[0], f"It is {shown}, which are disjoint."

    def opposed(self) -> _Found:
        world = self.world
        for x in self._about_individuals([NOTHING]).column:
            yield "contradiction", x, "It belongs to owl:Nothing, which has no members."
        opposites = Table()
        for node, opposite in world.opposed:
            opposites.add(node, opposite)
        facts = self._about_individuals([node for node, _ in world.opposed])
        i, others = opposites.find(facts.row)
        facts, against = facts.take(i), world.facts.degrees(others, facts.column[i])
        for k in np.flatnonzero(facts.degree + against > 1 + TOLERANCE):
            both = self._graded(facts.row[k], facts.degree[k]), self._graded(others[k], against[k])
            yield "contradiction", facts.column[k], "It is both {} and {}.".format(*both)

    def values(self) -> _Found:
        world = self.world
        for node, key in enumerate(world.book.nodes):
            if isinstance(key, OneOf):
                listed = [world.element(member) for member in key.members]
                for x in np.setdiff1d(self._about_individuals([node]).column, listed):
                    yield "contradiction", x, f"It must be one of {self.name(node)}, and is not."
            elif isinstance(key, Demanded) and (facts := world.facts.rows(node)).size:
                elements, sample = world.sample(key.role)
                most = world.ranges.bounds(key.data_range, sample)[1]
                wrong = facts.degree > most[elements.searchsorted(facts.column)] + TOLERANCE
                for x, value in zip(facts.via[wrong], facts.column[wrong], strict=True):
                    said = f"{label(self.onto, named(key.role))} {self.words.element(value)}"
                    yield "value out of range", x, f"Its {said} must be {self.name(node)}."

    def links(self) -> _Found:
        world = self.world
        for role in world.links.functional:
            links = world.different_values(world.links.of(role))
            for found in crowds(links, np.arange(links.size), links.row):
                name = write_property(self.onto, role, labels=True)
                shown = ", ".join(map(self.words.element, found.column))
                yield "several values", found.row[0], f"{name} allows one value, but has {shown}."
        for axiom, _ in graded_axioms(self.onto):
            for role, x, y in self._forbidden(axiom):
                link = self.words.link(role, x, y)
                yield "forbidden link", x, f"'{link}' breaks: {self.words.axiom(axiom)}."

    def names(self) -> _Found:
        onto = self.onto
        for axiom in stated(onto, ax.DifferentIndividuals):
            seen: dict[int, str] = {}
            for name in axiom.members:
                if (other := seen.setdefault(self.world.element(name), name)) != name:
                    reason = f"It is both the same as and different from {label(onto, other)}."
                    yield "contradiction", onto.id(name), reason

    def _forbidden(self, axiom: ax.Axiom) -> Iterator[tuple[Property, int, int]]:
        of = self.world.links.of
        roles: tuple[Property, ...] = ()
        match axiom:
            case ax.Characteristic(role, ax.Trait.IRREFLEXIVE):
                links = of(role)
                yield from ((role, x, x) for x in links.row[links.row == links.column])
            case ax.Characteristic(role, ax.Trait.ASYMMETRIC):
                roles = role, invert(role)
            case ax.DisjointProperties(members):
                roles = members
        for (role, first), (_, second) in combinations([(r, of(r)) for r in roles], 2):
            both = first.take(np.isin(pair(*first[:2]), pair(*second[:2])))
            yield from ((role, x, y) for x, y in zip(both.row, both.column, strict=True))

    def _about_individuals(self, nodes: list[int]) -> Facts:
        facts = self.world.facts.rows(nodes)
        return facts.take(np.isin(facts.column, self.world.individuals))

    def _graded(self, node: int, degree: float) -> str:
        return self.name(node) + ("" if degree > 1 - TOLERANCE else f" ({degree:.3g})")
