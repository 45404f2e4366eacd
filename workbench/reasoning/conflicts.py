"""Whether adding axioms would contradict an ontology.

:func:`conflicts` reasons over the changed ontology. :class:`Screen` and :class:`LinkLimits` are its
fast path, for thousands of candidates: they look one step ahead, at the classes and links that a
candidate concludes, and not at what follows from those through further definitions.
"""

from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache, partial
from itertools import permutations

import numpy as np

from workbench.core.sparse import Indices, Mask, Matrix, values_at, widths
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.model import Trait
from workbench.ontology.axioms.simple import conditions, roles_that_are, simple, simplified
from workbench.ontology.axioms.triples import with_axioms
from workbench.ontology.entities import entities
from workbench.ontology.expressions import (
    And,
    Expression,
    Not,
    Property,
    Some,
    counted_properties,
    invert,
    is_data_property,
    named,
)
from workbench.ontology.hierarchy import class_hierarchy, pairs_matrix
from workbench.ontology.schema import disjointness
from workbench.ontology.store import Ontology, per_ontology
from workbench.ontology.terms import OWL
from workbench.reasoning.crisp import properties
from workbench.reasoning.crisp.classes import classes_above, unsatisfiable
from workbench.reasoning.degrees.clashes import Clash
from workbench.reasoning.facts import evident_members, links, types
from workbench.reasoning.reasoner import Reasoner, reasoner_for

_NEED_SIMPLE = Trait.FUNCTIONAL, Trait.INVERSE_FUNCTIONAL, Trait.IRREFLEXIVE


def conflicts(onto: Ontology, axioms: Iterable[ax.Axiom]) -> list[Clash]:
    """The clashes, and the classes left without possible members, that these axioms would bring.

    Faults that the ontology has already are not listed.

    >>> told = [ax.DisjointClasses(("x:Cat", "x:Dog")), ax.ClassAssertion("x:rex", "x:Dog")]
    >>> onto = with_axioms(Ontology.from_triples([]), told)
    >>> conflicts(onto, [ax.ClassAssertion("x:rex", "x:Cat")])[0].reason
    'It is Cat and Dog, which are disjoint.'
    """
    before = {fault[:2] for fault in _faults(reasoner_for(onto))}
    after = _faults(Reasoner(with_axioms(onto, axioms)))
    return [fault for fault in after if fault[:2] not in before]


def _faults(reasoner: Reasoner) -> Iterator[Clash]:
    yield from (Clash(*found) for found in reasoner.clashes.itertuples(index=False))
    for iri in reasoner.empty_classes:
        yield Clash("empty class", iri, "Nothing can belong to it.")


