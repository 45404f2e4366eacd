"""Running the lattice walk within the limits, and proposing a support when it does not fit."""

import math
from functools import cached_property

import numpy as np

from workbench import limits
from workbench.core.errors import TooLarge, WorkbenchError
from workbench.core.progress import time_limit
from workbench.core.sparse import Mask, from_cells
from workbench.core.threads import stoppable
from workbench.fca.bitsets import Bits, pack, unpack
from workbench.fca.context import Context, as_context
from workbench.fca.enumeration import Concepts, Rules, Table, walk

_LOOKS_PER_RULE = 10_000
"""The work allowed in the search for a basis, for each rule that it has room for."""


class NeedsSupport(TooLarge):
    """A lattice or a basis is too large; with ``min_support`` it fits."""

    def __init__(self, excess: str, min_support: int, result: str) -> None:
        super().__init__(
            f"{excess}. A minimum support of {min_support:,} objects (min_support={min_support}) "
            f"leaves {result}."
        )
        self.min_support = min_support


class Miner:
    """A context arranged for the walk: rare attributes first, similar objects side by side."""

    def __init__(self, context: Context) -> None:
        self.context = context = as_context(context)
        self._order = np.argsort(context.crosses.sum(axis=0), kind="stable")
        crosses = context.crosses[:, self._order]
        rows = pack(crosses)
        together = np.lexsort(rows.T[-4:])
        longest = int(np.diff(crosses.indptr).max(initial=0))
        depth = min(longest, context.shape[0]) + 1
        self.table = Table(rows[together], pack(crosses[together].T), depth)

    def support(self, min_support: float) -> int:
        """A minimum support as a number of objects, from that or from a share below 1."""
        if 0 < min_support < 1:
            return math.ceil(round(min_support * self.context.shape[0], 9))
        if min_support % 1:
            raise WorkbenchError(
                f"min_support is a number of objects or a share below 1, not {min_support!r}."
            )
        return int(min_support)

    def attributes(self, bitsets: Bits) -> Mask:
        """The walk's sets of attributes as booleans, in the context's order."""
        return unpack(bitsets, len(self._order))[..., self._places]

    @cached_property
    def _places(self) -> np.ndarray:
        return np.argsort(self._order)

    @property
    def room(self) -> int:
        """The most concepts that may be listed."""
        return min(limits.CONCEPTS, limits.TABLE_CELLS // (8 * self.table.rows.shape[1]))

    def run(self, min_support: int, concepts: int, rules: int = 0) -> tuple[Concepts, Rules] | None:
        """The concepts that have objects and, if given room, the basis. None if they do not fit."""
        words = self.table.rows.shape[1]
        found = Concepts(np.empty((concepts, words), np.uint64), *np.empty((3, concepts), np.int32))
        basis, known = self._room_for(rules)
        if min_support > self.context.shape[0]:
            concepts = rules = 0
        else:
            patience = rules * _LOOKS_PER_RULE
            with time_limit("Listing the concepts", "Raise the minimum support."):
                given = self.table, min_support, found, basis, known, patience
                concepts, rules = stoppable(walk, *given)
        if concepts < 0:
            return None
        new = slice(known, rules)
        return (
            Concepts._make(array[:concepts] for array in found),
            Rules(basis.premises[new], basis.closures[new], basis.supports[new], basis.needing),
        )

    def _room_for(self, rules: int) -> tuple[Rules, int]:
        """Room for rules, after those by which a degree implies the next lower, and their count."""
        cuts, size = self.context.meaning.cuts, len(self._order)
        raised = cuts.raised if cuts and rules else np.empty(0, np.int32)
        numbers, rules = np.arange(len(raised)), rules + len(raised)
        premises, closures = np.empty((2, rules, self.table.rows.shape[1]), np.uint64)
        needing = np.zeros((size, rules // 64 + 1), np.uint64)
        if known := len(raised):
            higher, lower = (
                from_cells(numbers, self._places[cut], (known, size))
                for cut in (raised, raised - 1)
            )
            premises[:known], closures[:known] = pack(higher), pack(higher + lower)
            needing[:, : known // 64 + 1] = pack(higher.T)
        return Rules(premises, closures, np.empty(rules, np.int32), needing), known

    def fitting(self, concepts: int, rules: int = 0) -> tuple[int, Concepts, Rules]:
        """The lowest support that fits the room, to within a tenth, and its result."""
        low, high = -1, self.context.shape[0] + 1
        best = self.run(high, concepts, rules)
        while high - low > max(1, min(high, self.context.shape[0] - high) // 10):
            middle = (low + high) // 2
            if result := self.run(middle, concepts, rules):
                high, best = middle, result
            else:
                low = middle
        assert best is not None
        return high, *best
