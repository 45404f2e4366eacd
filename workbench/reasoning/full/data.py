"""Data ranges as classes, so that a reasoner without datatypes can decide them.

A data property becomes an object property, and a value an object in one of some disjoint cells.
A cell of n values lets a subject have at most n. An object in no cell lies in none of the ranges.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations, product

from workbench.ontology.expressions import OneOf
from workbench.reasoning.full.values import Datum, Leaf, contains, witnesses

NOTHING = "owl:Nothing"
_MOST_COMPARED = 60


def joined(word: str, parts: list[str], empty: str) -> str:
    return f"{word}({' '.join(parts)})" if len(parts) > 1 else parts[0] if parts else empty


def either_way(kind: str) -> str:
    return f"ObjectUnionOf({kind} ObjectComplementOf({kind}))"


class Family:
    """Data properties that axioms relate, and all that is said of their values.

    ``most`` is the largest number that they are counted to, and ``apart`` lists those that must
    not share a value. ``fresh`` makes the name of a class.
    """

    def __init__(self, fresh: Callable[[], str]) -> None:
        self.fresh, self.most = fresh, 0
        self.roles: dict[str, None] = {}
        self.apart: list[list[str]] = []
        self._leaves: dict[Leaf, str] = {}
        self._stated: dict[Datum, str] = {}
        self._subjects: dict[str, set[Datum]] = defaultdict(set)

    def range(self, leaf: Leaf) -> str:
        if leaf not in self._leaves:
            self._leaves[leaf] = self.fresh()
        return self._leaves[leaf]

    def value(self, subject: str, value: Datum, term: str) -> str:
        """A placeholder for a stated value, which :meth:`meanings` fills in."""
        if self.apart:
            return self.range(OneOf((term,)))
        self._subjects[subject].add(value)
        if value not in self._stated:
            self._stated[value] = self.fresh()
        return self._stated[value]

    def meanings(self, merging: bool, filled: dict[str, str]) -> Iterator[str]:
        """The axioms that give the ranges their meaning. Fills in the placeholders too.

        Values in one cell are told apart only where they can meet: in one subject, or in two if
        there is ``merging``.
        """
        cells: dict[object, tuple[str, float]] = {}
        members: dict[str, list[str]] = {name: [] for name in self._leaves.values()}
        for value, count in witnesses(self._leaves).items():
            if inside := self._inside(value):
                key = (inside, value) if self.apart and count == 1 else inside
                if key not in cells:
                    cells[key] = self.fresh(), 0
                    for name in inside:
                        members[name].append(cells[key][0])
                cells[key] = cells[key][0], cells[key][1] + count
        if len(cells) > 1:
            yield f"DisjointClasses({' '.join(cell for cell, _ in cells.values())})"
        for name, own in members.items():
            yield f"EquivalentClasses({name} {joined('ObjectUnionOf', own, NOTHING)})"
        if len(members) <= _MOST_COMPARED:
            for (a, these), (b, those) in product(members.items(), repeat=2):
                if a != b and set(these) <= set(those):
                    yield f"SubClassOf({a} {b})"
                elif a < b and set(these).isdisjoint(those):
                    yield f"DisjointClasses({a} {b})"
        yield from self._sizes(list(cells.values()))
        yield from self._values({k: cell for k, (cell, _) in cells.items()}, merging, filled)

    def _inside(self, value: Datum) -> tuple[str, ...]:
        return tuple(name for leaf, name in self._leaves.items() if contains(leaf, value))

    def _sizes(self, cells: list[tuple[str, float]]) -> Iterator[str]:
        for (cell, size), role in product(cells, self.roles):
            if size <= self.most and self.most > 1:
                yield f"ObjectPropertyDomain({role} ObjectMaxCardinality({size} {role} {cell}))"
                yield f"ObjectPropertyRange({role} {either_way(cell)})"
        pairs = [pair for group in self.apart for pair in combinations(group, 2)]
        for (cell, size), pair in product(cells, pairs):
            if size == 1:
                both = " ".join(f"ObjectSomeValuesFrom({role} {cell})" for role in pair)
                yield f"SubClassOf(ObjectIntersectionOf({both}) {NOTHING})"

    def _values(
        self, cells: dict[object, str], merging: bool, filled: dict[str, str]
    ) -> Iterator[str]:
        crowded = {v for own in self._subjects.values() if len(own) > 1 for v in own}
        numbered = [v for v in self._stated if self.most and (merging or v in crowded)]
        numbers = {value: number for number, value in enumerate(numbered)}
        bits = [(self.fresh(), self.fresh()) for _ in range(max(len(numbers) - 1, 0).bit_length())]
        yield from (f"DisjointClasses({zero} {one})" for zero, one in bits)
        outside = self.fresh()
        yield from (f"DisjointClasses({outside} {name})" for name in self._leaves.values())
        for value, placeholder in self._stated.items():
            inside = self._inside(value)
            parts = [cells[inside]] if inside in cells else [*inside] or [outside]
            if value in numbers:
                parts += [pair[numbers[value] >> i & 1] for i, pair in enumerate(bits)]
            filled[placeholder] = joined("ObjectIntersectionOf", parts, "")