class Screen:
    """Tests class and property axioms one at a time, also against OWL 2 DL's rules for chains.

    It looks at the facts only where a constraint applies.
    """

    def __init__(self, onto: Ontology) -> None:
        self.onto, self._classes = onto, class_hierarchy(onto)
        self._implied = partial(properties.implied_roles, onto)
        self._limits = cache(partial(LinkLimits, onto))
        self._clashing = cache(self._find_clashing)
        self._barred = lru_cache(256)(self._find_barred)
        self._evident = lru_cache(256)(partial(evident_members, onto))
        self._under = lru_cache(256)(self._find_under)

    def refuses(self, axiom: ax.Axiom) -> bool:
        match axiom:
            case ax.SubClassOf(sub, sup):
                return self._cannot_include(sub, sup)
            case ax.EquivalentClasses(a, b):
                return self._cannot_include(a, b) or self._cannot_include(b, a)
            case ax.Domain(role, end):
                return self._cannot_include(Some(role, OWL.Thing), end)
            case ax.Range(role, end):
                return self._cannot_include(Some(invert(role), OWL.Thing), end)
            case ax.PropertyChain(steps, sup):
                return self._irregular(steps, sup) or self._cannot_link(steps, sup)
        parts = (part for part in simplified(axiom) if isinstance(part, ax.SubPropertyOf))
        return any(self._cannot_imply(part.sub, part.sup) for part in parts)

    def outsiders(self, expression: Expression) -> Mask:
        """The individuals that cannot belong to an expression.

        Those in disjoint classes already are left out, since nothing new is to blame for them.
        """
        return self._barred(frozenset(classes_above(self.onto, expression)))[0]

    def impossible(self, expression: Expression) -> bool:
        """Whether an expression asks for something that lies in disjoint classes."""
        if self._clashing(frozenset(classes_above(self.onto, expression))):
            return True
        parts = expression.parts if isinstance(expression, And) else (expression,)
        return any(
            self.impossible(And((part.filler, Some(invert(part.property), OWL.Thing))))
            for part in parts
            if isinstance(part, Some) and part.filler != OWL.Thing
        )

    def _cannot_include(self, sub: Expression, sup: Expression) -> bool:
        if not disjointness(self.onto).marks.nnz and not self._denied.nnz:
            return False
        if self.impossible(And((sub, *(sup.parts if isinstance(sup, And) else [sup])))):
            return True
        individuals, classes = self._barred(frozenset(classes_above(self.onto, sup)))
        return bool(
            (classes.any() and (classes & self._under(sub)).any())
            or (individuals.any() and (individuals & self._reached(sub, sup)).any())
        )

    def _reached(self, sub: Expression, sup: Expression) -> Mask:
        """Those whom an inclusion makes members. One such as "r some C is a C" feeds itself."""
        found = self._evident(sub)
        for part in sub.parts if isinstance(sub, And) else (sub,):
            if isinstance(part, Some) and part.filler in classes_above(self.onto, sup):
                rest = self._evident(And(tuple(p for p in getattr(sub, "parts", ()) if p != part)))
                while (more := links(self.onto, part.property) @ found & rest & ~found).any():
                    found = found | more
        return found

    def _find_clashing(self, iris: frozenset[str]) -> bool:
        return disjointness(self.onto).among(self._places(iris))

    def _find_barred(self, iris: frozenset[str]) -> tuple[Mask, Mask]:
        """The individuals, and the classes, that cannot come under all of these classes."""
        places, (wanted, enemies) = self._places(iris), np.zeros((2, len(self._classes)), bool)
        wanted[places], enemies[disjointness(self.onto).rivals(places)] = True, True
        individuals = self._denied @ wanted
        if enemies.any():
            individuals |= (types(self.onto) @ enemies) & self._sound
        return individuals, (self._classes.closure @ enemies) & ~unsatisfiable(self.onto)

    def _find_under(self, expression: Expression) -> Mask:
        """The classes that are stated to lie under an expression."""
        tops = np.full(len(self._classes), expression == OWL.Thing)
        match expression:
            case str(iri):
                tops[self._places([iri])] = True
            case And(parts):
                return np.all([self._under(part) for part in parts], axis=0)
            case Some(role, filler):
                for owner, kind in self._existentials.get(role, ()):
                    if filler == OWL.Thing or filler in classes_above(self.onto, kind):
                        tops[self._places([owner])] = True
        return self._classes.closure @ tops

    def _cannot_imply(self, sub: Property, sup: Property) -> bool:
        if not properties.rival_roles(self.onto, sup).isdisjoint(self._implied(sub)):
            return True
        composite = any(sub in self._implied(chain.sup) for chain in properties.chains(self.onto))
        return (composite and self._must_be_simple(sup)) or self._cannot_link((sub,), sup)

    def _cannot_link(self, steps: tuple[Property, ...], sup: Property) -> bool:
        if is_data_property(self.onto, sup):
            return self._cannot_include(Some(steps[0], OWL.Thing), Some(sup, OWL.Thing))
        if not (limits := self._limits(sup)).any:
            return False
        gained = links(self.onto, steps[0])
        for step in steps[1:]:
            gained = gained @ links(self.onto, step)
        if not limits.allow_all(gained):
            return True
        ends = ((steps[0], sup), (invert(steps[0]), invert(sup))) if len(steps) == 1 else ()
        return any(self._cannot_include(Some(a, OWL.Thing), Some(b, OWL.Thing)) for a, b in ends)

    def _irregular(self, steps: tuple[Property, ...], whole: Property) -> bool:
        """OWL 2 DL forbids a chain into a property that must be simple, or into its own parts."""
        later = [named(whole)]
        for iri in later:
            made = (c.sup for c in properties.chains(self.onto) if iri in map(named, c.steps))
            later += {named(role) for role in (*self._implied(iri), *made)}.difference(later)
        return self._must_be_simple(whole) or any(named(step) in later[1:] for step in steps)

    def _must_be_simple(self, role: Property) -> bool:
        return not self._simple.isdisjoint(map(named, self._implied(role)))

    def _places(self, iris: Iterable[str]) -> list[int]:
        return [self._classes.position[iri] for iri in iris if iri in self._classes.position]

    @cached_property
    def _sound(self) -> Mask:
        return ~disjointness(self.onto).within(types(self.onto))

    @cached_property
    def _denied(self) -> Matrix:
        """Individual by class: stated not to be a member."""
        said = ((a.individual, a.expression) for a in simple(self.onto, ax.ClassAssertion))
        denials = ((individual, kind.part) for individual, kind in said if isinstance(kind, Not))
        return pairs_matrix(self.onto, entities(self.onto).individuals, self._classes.ids, denials)

    @cached_property
    def _existentials(self) -> dict[Property, list[tuple[str, Expression]]]:
        """For each property, the classes whose members have a value for it, and of what kind."""
        found: dict[Property, list[tuple[str, Expression]]] = {}
        for owner, part in conditions(self.onto):
            if isinstance(part, Some):
                for role in self._implied(part.property):
                    found.setdefault(role, []).append((owner, part.filler))
        return found

    @cached_property
    def _simple(self) -> set[str]:
        """The properties that no chain may lead to."""
        roles = [role for trait in _NEED_SIMPLE for role in roles_that_are(self.onto, trait)]
        roles += [role for role, _ in properties.exclusive_roles(self.onto)]
        return set(map(named, roles)) | counted_properties(self.onto)


