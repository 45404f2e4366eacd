"""The ranking of a context, with its cells back in the places where the user has them."""

from collections.abc import Collection
from functools import cached_property

import numpy as np

from workbench.completeness.ranking.evidence import Background
from workbench.completeness.ranking.order import in_own_order
from workbench.completeness.ranking.ranker import rank
from workbench.completeness.ranking.reasons import Reasons
from workbench.completeness.ranking.recovery import Recovery, recover
from workbench.core.sparse import Indices, Mask, from_cells
from workbench.core.sparse_kernels import many_values_at
from workbench.fca.arrows import Arrows
from workbench.fca.context import Context

Cells = Collection[tuple[int, int]]


class Findings:
    """What is worked out once for a context, whatever a reviewer then says."""

    def __init__(self, context: Context, top: int, seed: int) -> None:
        self._given, self._seed = context, seed
        self._ordered = ordered = in_own_order(context)
        self._background = Background(ordered.context, ordered.keys)
        self.ranking = rank(self._background, ordered.context.meaning.stated, seed, top)
        cells = self.ranking.cells
        self.rows, self.columns = ordered.rows[cells.rows], ordered.columns[cells.columns]
        """Where the ranked cells stand in the context as it was given."""
        self.best_first = np.argsort(-self.ranking.log_odds, kind="stable")

    def among(self, cells: Cells) -> Mask:
        """Which ranked cells are among these."""
        rows, columns = np.array(list(cells), np.int32).reshape(-1, 2).T
        return many_values_at(from_cells(rows, columns, self._given.shape), self.rows, self.columns)

    def unrivalled(self, order: np.ndarray) -> Mask:
        """Which of some ranked cells, best first, can stand beside the better ones."""
        return self._background.meaning.unrivalled(*self.ranking.cells.take(order)[:2])

    def explained(self, rows: Indices, columns: Indices) -> tuple[list[int], Reasons]:
        """The paper's F of some empty cells, and the reasons for them."""
        cells = self._places[0][rows], self._places[1][columns]
        outlines, evidence = self._ordered_arrows.outlines(*cells), self.ranking.evidence
        reasons = Reasons(self._ordered.context, self._background, evidence, cells, outlines)
        return outlines.importance.tolist(), reasons

    @cached_property
    def arrows(self) -> Arrows:
        return Arrows(self._given.crosses)

    @cached_property
    def recovery(self) -> Recovery:
        return recover(self._background, self._seed)

    @cached_property
    def _ordered_arrows(self) -> Arrows:
        context = self._ordered.context
        return self.arrows if context is self._given else Arrows(context.crosses)

    @cached_property
    def _places(self) -> list[Indices]:
        return [np.argsort(side).astype(np.int32) for side in self._ordered[1:3]]
