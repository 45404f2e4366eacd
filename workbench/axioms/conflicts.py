"""Whether accepting an axiom would contradict the ontology, its facts or the rules of OWL 2 DL."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.pattern import Pattern
from workbench.core.sparse import Matrix, Numbers, ones, row, tally
from workbench.ontology import schema
from workbench.ontology.terms import OWL, RDF
from workbench.reasoning.crisp.facts import entailed_types

_NEEDS_SIMPLE = ("Functional", "InverseFunctional", "Irreflexive", "Asymmetric")
_COUNTING = ("cardinality", "minCardinality", "maxCardinality", "hasSelf")
_QUALIFIED = ("qualifiedCardinality", "minQualifiedCardinality", "maxQualifiedCardinality")


class Conflicts:
    """Tests axioms one at a time. It looks at the facts only where a constraint applies."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        onto = self.graph.onto
        self._disjoint = ones(schema.disjointness(onto))
        self._ends = schema.domains(onto), schema.ranges(onto)
        self._members_of = lru_cache(32)(self._mark_members)
        self._are = {
            kind: self._numbers(schema.properties_that_are(onto, kind)) for kind in _NEEDS_SIMPLE
        }

    def found(self, pattern: Pattern, terms: Sequence[int]) -> bool:
        if "c" not in pattern.kinds:
            return self._of_properties(pattern, terms)
        if not self._disjoint.nnz:
            return False
        return (
            self._of_nesting(*terms) if pattern.name == "P11" else self._of_classes(pattern, terms)
        )

    def _of_classes(self, pattern: Pattern, terms: Sequence[int]) -> bool:
        demanded = terms[1:] if pattern.kinds[0] == "c" else terms[-1:]
        if pattern.name == "P10":
            demanded = [terms[1], *row(self._ends[0], terms[2])]
        enemies = self._enemies(demanded)
        if pattern.kinds[0] == "p":
            return bool(enemies) and self._any_in(enemies, pattern.sides(self.graph, *terms)[0])
        if self._meets(enemies, terms[0]):
            return True
        enemies = self._enemies(terms[:1] if pattern.two_way else ())
        return bool(enemies) and self._any_in(enemies, pattern.sides(self.graph, *terms)[1])

    def _of_nesting(self, c: int, r: int, s: int, d: int) -> bool:
        domains, ranges = self._ends
        middle = [*row(ranges, r), *row(domains, s)]
        return (
            self._meets(self._enemies(row(domains, r)), c)
            or not self._enemies(middle).isdisjoint(middle)
            or not self._enemies(row(ranges, s)).isdisjoint(row(self.graph.classes.closure, d))
        )

    def _of_properties(self, pattern: Pattern, terms: Sequence[int]) -> bool:
        count, reverse = len(self.graph.properties), pattern.name == "P12"
        if pattern.name == "P7":
            return self._irregular(*terms) or self._cannot_link(pattern, terms, terms[2])
        directions = [terms, terms[::-1]] if pattern.two_way else [terms]
        for s, r in directions:
            own, gained = self._implied(s), self._implied(r + count * reverse)
            if any((one, other) in self._exclusive for one in own for other in gained):
                return True
            if self._is_composite(s) and gained & self._simple:
                return True
            if self._cannot_link(pattern, (s, r), r):
                return True
        return False

    def _cannot_link(self, pattern: Pattern, terms: Sequence[int], role: int) -> bool:
        """Whether the facts that ``role`` would gain break its ends or its characteristics."""
        count, size = len(self.graph.properties), self.graph.size
        enemies = [self._enemies(row(end, role)) for end in self._ends]
        implied = self._implied(role)
        is_a = {kind: any(p in implied for p in numbers) for kind, numbers in self._are.items()}
        is_a["Functional"] |= any(p + count in implied for p in self._are["InverseFunctional"])
        is_a["InverseFunctional"] |= any(p + count in implied for p in self._are["Functional"])
        if not any(is_a.values()) and not any(enemies):
            return False
        pairs = np.union1d(*pattern.sides(self.graph, *terms))
        x, y = np.divmod(pairs, size)[:: -1 if pattern.name == "P12" else 1]
        return bool(
            self._any_in(enemies[0], x)
            or self._any_in(enemies[1], y)
            or (is_a["Functional"] and len(np.unique(x)) < len(x))
            or (is_a["InverseFunctional"] and len(np.unique(y)) < len(y))
            or (is_a["Irreflexive"] and (x == y).any())
            or (is_a["Asymmetric"] and np.isin(x * size + y, y * size + x).any())
        )

    def _irregular(self, first: int, second: int, whole: int) -> bool:
        """OWL 2 DL forbids a chain into a property that must be simple, or into its own parts."""
        if self._implied(whole) & self._simple:
            return True
        later = breadth_first_order(self._order, whole, return_predecessors=False)
        return any(part != whole and part in later for part in (first, second))

    def _is_composite(self, role: int) -> bool:
        return any(role in self._implied(whole) for _, whole in self.graph.chains)

    def _implied(self, role: int) -> set[int]:
        return set(row(self.graph.roles, role).tolist())

    def _enemies(self, classes: Iterable[int]) -> frozenset[int]:
        """The classes stated to be disjoint from one of these, or from a superclass."""
        return frozenset(enemy for kind in classes for enemy in row(self._inherited, kind).tolist())

    def _any_in(self, classes: frozenset[int], individuals: Numbers) -> bool:
        return bool(classes) and bool(self._members_of(classes)[individuals].any())

    def _mark_members(self, classes: frozenset[int]) -> Numbers:
        marks = np.zeros(self.graph.size, bool)
        for kind in classes:
            marks[row(self._entailed_members, kind)] = True
        return marks

    def _meets(self, classes: frozenset[int], kind: int) -> bool:
        """Whether a member or a subclass of ``kind`` belongs to one of the classes."""
        return bool(classes) and (
            not classes.isdisjoint(row(self._overlapping, kind).tolist())
            or self._any_in(classes, row(self.graph.members, kind))
        )

    def _numbers(self, iris: set[str] | list[str]) -> list[int]:
        position = self.graph.properties.position
        return [position[iri] for iri in iris if iri in position]

    @cached_property
    def _inherited(self) -> Matrix:
        return self.graph.classes.closure @ self._disjoint

    @cached_property
    def _entailed_members(self) -> Matrix:
        """Without those who are in disjoint classes already, for which no axiom is to blame."""
        types = ones(entailed_types(self.graph.onto))
        sound = (types @ self._disjoint).multiply(types).sum(axis=1) == 0
        members = types.multiply(sound[:, None]).T.tocsr()
        members.eliminate_zeros()
        return members

    @cached_property
    def _overlapping(self) -> Matrix:
        """Class by class: some class lies under both."""
        return (self.graph.classes.closure.T @ self.graph.classes.closure).tocsr()

    @cached_property
    def _exclusive(self) -> set[tuple[int, int]]:
        """Pairs of properties, forwards or reversed, that may share no fact."""
        onto, back = self.graph.onto, len(self.graph.properties)
        groups = [[s, o] for s, _, o in onto.triples(p=OWL.propertyDisjointWith)]
        for axiom in onto.subjects(RDF.type, OWL.AllDisjointProperties):
            groups.append(onto.items(onto.value(axiom, OWL.members)))
        pairs = [pair for group in groups for pair in combinations(self._numbers(group), 2)]
        pairs += [(p + back, q + back) for p, q in pairs]
        pairs += [(p, p + back) for p in self._are["Asymmetric"]]
        return {*pairs, *((q, p) for p, q in pairs)}

    @cached_property
    def _simple(self) -> set[int]:
        onto, back = self.graph.onto, len(self.graph.properties)
        counted = [s for name in (*_COUNTING, *_QUALIFIED) for s in onto.subjects(OWL[name])]
        numbers = self._numbers([p for node in counted for p in onto.objects(node, OWL.onProperty)])
        numbers += [p for group in (*self._are.values(), *self._exclusive) for p in group]
        return {p % back + side for p in numbers for side in (0, back)}

    @cached_property
    def _order(self) -> Matrix:
        """Property by property, directions aside: the first helps to make the second."""
        count = len(self.graph.properties)
        made = [(link, whole) for links, whole in self.graph.chains for link in links]
        parts, wholes = np.concatenate(
            [np.array(made, int).reshape(-1, 2).T, self.graph.roles.nonzero()], axis=1
        )
        return tally(parts % count, wholes % count, (count, count)).astype(float)
