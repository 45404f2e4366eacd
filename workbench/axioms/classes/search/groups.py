"""The individuals of which a definition speaks, and ready-made conditions on them.

None of this depends on which examples are positive, so the folds of a cross-validation share it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import combinations

import numpy as np

from workbench.axioms.classes.search import pools
from workbench.axioms.classes.search.pools import Pool, Restrictions
from workbench.axioms.classes.search.shapes import Joined, Shape, Step, anything
from workbench.axioms.classes.search.vocabulary import Vocabulary
from workbench.axioms.classes.tuning import TUNING
from workbench.core.sparse import Ints, Mask, from_cells, stacked, widths
from workbench.ontology.expressions import Property

_COUNTS = np.unique(np.geomspace(2, 1000, 26).round().astype(int)).tolist()
"""The numbers of links that are first tried: 2, 3, 4, 5, 7, 9, 11 and so on."""
_INNER_DEPTH = 2


class Surroundings:
    """The group of the ``examples``, and for each property the values that lie within reach.

    ``check`` is called between pieces of work, and may raise to stop it.
    """

    def __init__(self, vocabulary: Vocabulary, examples: Ints, check: Callable[[], None]) -> None:
        self.vocabulary, self.check, self.roles = vocabulary, check, list(vocabulary.links)
        everyone = vocabulary.size
        having = [np.flatnonzero(widths(links)) for links in vocabulary.links.values()]
        cells = stacked((rows, np.full(len(rows), place)) for place, rows in enumerate(having))
        self.having = from_cells(*cells, (everyone, len(self.roles)))
        self._values: dict[Property, Mask] = defaultdict(lambda: np.zeros(everyone, bool))
        seen, frontier = np.zeros(everyone, bool), examples
        for _ in range(TUNING.depth):
            seen[frontier], reached = True, np.zeros(everyone, bool)
            for place in np.unique(self.having[frontier].indices):
                values = vocabulary.links[self.roles[place]][frontier].indices
                self._values[self.roles[place]][values] = reached[values] = True
            frontier = np.flatnonzero(reached & ~seen)
        self._groups: dict[Property, Group] = {}
        self.examples = Group(self, examples, None)

    def values(self, role: Property) -> Ints:
        return np.flatnonzero(self._values[role])

    def behind(self, step: Step) -> "Group":
        if step.role not in self._groups:
            self._groups[step.role] = Group(self, self.values(step.role), step.role)
        return self._groups[step.role]


class Group:
    """The individuals in ``rows``, to whom the property ``entry`` leads unless they are examples.

    Its conditions come in tiers, by the number of links that they follow. Each is the cheapest of
    those that have the same members.
    """

    def __init__(self, around: Surroundings, rows: Ints, entry: Property | None) -> None:
        self.around, self.rows, self.entry = around, rows, entry
        self._sieve = pools.Sieve(len(rows))
        self._tiers: list[Pool] = []
        self._offers: dict[int, Pool] = {}
        self._steps: dict[Property, Step] = {}
        self._roles = self._useful_roles()
        valued = None if entry is None else TUNING.roles[1]
        self._tests, self._pick = around.vocabulary.tests(rows, self._roles, self._most(0), valued)

    def conditions(self, depth: int) -> Pool:
        """The candidates for a place that is ``depth`` links from the examples."""
        links = min(TUNING.depth - depth, _INNER_DEPTH) if depth else TUNING.depth
        if links not in self._offers:
            self._offers[links] = pools.together([self.tier(n) for n in range(links + 1)])
        return self._offers[links]

    def tier(self, links: int) -> Pool:
        while (next_up := len(self._tiers)) <= links:
            self.around.check()
            most, offers = self._most(next_up), [pools.listed([], len(self.rows))]
            if next_up:
                offers += pools.cheapest(list(self._restrictions(next_up)), most)
            else:
                offers.append(pools.listed(self._tests, len(self.rows)))
            self._tiers.append(self._sieve(pools.together(offers), most))
        return self._tiers[links]

    @cached_property
    def _pairs(self) -> Pool:
        size = len(self.rows)
        tests = self._tests[: min(TUNING.paired, int(np.sqrt(2 * self._most(0))))]
        pairs: list[Shape] = [Joined(True, pair) for pair in combinations(tests, 2)]
        return pools.Sieve(size)(pools.listed(pairs, size), len(pairs))

    def _restrictions(self, links: int) -> Iterator[Restrictions]:
        for role in self._roles[: TUNING.roles[links - 1 + (self.entry is not None)]]:
            step = self._step(role)
            if not step.links.nnz:
                continue
            group = self.around.behind(step)
            fillers = group.tier(links - 1)
            counts = [1, *(count for count in _COUNTS if count <= step.most and links == 1)]
            everything = pools.listed([anything(len(group.rows))], len(group.rows))
            for count in counts:
                yield from (Restrictions(step, count, fillers, side) for side in (False, True))
                if links == 1:
                    yield Restrictions(step, count, everything)
            if links == 1 and self.entry is None:
                yield Restrictions(step, 1, group._pairs)

    def _step(self, role: Property) -> Step:
        if role not in self._steps:
            links = self.around.vocabulary.links[role][self.rows][:, self.around.values(role)]
            self._steps[role] = Step(role, links, self._pick)
        return self._steps[role]

    def _useful_roles(self) -> list[Property]:
        """The most used first, without one that can only lead back to where the entry began."""
        around, vocabulary = self.around, self.around.vocabulary
        uses = np.bincount(around.having[self.rows].indices, minlength=len(around.roles))
        order = np.argsort(-uses, kind="stable")[: np.count_nonzero(uses)]
        roles = [around.roles[place] for place in order]
        back = self.entry and vocabulary.backwards[self.entry]
        if back and back in roles and widths(vocabulary.links[back])[self.rows].max() == 1:
            roles.remove(back)
        return roles

    def _most(self, links: int) -> int:
        most = TUNING.conditions[links]
        if self.entry is not None and links:
            most = TUNING.inner_conditions
        return min(most, max(TUNING.cells // len(self.rows), TUNING.fewest_conditions))
