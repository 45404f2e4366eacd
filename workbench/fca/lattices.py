"""Concept lattices of whole contexts."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench import limits
from workbench.core.arguments import Amount, Whole, checked
from workbench.core.errors import TooLarge
from workbench.core.progress import heed, time_limit
from workbench.core.results import Result
from workbench.core.sparse import Indices, Mask, widths
from workbench.core.threads import stoppable
from workbench.core.words import counted
from workbench.fca.context import Context, worth_naming
from workbench.fca.enumeration import Concepts, link
from workbench.fca.mining import Miner, NeedsSupport

_PROPOSED_SHARE = 10
"""A proposed support leaves the limit divided by this, so that finding it is quick."""


class Concept(NamedTuple):
    """Objects, and all the attributes that they share."""

    extent: list[Hashable]
    intent: list[Hashable]


class Lattice(Result):
    """The concepts with at least ``min_support`` objects. Concept 0 is the top.

    ``lattice[i]`` is a :class:`Concept`; ``covers`` is worked out when it is first asked for.
    """

    def __init__(self, miner: Miner, min_support: int, found: Concepts) -> None:
        self.context, self.min_support = miner.context, min_support
        self._miner, self._found = miner, found
        objects, attributes = self.context.shape
        complete = widths(self.context.crosses) == attributes
        self._empty_bottom = bool(min_support == 0 and objects and not complete.any())

    def __len__(self) -> int:
        return len(self._found.supports) + self._empty_bottom

    def __getitem__(self, concept: int) -> Concept:
        intent = self.intents([range(len(self))[concept]])[0]
        extent = self.context.crosses @ intent.astype(np.int32) == intent.sum()
        shared = self.context.attributes[worth_naming(self.context, intent)]
        return Concept(self.context.objects[extent].tolist(), shared.tolist())

    @property
    def fingerprint(self) -> str:
        return f"{self.context.fingerprint}:{self.min_support}"

    @property
    def supports(self) -> Indices:
        """The number of objects in each concept."""
        return np.pad(self._found.supports, (0, int(self._empty_bottom)))

    def intents(self, concepts: Indices | list[int]) -> Mask:
        """Booleans, these concepts by the attributes."""
        intents = self._miner.attributes(self._found.intents.take(concepts, axis=0, mode="clip"))
        intents[np.equal(concepts, len(self._found.supports))] = True
        return intents

    @cached_property
    def covers(self) -> Indices:
        """A row (upper, lower) for each pair of neighbouring concepts."""
        listed = len(self._found.supports)
        covers, count = np.empty((0, 2), np.int32), 12 * listed
        while count > len(covers):
            covers = np.empty((count, 2), np.int32)
            with time_limit("Linking the concepts", "Raise the minimum support."):
                count = stoppable(link, self._miner.table, self.min_support, self._found, covers)
        if not self._empty_bottom:
            return covers[:count]
        atoms = np.flatnonzero(np.bincount(covers[:count, 0], minlength=listed) == 0)
        to_bottom = np.column_stack([atoms, np.full_like(atoms, listed)])
        return np.concatenate([covers[:count], to_bottom], dtype=np.int32)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a concept: ``support`` and ``intent``."""
        return self._rows(len(self))

    @property
    def degrees(self) -> pd.DataFrame:
        """A row a concept: the least degree to which its objects have each attribute."""
        if len(self) * self.context.shape[1] > limits.TABLE_CELLS // 8:
            raise TooLarge(f"{self.summary} That is too many for a table. Raise min_support.")
        intents = self.intents(np.arange(len(self), dtype=np.int32))
        if cuts := self.context.meaning.cuts:
            return cuts.degrees(intents)
        return pd.DataFrame(intents.astype(float), columns=self.context.attributes)

    @property
    def summary(self) -> str:
        floor = f" of {self.min_support:,} or more objects" if self.min_support else ""
        return f"{counted(len(self), 'concept')}{floor}."

    def _rows(self, count: int) -> pd.DataFrame:
        intents = named_in_blocks(self.context, self.intents, np.arange(count, dtype=np.int32))
        return pd.DataFrame({"support": self.supports[:count], "intent": intents})

    def _repr_html_(self) -> str:
        return f"<p>{self.summary}</p>{self._rows(min(len(self), 20)).to_html()}"


def named(context: Context, sets: Mask) -> list[tuple[Hashable, ...]]:
    """Each row of booleans as a tuple of attributes."""
    sets = worth_naming(context, sets)
    names = context.attributes.to_numpy(object)[np.nonzero(sets)[1]].tolist()
    ends = np.cumsum(sets.sum(axis=1)).tolist()
    return [tuple(names[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def named_in_blocks(
    context: Context, expand: Callable[[Any], Mask], sets: np.ndarray
) -> list[tuple[Hashable, ...]]:
    """The same for many ``sets`` in a compact form, which ``expand`` turns into booleans."""
    rows = []
    for block in np.array_split(sets, len(sets) // 10_000 + 1):
        heed()
        rows += named(context, expand(block))
    return rows


@checked
def lattice(context: Context | Any, min_support: Amount = 0) -> Lattice:
    """List the concepts: each a group of objects, with all the attributes that they share.

    - ``context``: a ``wb.Context``, or a table to make one from.
    - ``min_support``: the fewest objects of a concept, as a number or as a share below 1.

    Returns a lattice with ``len()``, ``.table``, ``.covers`` and a concept at each index. If there
    are too many concepts, a ``wb.TooLarge`` proposes a support that fits. Of a context with
    degrees it is the one-sided fuzzy lattice, and ``.degrees`` has each concept's least degrees.

    >>> import workbench as wb
    >>> pets = wb.Context({"name": ["Rex", "Tom", "Nemo"], "barks": [1, 0, 0], "furry": [1, 1, 0]})
    >>> wb.lattice(pets)[1]
    Concept(extent=['Rex', 'Tom'], intent=['furry'])
    """
    miner = Miner(context)
    support = miner.support(min_support)
    if result := miner.run(support, miner.room):
        return Lattice(miner, support, result[0])
    proposed, found, _ = miner.fitting(miner.room // _PROPOSED_SHARE + 1)
    excess = f"The lattice has more than {miner.room:,} concepts"
    raise NeedsSupport(excess, proposed, f"{len(found.supports):,}")


def lattice_size(context: Context) -> tuple[int, bool]:
    """The number of concepts, and whether that is all of them: counting stops at the limit."""
    miner = Miner(context)
    whole = miner.run(0, miner.room)
    return (len(Lattice(miner, 0, whole[0])), True) if whole else (miner.room, False)


@checked
def iceberg(context: Context | Any, most: Whole) -> Lattice:
    """List only the concepts with the most objects: the top of a lattice that is too large.

    - ``context``: a ``wb.Context``, or a table to make one from.
    - ``most``: how many concepts there may be.

    Returns a lattice, as ``wb.lattice`` does, whose ``.min_support`` says where it was cut.

    >>> import workbench as wb
    >>> pets = wb.Context({"name": ["Rex", "Tom", "Nemo"], "barks": [1, 0, 0], "furry": [1, 1, 0]})
    >>> wb.iceberg(pets, 2)
    <Lattice: 2 concepts of 2 or more objects.>
    """
    miner = Miner(context)
    room = min(most, miner.room)
    if (whole := miner.run(0, room)) and len(result := Lattice(miner, 0, whole[0])) <= most:
        return result
    support, found, _ = miner.fitting(room)
    return Lattice(miner, max(support, 1), found)
