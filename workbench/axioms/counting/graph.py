"""An ontology's facts, arranged for counting."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from workbench.core.sparse import (
    Matrix,
    Numbers,
    entries,
    incidence,
    ones,
    positions,
    row,
    tally,
    widths,
)
from workbench.fuzzy.labels import fuzzy_layer, stated_degrees
from workbench.ontology import schema
from workbench.ontology.entities import entities
from workbench.ontology.hierarchy import class_hierarchy, property_hierarchy
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDF
from workbench.reasoning.crisp.properties import chains

_LEAST_DEGREE = 0.5


class Links(NamedTuple):
    """One property's facts: ``objects`` has a row for each of the ``subjects``."""

    subjects: Numbers
    objects: Matrix


class Graph:
    """Individuals, classes and properties are numbered as in ``reasoning.crisp.facts``.

    A fuzzy fact counts from degree one half. Links count as stated. Types are closed under the
    class hierarchy and nothing else: a type inferred from a domain would only echo that domain.
    Of equivalent classes, one stands for all.
    """

    made_from = ("onto",)

    def __init__(self, onto: Ontology) -> None:
        self.onto = onto
        self.individuals = entities(onto).individuals
        self.classes, self.properties = class_hierarchy(onto), property_hierarchy(onto)
        self.size = len(self.individuals)
        subjects, objects = (positions(self.individuals, ids) for ids in (onto.s, onto.o))
        properties = positions(self.properties.ids, onto.p)
        holds = np.ones(len(onto), bool)
        for predicate in fuzzy_layer(onto).degrees:
            holds[onto.p == onto.id(predicate)] = stated_degrees(onto, predicate) >= _LEAST_DEGREE
        typing = holds & (onto.p == onto.id(RDF.type))
        self._asserted = incidence(
            self.individuals, self.classes.ids, (onto.s[typing], onto.o[typing])
        )
        used = holds & (subjects >= 0) & (properties >= 0)
        self._uses = subjects[used], properties[used]
        linking = np.isin(onto.p, entities(onto).object_properties) & used & (objects >= 0)
        self.subject, self.property, self.object = (
            column[linking] for column in (subjects, properties, objects)
        )
        self.link_counts = np.bincount(self.property, minlength=len(self.properties))
        self.link_starts = np.concatenate([[0], np.cumsum(self.link_counts)])

    def links(self, number: int) -> Links:
        subjects, objects = self._facts(number)
        starts = np.flatnonzero(np.diff(subjects, prepend=-1, append=-1)).astype(np.int32)
        starts = starts if len(subjects) else np.zeros(1, np.int32)
        parts = np.ones(len(objects), np.int32), objects.copy(), starts
        return Links(subjects[starts[:-1]], Matrix(parts, shape=(len(starts) - 1, self.size)))

    def pairs(self, number: int, reverse: bool = False) -> Numbers:
        """The pairs that a property links, with (x, y) as ``x * size + y``."""
        subjects, objects = self._facts(number)[:: -1 if reverse else 1]
        return subjects.astype(np.int64) * self.size + objects

    def extension(self, *path: int) -> Numbers:
        """The members of a class; or, after properties, those whom they lead to a member."""
        if len(path) == 1:
            return row(self.members, path[0])
        subjects, objects = self._facts(path[0])
        return np.unique(subjects[np.isin(objects, self.extension(*path[1:]))])

    def _facts(self, number: int) -> tuple[Numbers, Numbers]:
        span = slice(self.link_starts[number], self.link_starts[number + 1])
        return self.subject[span], self.object[span]

    def end_rows(self, objects: bool) -> Numbers:
        """Each property's row in ``ends``, for its subjects or its objects."""
        return np.arange(len(self.properties)) + objects * len(self.properties)

    @cached_property
    def stated(self) -> Matrix:
        """Individual by class, as asserted."""
        return ones(self._asserted @ self._representatives)

    @cached_property
    def types(self) -> Matrix:
        """Individual by class, with superclasses."""
        return ones(self.stated @ self.above)

    @cached_property
    def members(self) -> Matrix:
        """Class by individual."""
        return self.types.T.tocsr()

    @cached_property
    def class_sizes(self) -> Numbers:
        return widths(self.members)

    @cached_property
    def typed(self) -> Numbers:
        """One for each individual that has a type."""
        return np.sign(widths(self.stated))

    @cached_property
    def above(self) -> Matrix:
        """Class by class: itself and its known superclasses."""
        return ones(self.classes.closure @ self._representatives)

    @cached_property
    def roles(self) -> Matrix:
        """Which property implies which, over all of them and then all of them reversed."""
        return ones(schema.directed_closure(self.onto))

    @cached_property
    def properties_above(self) -> Matrix:
        """Property by property: itself and its known super-properties."""
        return self.roles[: len(self.properties), : len(self.properties)]

    @cached_property
    def inverses(self) -> Matrix:
        """Property by property: its known inverses."""
        reverse = self.roles[: len(self.properties), len(self.properties) :]
        return reverse.multiply(reverse.T)

    @cached_property
    def chains(self) -> list[tuple[list[int], int]]:
        """The stated chains of named properties, transitivity included, with what each implies."""
        position = self.properties.position
        stated: list[tuple[Any, Any]] = [(chain.steps, chain.sup) for chain in chains(self.onto)]
        return [
            ([position[link] for link in links], position[whole])
            for links, whole in stated
            if all(term in position for term in (*links, whole))
        ]

    @cached_property
    def overlaps(self) -> Matrix:
        """Class by class: the members that they share."""
        return (self.members @ self.types).sorted_indices()

    @cached_property
    def stated_overlaps(self) -> Matrix:
        """Class by class: members of the first that are asserted to be in the second."""
        return (self.members @ self.stated).sorted_indices()

    @cached_property
    def leaving(self) -> Matrix:
        """Property by individual: how many facts have it as subject, data values included."""
        return tally(self._uses[1], self._uses[0], (len(self.properties), self.size))

    @cached_property
    def arriving(self) -> Matrix:
        """Property by individual: how many facts have it as object."""
        return tally(self.property, self.object, (len(self.properties), self.size))

    @cached_property
    def ends(self) -> Matrix:
        """The subjects of each property, then the objects of each, by individual."""
        return ones(sparse.vstack([self.leaving, self.arriving], format="csr"))

    @cached_property
    def end_types(self) -> Matrix:
        """The rows of ``ends`` by class: how many are members."""
        return (self.ends @ self.types).sorted_indices()

    @cached_property
    def declared_ends(self) -> Matrix:
        """The rows of ``ends`` by class: the domains and ranges that are stated outright."""
        return ones(schema.stated_ends(self.onto) @ self._representatives)

    @cached_property
    def properties_of(self) -> Matrix:
        """Individual by property: one where it has a value."""
        return ones(self.leaving.T)

    @cached_property
    def shared_pairs(self) -> tuple[Matrix, Matrix]:
        """Property by property: the pairs that both link, and those that they link in reverse."""
        low, high = np.minimum(self.subject, self.object), np.maximum(self.subject, self.object)
        distinct, pair = np.unique(low.astype(np.int64) << 32 | high, return_inverse=True)
        shape = len(self.properties), 2 * len(distinct)
        forward = tally(self.property, 2 * pair + (self.subject > self.object), shape)
        backward = tally(self.property, 2 * pair + (self.subject < self.object), shape)
        by_pair = forward.T.tocsr()
        return forward @ by_pair, backward @ by_pair

    @cached_property
    def loops(self) -> Matrix:
        """Property by individual: one where it is linked to itself."""
        own = self.subject == self.object
        return tally(self.property[own], self.subject[own], (len(self.properties), self.size))

    @cached_property
    def is_representative(self) -> Numbers:
        """For each class, whether it is the one that stands for its equivalents."""
        return self._representatives.diagonal() > 0

    @cached_property
    def _representatives(self) -> Matrix:
        """Class by class: of those equivalent to it, the one most often asserted."""
        closure = self.classes.closure
        one, other, _ = entries(closure.multiply(closure.T))
        uses = self._asserted.sum(axis=0)
        order = np.lexsort((other, -uses[other], one))
        first = order[np.unique(one[order], return_index=True)[1]]
        return tally(one[first], other[first], closure.shape)
