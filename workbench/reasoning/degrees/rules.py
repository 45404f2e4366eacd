"""Rules over numbered nodes, indexed so that a batch of facts finds the rules that it fires.

A node is a class expression in normal form, or a test on values. A fact gives an element (an
individual or a literal) a lower bound in a node. An upper bound is a fact about the negation.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np

from workbench.fuzzy.concepts import FuzzyConcept
from workbench.fuzzy.labels import axiom_degree
from workbench.fuzzy.membership import Degrees
from workbench.ontology.axioms.model import Axiom
from workbench.ontology.axioms.reading import axioms
from workbench.ontology.expressions import Expression, Property
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL, RDFS
from workbench.reasoning.degrees.ledger import Ints, Table, pair

Formula = Callable[[Degrees], Degrees]

THING, NOTHING, ANY = range(3)
"""The nodes of all individuals, of none, and of all individuals and literals."""


@per_ontology
def graded_axioms(onto: Ontology) -> list[tuple[Axiom, float]]:
    """The axioms that hold to a degree above 0, each with its degree."""
    return [(axiom, degree) for axiom in axioms(onto) if (degree := axiom_degree(onto, axiom))]


@dataclass(frozen=True)
class Tested:
    """The values of a property that lie in a data range."""

    role: Property
    data_range: Expression


@dataclass(frozen=True)
class Demanded:
    """The values that some axiom requires to lie in a data range."""

    role: Property
    data_range: Expression


class Kind(IntEnum):
    """How a rule gives the head's degree. x is the head's element and y one linked to it."""

    UNDER = auto()  # body(x) + degree - 1
    EXCLUDES = auto()  # 1 where body(x) > 0
    ALL = auto()  # the conjunction of the body at x
    FORMULA = auto()  # formula(the body at x)
    SOME = auto()  # role(y, x) and body(y)
    ONLY = auto()  # what body(y) and role(y, x) leave for x
    SOLE = auto()  # body(y), where y is x's one value
    STATED = auto()  # an assertion
    LISTED = auto()  # a set of named individuals, or its complement
    TESTED = auto()  # a value's degree in a data range
    LOOP = auto()  # role(x, x)
    COUNTED = auto()  # the best n of role(x, y) and body(y)
    EVERY = auto()  # the least body(y) among x's stated values
    LINKS = auto()  # no head: the body demands a link


HOPS = (Kind.SOME, Kind.ONLY, Kind.SOLE)


class Rule(NamedTuple):
    """``source`` is the axiom or label behind the rule, or else a phrase that justifies it."""

    kind: Kind
    head: int
    body: tuple[int, ...] = ()
    source: Axiom | FuzzyConcept | str = ""
    degree: float = 1.0
    role: Property = ""
    formula: Formula | None = None


class RuleBook:
    """Nodes and rules, which are only ever added."""

    def __init__(self) -> None:
        self.nodes: list[Any] = [OWL.Thing, OWL.Nothing, RDFS.Literal]
        self.numbers = {node: number for number, node in enumerate(self.nodes)}
        self.rules: list[Rule] = []
        self.hop_roles: dict[Property, int] = {}
        self.direct, self.formulas, self.hops, self.hop_bodies = Table(), Table(), Table(), Table()
        self.watched, self.parts, self.conjuncts = Table(), Table(), Table()
        self._conjunctions_with: Counter[int] = Counter()
        self._columns = np.empty((3, 0))
        self._whole_columns = self._columns[:2].astype(np.int64)

    def node(self, key: Expression | Tested | Demanded) -> int:
        number = self.numbers.setdefault(key, len(self.nodes))
        if number == len(self.nodes):
            self.nodes.append(key)
        return number

    def add(self, rule: Rule) -> int:
        number = len(self.rules)
        self.rules.append(rule)
        if rule.kind <= Kind.EXCLUDES:
            self.direct.add(rule.body[0], number)
        elif rule.kind in HOPS:
            role = self.hop_roles.setdefault(rule.role, len(self.hop_roles))
            self.hops.add(pair(rule.body[0], role), number)
            self.hop_bodies.add(rule.body[0], number)
        elif rule.kind == Kind.FORMULA:
            for part in set(rule.body):
                self.formulas.add(part, number)
        elif rule.kind == Kind.ALL:
            # Thousands of definitions may share a part, so each wakes only on its rarest.
            self.watched.add(min(rule.body, key=self._popularity), number)
            self._conjunctions_with.update(rule.body)
            for part in rule.body:
                self.parts.add(number, part)
                self.conjuncts.add(part, number)
        return number

    def columns(self, numbers: Ints) -> tuple[Ints, Ints, Degrees]:
        """The kinds, heads and degrees of some rules."""
        if new := self.rules[self._columns.shape[1] :]:
            added = np.array([(rule.kind, rule.head, rule.degree) for rule in new], float)
            self._columns = np.hstack([self._columns, added.T])
            self._whole_columns = self._columns[:2].astype(np.int64)
        kinds, heads = self._whole_columns
        return kinds[numbers], heads[numbers], self._columns[2][numbers]

    def _popularity(self, part: int) -> tuple[int, bool]:
        return self._conjunctions_with[part], isinstance(self.nodes[part], str)
