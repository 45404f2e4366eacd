"""Many candidates for one place in a definition, as columns of bits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench.axioms.classes.search import kernels
from workbench.axioms.classes.search.kernels import WORD, Bits
from workbench.axioms.classes.search.shapes import Linked, Shape, Step, negated
from workbench.axioms.classes.tuning import TUNING
from workbench.core.sparse import Floats, Ints, Mask


class Pool(NamedTuple):
    """``costs`` and the two rows of ``sizes`` have a place for each column.

    A column that only fills up the last word costs infinitely much. ``shape`` builds one's tree.
    """

    bits: Bits
    costs: Floats
    sizes: Ints
    shape: Callable[[int], Shape]

    @property
    def words(self) -> int:
        return len(self.costs) // WORD

    def first(self, count: int) -> Pool:
        """So many columns, rounded up to whole words."""
        count = -(-count // WORD) * WORD
        return self._replace(costs=self.costs[:count], sizes=self.sizes[:, :count])


def pool_of(bits: Bits, costs: Floats, sizes: Ints, shape: Callable[[int], Shape]) -> Pool:
    spare = -len(costs) % WORD
    costs = np.concatenate([costs, np.full(spare, np.inf)])
    return Pool(bits, costs, np.hstack([sizes, np.zeros((2, spare), np.int64)]), shape)


def variants(like: Shape, truths: Mask, costs: Floats, shape: Callable[[int], Shape]) -> Pool:
    """Candidates that are as long as ``like``, from a table of them by individuals."""
    return pool_of(kernels.packed(truths), costs, np.tile(like.sizes, (len(costs), 1)).T, shape)


def listed(shapes: Sequence[Shape], individuals: int) -> Pool:
    truths = np.array([shape.holds for shape in shapes], bool).reshape(len(shapes), individuals)
    sizes = np.array([shape.sizes for shape in shapes], np.int64).reshape(-1, 2).T
    costs = np.array([shape.cost for shape in shapes], float)
    return pool_of(kernels.packed(truths), costs, sizes, shapes.__getitem__)


def together(pools: Sequence[Pool]) -> Pool:
    starts = np.cumsum([0, *(len(pool.costs) for pool in pools)])

    def shape(column: int) -> Shape:
        which = int(starts.searchsorted(column, "right")) - 1
        return pools[which].shape(column - starts[which])

    return Pool(
        np.ascontiguousarray(np.hstack([pool.bits[:, : pool.words] for pool in pools])),
        np.concatenate([pool.costs for pool in pools]),
        np.hstack([pool.sizes for pool in pools]),
        shape,
    )


@dataclass(frozen=True)
class Restrictions:
    """Having ``count`` links to members of each of the ``fillers``, or to those ``outside`` it."""

    step: Step
    count: int
    fillers: Pool
    outside: bool = False

    @property
    def costs(self) -> Floats:
        return self.fillers.costs + self.step.price(self.count) + self.outside * TUNING.negation

    def pool(self, most: int) -> Pool:
        """The first ``most`` of them."""
        step, count, outside = self.step, self.count, self.outside
        fillers, (subjects, values) = self.fillers.first(most), step.links.shape
        low, rows = np.full(values, outside), np.arange(subjects)
        bits = kernels.at_least(*step.lists, rows, count, fillers.bits, fillers.words, low, ~low)

        def shape(column: int) -> Shape:
            filler = fillers.shape(column)
            return Linked(step, count, negated(filler) if outside else filler)

        sizes = step.sizes(count, fillers.sizes[::-1] if outside else fillers.sizes)
        return Pool(bits, self.costs[: len(fillers.costs)], sizes, shape)


def cheapest(families: Sequence[Restrictions], most: int) -> list[Pool]:
    """About the ``most`` cheapest restrictions. The fillers of each must come cheapest first."""
    costs = [family.costs for family in families]
    every = np.concatenate([[np.inf], *costs])
    owners = np.repeat(np.arange(len(costs) + 1), [1, *map(len, costs)])
    # Among equals, each family gives its first before any gives its second.
    turns = np.concatenate([[0], *(np.arange(len(each)) for each in costs)])
    taken = np.lexsort((turns, every))[: min(most, np.isfinite(every).sum())]
    counts = np.bincount(owners[taken], minlength=len(costs) + 1)[1:]
    return [family.pool(count) for family, count in zip(families, counts, strict=True) if count]


class Sieve:
    """Lets a candidate pass if none before it has the same members, and it is not constant."""

    def __init__(self, individuals: int) -> None:
        self._weights = np.random.default_rng(0).integers(2**64, size=individuals, dtype=np.uint64)
        self._seen = np.array([0, self._weights.sum()], np.uint64)

    def __call__(self, pool: Pool, most: int) -> Pool:
        """The ``most`` cheapest of those that pass, cheapest first."""
        order = np.argsort(pool.costs, kind="stable")[: np.isfinite(pool.costs).sum()]
        signs = kernels.signatures(pool.bits, self._weights)[order]
        first = np.sort(np.unique(signs, return_index=True)[1])
        first = first[~np.isin(signs[first], self._seen)][:most]
        self._seen, kept = np.concatenate([self._seen, signs[first]]), order[first]
        bits, shape = kernels.selected(pool.bits, kept), pool.shape
        return pool_of(bits, pool.costs[kept], pool.sizes[:, kept], lambda i: shape(kept[i]))