@per_ontology
def screen(onto: Ontology) -> Screen:
    return Screen(onto)


class LinkLimits:
    """Which new links of an object property the rest of the ontology leaves room for.

    ``single`` says whether a subject has at most one value, and whether a value has one subject.
    """

    def __init__(self, onto: Ontology, role: Property) -> None:
        self.onto, self.role = onto, role
        implied, rivals = properties.implied_roles(onto, role), properties.rival_roles(onto, role)
        functional = roles_that_are(onto, Trait.FUNCTIONAL)
        self._unique = functional & implied, functional.intersection(map(invert, implied))
        self.single = bool(self._unique[0]), bool(self._unique[1])
        self.one_way = not rivals.isdisjoint(map(invert, implied))
        ends = Some(role, OWL.Thing), Some(invert(role), OWL.Thing)
        self._barred = [screen(onto).outsiders(end) for end in ends]
        self._no_loops = (
            self.one_way
            or properties.has_trait(onto, role, Trait.IRREFLEXIVE)
            or screen(onto).impossible(And(ends))
        )
        taken = sum((links(onto, rival) for rival in rivals), self._denials(implied))
        self._taken = taken if taken.nnz else None  # Even an empty one has a number for each row.
        self.any = bool(taken.nnz or self._no_loops or any(self.single)) or bool(
            np.any(self._barred)
        )

    def allow(self, subjects: Indices, values: Indices) -> Mask:
        """For each link, whether it could be added by itself."""
        allowed = ~(self._barred[0][subjects] | self._barred[1][values])
        if self._taken is not None:
            allowed &= ~values_at(self._taken, subjects, values)
        allowed &= (subjects != values) | (not self._no_loops)
        for unique, (own, other) in zip(
            self._unique, permutations((subjects, values)), strict=True
        ):
            for had in (links(self.onto, role) for role in unique):
                allowed &= (widths(had)[own] == 0) | values_at(had, own, other)
        return allowed

    def allow_all(self, gained: Matrix) -> bool:
        """Whether these links could be added together."""
        new = gained > links(self.onto, self.role)
        crowded = any(one and (new.sum(axis=1 - i) > 1).any() for i, one in enumerate(self.single))
        mutual = self.one_way and new.multiply(new.T).nnz
        return not crowded and not mutual and bool(self.allow(*new.nonzero()).all())

    def _denials(self, implied: set[Property]) -> Matrix:
        ends = [
            (axiom.individual, axiom.value)[::step]
            for axiom in simple(self.onto, ax.NegativeAssertion)
            for step, role in ((1, axiom.role), (-1, invert(axiom.role)))
            if role in implied
        ]
        individuals = entities(self.onto).individuals
        return pairs_matrix(self.onto, individuals, individuals, ends)  # type: ignore[arg-type]
