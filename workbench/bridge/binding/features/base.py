"""What every feature can do, and what the kinds share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench.bayes.model.binding import Binding, Kind
from workbench.bayes.model.network import Floats, Node
from workbench.bridge.binding.naming import comparable, short_names, title
from workbench.bridge.storage.vocabulary import PROB, TABLE, UOFBN, join_names
from workbench.core.errors import WorkbenchError
from workbench.ontology.details import unit_of
from workbench.ontology.entities import entities
from workbench.ontology.expressions import Expression, Not, Or, Some
from workbench.ontology.hierarchy import property_hierarchy
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.terms import (
    XSD,
    Triple,
    is_built_in,
    is_iri,
    lexical,
    literal,
    local_name,
)
from workbench.reasoning.case_reasoner import case_reasoner
from workbench.reasoning.reasoner import lower_bounds

Path = tuple[str, ...]
Mask = NDArray[np.bool_]

OTHER = ""
"""Among a binding's values: whatever the other values leave out."""
MOST_STATES = 20
YES_NO = "yes", "no"
PROPOSED = "proposed partition"
"""The origin of fuzzy states that are not the ontology's own."""


class NoStates(WorkbenchError):
    """The ontology gives no set of states for a property."""


class Observed(NamedTuple):
    """Arrays over ``entities(onto).individuals``.

    A cell is NaN, a state, a number or weights by state. ``positive`` tells a finding from the mere
    absence of one, which is all that is known of the individuals that are not cases at all.
    """

    cells: NDArray[Any]
    positive: Mask


