"""Whether axioms follow from an ontology. "Yes" is always right; "no" means "not found"."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations, count

import numpy as np

from workbench.core.sparse import Mask, Matrix, from_cells
from workbench.fuzzy.labels import fuzzy_layer
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.model import Trait
from workbench.ontology.axioms.simple import roles_that_are, simple, simplified
from workbench.ontology.expressions import (
    And,
    Expression,
    Not,
    OneOf,
    Some,
    Value,
    invert,
    is_data_property,
)
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import OWL, RDFS
from workbench.reasoning.crisp import properties
from workbench.reasoning.crisp.classes import classes_above
from workbench.reasoning.degrees.world import DIGITS, KeptWorld, World
from workbench.reasoning.facts import needs_reasoner
from workbench.reasoning.reasoner import Reasoner, logic_of

_Inclusion = tuple[Expression, Expression]


class Entailment:
    """Answers many questions about one ontology, in reasoners that nobody else sees."""

    def __init__(self, onto: Ontology) -> None:
        self.onto = onto
        self._schema = KeptWorld(lambda: World(onto, logic_of(onto), facts=False))
        self._implied = partial(properties.implied_roles, onto)

    def holds(self, axioms: Sequence[ax.Axiom]) -> Mask:
        """For each axiom, whether it follows in full."""
        found = np.ones(len(axioms), bool)
        open_questions: list[list[_Inclusion]] = [[] for _ in axioms]
        for place, axiom in enumerate(axioms):
            for part in simplified(axiom):
                inclusions = [pair for pair in self._inclusions(part) if not self._evident(*pair)]
                if inclusions and all(self._possible(*pair) for pair in inclusions):
                    open_questions[place] += inclusions
                elif inclusions or not self._otherwise(part):
                    found[place] = False
                    break
        # Most candidates fail on their first inclusion, which spares the reasoner the rest.
        for turn in count():
            asking = [i for i in np.flatnonzero(found) if turn < len(open_questions[i])]
            if not asking:
                break
            with self._schema() as world:
                found[asking] = world.inclusions([open_questions[i][turn] for i in asking]) == 1
        return found

    def _inclusions(self, axiom: ax.Axiom) -> Iterator[_Inclusion]:
        match axiom:
            case ax.SubClassOf(sub, sup):
                yield sub, sup
            case ax.Domain(role, end):
                yield Some(role, OWL.Thing), end
            case ax.Range(role, end) if not is_data_property(self.onto, role):
                yield Some(invert(role), OWL.Thing), end
            case ax.DisjointClasses(members):
                yield from ((And(pair), OWL.Nothing) for pair in combinations(members, 2))

    def _evident(self, sub: Expression, sup: Expression) -> bool:
        return not self._graded and sup in classes_above(self.onto, sub)

    def _possible(self, sub: Expression, sup: Expression) -> bool:
        """Whether the reasoner could find what is not evident."""
        named = isinstance(sup, str) and sup not in (OWL.Thing, OWL.Nothing)
        hopeless = (named and isinstance(sub, str | And | Some)) or (
            isinstance(sub, str) and isinstance(sup, Some)
        )
        return needs_reasoner(self.onto) or not hopeless

    def _otherwise(self, axiom: ax.Axiom) -> bool:
        """What no inclusion of classes expresses."""
        onto, implied = self.onto, self._implied
        match axiom:
            case ax.SubPropertyOf(sub, sup):
                return sup in implied(sub)
            case ax.PropertyChain(steps, sup):
                return self._chained(axiom) or self._chained(
                    ax.PropertyChain(tuple(map(invert, steps[::-1])), invert(sup))
                )
            case ax.Characteristic(role, Trait.TRANSITIVE):
                return self._otherwise(ax.PropertyChain((role, role), role))
            case ax.Characteristic(role, Trait.REFLEXIVE):
                return any(role in implied(r) for r in roles_that_are(onto, Trait.REFLEXIVE))
            case ax.Characteristic(role, Trait.ASYMMETRIC):
                return self._otherwise(ax.DisjointProperties((role, invert(role))))
            case ax.Characteristic(role, trait):
                return properties.has_trait(onto, role, trait)
            case ax.DisjointProperties(members):
                pairs = combinations(members, 2)
                return all(properties.rival_roles(onto, a) & implied(b) for a, b in pairs)
        if about := _about_individual(axiom):
            return onto.id(about[0]) >= 0 and self._reasoner.degree(*about) == 1
        return any(self._inclusions(axiom)) or axiom in simple(onto, type(axiom))

    def _chained(self, wanted: ax.PropertyChain) -> bool:
        return any(
            len(chain.steps) == len(wanted.steps)
            and wanted.sup in self._implied(chain.sup)
            and all(b in self._implied(a) for a, b in zip(wanted.steps, chain.steps, strict=True))
            for chain in properties.chains(self.onto)
        )

    @cached_property
    def _graded(self) -> bool:
        """Whether a stated inclusion may hold only in part."""
        graded = fuzzy_layer(self.onto).degrees.keys() & {RDFS.subClassOf, OWL.equivalentClass}
        logic = logic_of(self.onto)
        return not logic.zadeh or bool(graded and not logic.strict)

    @cached_property
    def _reasoner(self) -> Reasoner:
        return Reasoner(self.onto)


def _about_individual(axiom: ax.Axiom) -> tuple[str, Expression] | None:
    match axiom:
        case ax.ClassAssertion(individual, expression):
            return individual, expression
        case ax.PropertyAssertion(individual, role, value):
            return individual, Value(role, value)
        case ax.NegativeAssertion(individual, role, value):
            return individual, Not(Value(role, value))
        case ax.SameIndividual(first, second):
            return first, OneOf((second,))
    return None


def restrictions_met(onto: Ontology, expressions: Sequence[Expression], at_least: float) -> Matrix:
    """Class by expression: which classes fall under each, to at least a degree."""
    world = World(onto, logic_of(onto), facts=False)
    nodes = np.array([world.compiler.want(world.compiler.normal(each)) for each in expressions])
    found = world.above(list(class_hierarchy(onto).iris)).rows(np.unique(nodes))
    found = found.take(found.degree.round(DIGITS) >= at_least)
    size = len(world.book.nodes)
    under = from_cells(found.column, found.row, (len(class_hierarchy(onto)), size))
    return under @ from_cells(nodes, np.arange(len(nodes)), (size, len(nodes)))


def entails(onto: Ontology, axiom: ax.Axiom) -> bool:
    """Whether one axiom follows.

    >>> from workbench.ontology.axioms.triples import with_axioms
    >>> told = [ax.Domain("x:owns", "x:Person"), ax.SubClassOf("x:Owner", Some("x:owns", "x:Pet"))]
    >>> entails(with_axioms(Ontology.from_triples([]), told), ax.SubClassOf("x:Owner", "x:Person"))
    True
    """
    return bool(Entailment(onto).holds([axiom])[0])
