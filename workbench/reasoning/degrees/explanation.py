"""Why an individual has a degree: the tree of axioms and values behind it."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import NamedTuple

import numpy as np
import pandas as pd

from workbench.core.results import Result
from workbench.ontology.axioms.model import DisjointUnion, EquivalentClasses
from workbench.ontology.expressions import And, Inverse, Property, invert, named
from workbench.reasoning.degrees.rule_text import Wording
from workbench.reasoning.degrees.rules import ANY, HOPS, THING, Kind, Rule
from workbench.reasoning.degrees.world import World

_MOST_STEPS = 300
_DEFINING = EquivalentClasses, DisjointUnion


class Step(NamedTuple):
    """A statement that holds to at least ``degree``. The steps one deeper that follow prove it."""

    depth: int
    statement: str
    degree: float
    reason: str


@dataclass(frozen=True, repr=False)
class Explanation(Result):
    """A proof as a tree, listed from the top down. Printing it gives an indented outline."""

    steps: tuple[Step, ...]

    @property
    def degree(self) -> float:
        return self.steps[0].degree

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.steps, columns=Step._fields)

    @property
    def summary(self) -> str:
        return f"{self.steps[0].statement}, to degree {self.degree:.3g}."

    def __str__(self) -> str:
        return "\n".join(
            f"{'    ' * depth}{degree:.3g}  {statement}  ({reason})"
            for depth, statement, degree, reason in self.steps
        )

    def _repr_html_(self) -> str:
        return "".join(
            f'<div style="margin:0 0 .35em {1.2 * min(depth, 12):g}em;padding-left:.6em;'
            f'border-left:2px solid #8b95a166"><b>{degree:.2f}</b>&ensp;{escape(statement)}'
            f'<div style="opacity:.7;font-size:.85em">{escape(reason)}</div></div>'
            for depth, statement, degree, reason in self.steps
        )


@dataclass(frozen=True)
class _Fact:
    node: int
    element: int


@dataclass(frozen=True)
class _Link:
    role: Property
    subject: int
    value: int


_Claim = _Fact | _Link
_Proof = tuple[str, float, str, list[_Claim]]


def explain(world: World, node: int, element: int) -> Explanation:
    prover = _Prover(world)
    steps: list[Step] = []
    pending: list[tuple[int, _Claim]] = [(0, _Fact(node, element))]
    shown: set[_Claim] = set()
    while pending:
        depth, claim = pending.pop()
        statement, degree, reason, premises = prover.prove(claim)
        if premises and (claim in shown or len(steps) > _MOST_STEPS):
            reason, premises = "shown above" if claim in shown else "further steps left out", []
        shown.add(claim)
        steps.append(Step(depth, statement, round(degree, 12), reason))
        pending += [(depth + 1, premise) for premise in reversed(premises)]
    return Explanation(tuple(steps))


class _Prover:
    def __init__(self, world: World) -> None:
        self.world, self.words = world, Wording(world)

    def prove(self, claim: _Claim) -> _Proof:
        """A claim in words, its degree, its reason and the claims that it rests on."""
        return self._fact(claim) if isinstance(claim, _Fact) else self._link(claim)

    def _fact(self, fact: _Fact) -> _Proof:
        world, x = self.world, fact.element
        degree, number, via = world.facts.cell(fact.node, x)
        statement = self.words.fact(fact.node, x)
        rule = world.book.rules[number] if degree else self._attempt(fact.node)
        if rule and rule.kind in HOPS and not degree:
            via = self._nearest(rule, x)
        if rule is None or (rule.kind in HOPS and via < 0):
            return statement, degree, "nothing that is stated supports it", []
        premises: list[_Claim] = []
        places = [x]
        if rule.kind in HOPS:
            premises, places = [_Link(rule.role, via, x)], [via]
        elif rule.kind == Kind.LOOP:
            premises = [_Link(rule.role, x, x)]
        elif rule.kind == Kind.COUNTED:
            links = world.counted(rule)
            places = links.column[links.row == x][: world.book.nodes[fact.node].count].tolist()
            premises = [_Link(rule.role, x, y) for y in places]
        premises += [_Fact(n, y) for y in places for n in rule.body if n not in (THING, ANY)]
        if self._is_definition(rule):
            # The reason spells the definition out, so go straight on to its parts.
            premises = self._fact(_Fact(rule.body[0], x))[3] or premises
        return statement, degree, self.words.reason(rule), premises

    def _is_definition(self, rule: Rule) -> bool:
        if not isinstance(rule.source, _DEFINING):
            return False
        head, body = (self.world.book.nodes[node] for node in (rule.head, rule.body[0]))
        return isinstance(head, str) and isinstance(body, And)

    def _attempt(self, node: int) -> Rule | None:
        """For a degree of 0, the rule that shows best what is lacking: the node's definition."""
        nodes = self.world.book.nodes
        for rule in self.world.book.rules:
            if rule.head != node:
                continue
            if isinstance(nodes[node], str):
                equal = isinstance(rule.source, _DEFINING)
                labelled = self.world.compiler.concepts.get(nodes[node]) is rule.source
                if equal or labelled:
                    return rule
            elif rule.kind in (Kind.ALL, Kind.SOME, Kind.SOLE, Kind.TESTED, Kind.COUNTED):
                return rule
        return None

    def _nearest(self, rule: Rule, element: int) -> int:
        links = self.world.links.of(invert(rule.role))
        values = links.column[links.row == element]
        degrees = self.world.facts.degrees(rule.body[0], values)
        return int(values[np.argmax(degrees)]) if len(values) else -1

    def _link(self, link: _Link) -> _Proof:
        x, y = link.subject, link.value
        if isinstance(link.role, Inverse):
            x, y = y, x
        links, iri = self.world.links, named(link.role)
        degree, number, via = links.ledgers[iri].cell(x, y)
        rule, reason = links.rules[number], "stated"
        stops = [x, via, y] if len(rule.body) == 2 else [x, y]
        premises: list[_Claim] = [_Link(r, *stops[i : i + 2]) for i, r in enumerate(rule.body)]
        if rule.axiom:
            reason = self.words.axiom(rule.axiom)
        elif rule.modifier:
            reason = self.words.hedge(rule.modifier, named(rule.body[0]))
        elif rule.node >= 0:
            backwards = isinstance(self.world.book.nodes[rule.node].property, Inverse)
            reason, premises = "required by a class", [_Fact(rule.node, y if backwards else x)]
        return self.words.link(iri, x, y), degree, reason, premises