class Feature:
    """What a bound node stands for. By default, each of its states is a class of cases."""

    kind: ClassVar[Kind]
    choices: ClassVar[str] = "values"
    """What the states are, in words."""
    nothing: ClassVar[str] = "No"
    """The name of the choice that takes silence for an answer."""
    silence: ClassVar[str] = "counted as “no”"
    """What becomes of the cases of which nothing is stated, where that means "no"."""
    counts_silence: ClassVar[bool] = False
    """Whether a cell also rests on what is not stated, so that none is safe from a hidden node."""

    def __init__(self, node: Node, binding: Binding) -> None:
        self.node, self.binding = node, binding
        self.entity, self.path = binding.entity, binding.path

    # Making nodes

    @classmethod
    def suggest(cls, onto: Ontology, iri: str, path: Path = ()) -> Node:
        """The node for an entity, with the states that the ontology suggests."""
        raise NotImplementedError

    @classmethod
    def bind(cls, onto: Ontology, node: Node, iri: str) -> Node:
        """Bind a node that already has its states. It stays unbound if they do not fit."""
        raise NotImplementedError

    @classmethod
    def new_node(
        cls, onto: Ontology, iri: str, path: Path, states: Sequence[str], values: Path = ()
    ) -> Node:
        """A node that takes its name, label, unit and comment from the entity."""
        notes = {local_name(p).casefold(): value for _, p, value in onto.triples(iri)}
        return Node(
            lexical(onto.value(iri, TABLE.column) or "") or local_name(iri),
            tuple(states),
            label=title(onto, iri),
            unit=unit_of(onto, iri),
            comment=lexical(notes.get("comment", "")),
            binding=Binding(cls.kind, iri, path, values),
        )

    @classmethod
    def bind_among(cls, onto: Ontology, node: Node, iri: str, options: Sequence[str]) -> Node:
        """Bind each state to the option that it names, if all of them name one."""
        spellings = {
            comparable(text): option
            for option, short in zip(options, short_names(onto, options), strict=True)
            for text in (short, label(onto, option), local_name(option))
        }
        values = tuple(spellings.get(comparable(state), OTHER) for state in node.states)
        return (
            node if OTHER in values else replace(node, binding=Binding(cls.kind, iri, (), values))
        )

    def lent_to(self, onto: Ontology, node: Node) -> Node:
        """Bind a node that has its own states to the same thing, if they fit."""
        places = {comparable(state): place for place, state in enumerate(self.node.states)}
        sources = [places.get(comparable(state)) for state in node.states]
        binding = None
        if self.binding.values and not node.fuzzy:
            binding = self.binding.reordered(sources)
        if binding is None:
            node = self.bind(onto, node, self.entity)
            binding = node.binding
        return replace(node, binding=binding and replace(binding, path=self.path))

    # Meaning

    @cached_property
    def values(self) -> Path:
        """The class, individual, fuzzy datatype or literal behind each state."""
        node, listed = self.node, self.binding.values
        if node.fuzzy:
            pairs = zip(node.memberships, node.states, strict=True)
            return tuple(membership.iri or literal(state) for membership, state in pairs)
        return listed if len(listed) == len(node.states) else tuple(map(literal, node.states))

    def concepts(self, onto: Ontology) -> list[Expression | None]:
        """For each state the class of the cases in it, where the ontology can express that."""
        concepts = [self.concept(onto, value) if value != OTHER else None for value in self.values]
        concepts = [concept and self.along(concept) for concept in concepts]
        named = tuple(filter(None, concepts))
        if OTHER in self.values and len(named) == len(concepts) - 1 > 0:
            concepts[self.values.index(OTHER)] = Not(named[0] if len(named) == 1 else Or(named))
        return concepts

    def concept(self, onto: Ontology, value: str) -> Expression | None:
        """The class of those at the end of the path who have one of :attr:`values`."""
        raise NotImplementedError

    def claim(self, onto: Ontology) -> Expression | None:
        """The class of the cases that are in some state other than the one for all the rest."""
        rest = self.concepts(onto)[self.values.index(OTHER)] if OTHER in self.values else None
        return rest.part if isinstance(rest, Not) else None

    def along(self, concept: Expression) -> Expression:
        """Those from whom the path leads into the concept."""
        for step in reversed(self.path):
            concept = Some(step, concept)
        return concept

    def subjects(self, onto: Ontology) -> set[str]:
        """The entities that the node is about, for a role to link."""
        return {self.entity, *self.values}

    def needs_closing(self, onto: Ontology) -> bool:
        """Whether the node could say little unless whatever is not stated counts as "no"."""
        return False

    def asked(self, onto: Ontology) -> set[str]:
        """The classes, individuals or property whose statements are the node's answer."""
        named = {value for value in self.values if value and is_iri(value)}
        return named if OTHER in self.values else {self.entity, *named}

    def follows_from(self, onto: Ontology, target: Feature) -> bool:
        """Whether some state of the target would affirm the node, even if no case is in it yet."""
        if (claim := self.claim(onto)) is None:
            return False
        states = filter(None, target.concepts(onto))
        return any(case_reasoner(onto).subsumption(state, claim) > 0 for state in states)

    @property
    def measured(self) -> str | None:
        """The data property whose fuzzy datatypes suit the node's measurements."""
        return None

    # Evaluating

    @property
    def required(self) -> Path:
        """The entities without which an ontology says nothing of the node."""
        return (*self.path, self.entity)

    def applies(self, onto: Ontology) -> bool:
        """Whether an ontology has all that the node needs."""
        return bool((onto.ids(self.required) >= 0).all())

    def observe(self, onto: Ontology, closed_world: bool) -> Observed:
        """Everyone's cell. The states that are not entailed share what room the others leave."""
        lower, upper = self.degrees(onto), (1 - self.degrees(onto, negated=True)).round(12)
        other = np.array(self.values) == OTHER
        best = lower[:, ~other].max(axis=1, initial=0)
        if closed_world:
            lower[:, other] = upper[:, other] = 1 - best[:, None]
        room = np.minimum(upper, 1 - lower.max(axis=1, keepdims=True))
        return Observed(self.cells(np.where(lower > 0, lower, room)), best > 0)

    def settling(self, onto: Ontology, rows: NDArray[np.intp]) -> list[Triple]:
        """The statements that give these cases their cells outright."""
        ends, below = set(self.ends(onto, rows)), property_hierarchy(onto).descendants(self.entity)
        return [t for role in {self.entity, *below} for t in onto.triples(p=role) if t[0] in ends]

    def ends(self, onto: Ontology, rows: NDArray[np.intp]) -> list[str]:
        """The individuals to which the path leads from these cases."""
        for step in self.path:
            rows = np.unique(case_reasoner(onto).links(step)[rows].indices)
        return onto.terms[entities(onto).individuals[rows]].tolist()

    def degrees(self, onto: Ontology, negated: bool = False) -> Floats:
        """Individual by state: the entailed degree in the state's class, or in its complement."""
        found = np.zeros((len(entities(onto).individuals), len(self.values)))
        known = {place: concept for place, concept in enumerate(self.concepts(onto)) if concept}
        asked = [Not(concept) if negated else concept for concept in known.values()]
        for place, lower in zip(known, lower_bounds(case_reasoner(onto), asked), strict=True):
            found[:, place] = lower
        return found

    def cells(self, weights: Floats) -> NDArray[np.object_]:
        """Each row of weights as a cell. Weights that favour no state say nothing."""
        cells, states = np.full(len(weights), np.nan, object), self.node.states
        possible = (weights > 0).sum(axis=1)
        single = np.flatnonzero(possible == 1)
        cells[single] = np.array(states, object)[weights[single].argmax(axis=1)]
        for row in np.flatnonzero((possible > 1) & (weights < 1).any(axis=1)):
            cells[row] = dict(zip(states, weights[row].tolist(), strict=True))
        return cells

    # Naming

    def title(self, onto: Ontology) -> str:
        """The way from a case to the entity, such as "has test → glucose"."""
        return " → ".join(label(onto, step) for step in (*self.path, self.entity))

    @property
    def origin(self) -> str:
        """Where the states come from."""
        return "yes or no" if self.node.states == YES_NO or OTHER in self.values else self.choices

    @property
    def lacks_terms(self) -> bool:
        """Whether it is a measurement whose states the ontology leaves to the data."""
        return self.node.fuzzy and self.origin == PROPOSED

    # Storing, and moving to another ontology

    def record(self) -> Iterator[tuple[str, str]]:
        """The properties and values that keep the binding on a stored node."""
        yield UOFBN.defineProbKnowAbout, literal(self.entity, XSD.anyURI)
        yield UOFBN.bindingKind, literal(self.kind)
        for key, names in (("bindingPath", self.path), ("bindingValues", self.binding.values)):
            if names:
                yield UOFBN[key], literal(join_names(names))
        if self.binding.unstated:
            yield UOFBN.unstated, literal(self.binding.unstated)

    @property
    def predicate(self) -> str:
        """What links a case to one of :attr:`values` in a statement."""
        return self.entity

    def clause(self, place: int) -> Iterator[tuple[str, str]]:
        """What one state says about a case, as the properties and values of a ``prob:`` clause."""
        yield PROB.predicate, self.predicate
        if self.values[place] == OTHER:
            yield from ((PROB.object, value) for value in self.values if value != OTHER)
            yield PROB.negated, literal(True)
        else:
            yield PROB.object, self.values[place]
        if self.path:
            yield PROB.path, literal(join_names(self.path))

    @property
    def mentioned(self) -> set[str]:
        """The entities that an alignment must map, or the evidence would be none or one-sided."""
        terms = (*self.required, *filter(None, self.binding.values))
        return {term for term in terms if is_iri(term) and not is_built_in(term)}

    def translated(self, pairs: Mapping[str, str]) -> Binding | None:
        """The binding in another ontology's IRIs, if ``pairs`` gives all that it needs."""
        if not pairs.keys() >= self.mentioned:
            return None
        path, values = (
            tuple(pairs.get(term, term) for term in part)
            for part in (self.path, self.binding.values)
        )
        entity = pairs.get(self.entity, self.entity)
        return replace(self.binding, entity=entity, path=path, values=values)


def few(onto: Ontology, iri: str, values: Sequence[str]) -> Path:
    """A property's values, if they are as many as a node's states can be."""
    if not 2 <= len(values) <= MOST_STATES:
        raise NoStates(
            f"{label(onto, iri)!r} has {len(values):,} different values, and a node needs from 2 "
            f"to {MOST_STATES} states. Give it fuzzy datatypes, or a range that lists its values "
            "or has disjoint subclasses."
        )
    return tuple(values)
