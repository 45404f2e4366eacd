"""What follows from an ontology's class axioms, by the completion rules of EL.

The answer "yes" is always right. Axioms outside EL are used as far as they weaken into it, and
definitions are tried only a few restrictions deep, so "no" means "not found".
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from workbench.core.errors import WorkbenchError
from workbench.core.sparse import row
from workbench.ontology import schema
from workbench.ontology.expressions import (
    CONSTRUCTORS,
    And,
    Count,
    Expression,
    Inverse,
    Only,
    Or,
    Property,
    Some,
    invert,
    named,
    read_definition,
    read_expression,
    walk,
)
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDFS, is_blank, is_iri

_DEPTH = 3


class Subsumption:
    """Answers many questions about one ontology, remembering what each expression implies."""

    def __init__(self, onto: Ontology) -> None:
        self._classes, self._properties = class_hierarchy(onto), property_hierarchy(onto)
        self._implied_roles = schema.directed_closure(onto)
        self._ends = schema.domains(onto), schema.ranges(onto)
        self._told: dict[Expression, list[Expression]] = defaultdict(list)
        self._rules: dict[str, set[Expression]] = defaultdict(set)
        self._found: dict[tuple[Expression, int], set[Expression]] = {}
        for left, right in _complex_inclusions(onto):
            self._told[left].append(right)
            if not isinstance(left, str):
                for name in _triggers(left):
                    self._rules[name].add(left)

    def entails(self, left: Expression, right: Expression) -> bool:
        """Whether ``left`` ⊑ ``right``."""
        return self._holds(self._consequences(left, _DEPTH), right, _DEPTH)

    def _consequences(self, expression: Expression, depth: int) -> set[Expression]:
        if (expression, depth) not in self._found:
            known: set[Expression] = set()
            rules: set[Expression] = set()
            pending = [expression, OWL.Thing]
            while pending:
                while pending:
                    if (current := pending.pop()) not in known:
                        known.add(current)
                        pending += [*self._told.get(current, ()), *self._direct(current)]
                        for name in self._names(current) if self._rules else ():
                            rules.update(self._rules.get(name, ()))
                pending = [left for left in rules - known if self._holds(known, left, depth)]
            self._found[expression, depth] = known
        return self._found[expression, depth]

    def _direct(self, expression: Expression) -> list[Expression]:
        match expression:
            case str(iri):
                return [*self._classes.ancestors(iri)]
            case And(parts):
                return [*parts]
            case Count(role, "min" | "exactly", count, filler) if count > 0:
                return [Some(role, filler or OWL.Thing)]
            case Some(role, _):
                return [*self._domains(role)]
        return []

    def _holds(self, known: set[Expression], wanted: Expression, depth: int) -> bool:
        match wanted:
            case _ if wanted in known:
                return True
            case And(parts):
                return all(self._holds(known, part, depth) for part in parts)
            case Or(parts):
                return any(self._holds(known, part, depth) for part in parts)
            case Some(role, filler) if depth > 0:
                return any(
                    self._holds(self._successor(known, had, depth - 1), filler, depth - 1)
                    for had in known
                    if isinstance(had, Some) and role in self._roles_above(had.property)
                )
        return False

    def _successor(self, known: set[Expression], some: Some, depth: int) -> set[Expression]:
        roles = self._roles_above(some.property)
        bounds = [had.filler for had in known if isinstance(had, Only) and had.property in roles]
        arrival = Some(invert(some.property), OWL.Thing)
        return self._consequences(And((some.filler, arrival, *bounds)), depth)

    def _names(self, expression: Expression) -> list[str]:
        if isinstance(expression, Some):
            return [named(role) for role in self._roles_above(expression.property)]
        return [expression] if isinstance(expression, str) else []

    def _roles_above(self, role: Property) -> list[Property]:
        iris, place = self._properties.iris, self._properties.position.get(named(role))
        if place is None:
            return [role]
        above = row(self._implied_roles, place + len(iris) * isinstance(role, Inverse))
        return [iris[i] if i < len(iris) else Inverse(iris[i - len(iris)]) for i in above]

    def _domains(self, role: Property) -> list[str]:
        place = self._properties.position.get(named(role))
        stated = () if place is None else row(self._ends[isinstance(role, Inverse)], place)
        return [self._classes.iris[i] for i in stated]


def _triggers(left: Expression) -> list[str]:
    """Names of which at least one is present wherever the expression holds."""
    if isinstance(left, And):
        return _triggers(left.parts[0])
    parts = (part for part in walk(left) if isinstance(part, str | Some))
    return [part if isinstance(part, str) else named(part.property) for part in parts]


def _complex_inclusions(onto: Ontology) -> Iterator[tuple[Expression, Expression]]:
    """The inclusions that the hierarchy of names does not hold. Malformed ones say nothing."""
    for link in (RDFS.subClassOf, OWL.equivalentClass):
        for left, _, right in onto.triples(p=link):
            if is_blank(left) or is_blank(right) or left == OWL.Thing:
                with suppress(WorkbenchError):
                    sides = read_expression(onto, left), read_expression(onto, right)
                    yield from [sides, sides[::-1]][: 1 + (link == OWL.equivalentClass)]
    for name in {s for p in CONSTRUCTORS for s in onto.subjects(p) if is_iri(s)}:
        with suppress(WorkbenchError):
            definition = read_definition(onto, name)
            yield from [(name, definition), (definition, name)]
