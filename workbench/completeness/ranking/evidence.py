"""Everything that speaks for or against a cross in an empty cell, as numbers."""

import math
from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.completeness.gap_rules import gap_rules
from workbench.completeness.ranking.cooccurrence import Cooccurrence
from workbench.completeness.ranking.hints import halved_sum, row_maxima
from workbench.completeness.ranking.regression import Support
from workbench.completeness.ranking.shared_words import name_overlaps, name_tokens, name_words
from workbench.completeness.ranking.similarity import Keys, in_fixed_columns, nearest, rarity
from workbench.completeness.ranking.tuning import TUNING
from workbench.core.sparse import Floats32, Indices, column_counts, widths
from workbench.core.sparse_kernels import many_values_at
from workbench.fca.context import Context

_NARROW = 100
_NEGLIGIBLE = 1e-3
"""The powers of fainter hints underflow, which makes the regression slow."""
_VOTES = 3_000_000
"""How many crosses of neighbours may be counted; a large context gets fewer neighbours."""


class Cells(NamedTuple):
    """Empty cells, with a rough score for each."""

    rows: Indices
    columns: Indices
    rough: Floats32

    def take(self, which: np.ndarray | slice) -> "Cells":
        return Cells(self.rows[which], self.columns[which], self.rough[which])


class Background:
    """What stays the same whichever facts are hidden: names, and what else is said of objects."""

    def __init__(self, context: Context, keys: tuple[Keys, Keys]) -> None:
        self.meaning, self.keys = gap_rules(context), keys
        self.neighbours = int(np.clip(_VOTES // (context.crosses.nnz + 1), 4, TUNING.neighbours))
        described = np.count_nonzero(context.crosses.sum(axis=1))
        self.facts_each = context.crosses.nnz / max(described, 1)
        self.traits = self.meaning.traits()
        sides = context.objects.tolist(), context.attributes.tolist()
        objects, attributes = (list(map(name_words, side)) for side in sides)
        self.overlaps = name_overlaps(objects, attributes)
        names = name_tokens(objects, self.meaning.other_names())
        everyone = np.arange(context.shape[0], dtype=np.int32)
        words, mentions = self.meaning.definitions() or (None, None)
        self.mentions = [mentions] if mentions is not None and mentions.nnz else []
        sources = {"name": names, "facts": self.meaning.descriptions(), "definition": words}
        profiles = {
            source: in_fixed_columns(profile)
            for source, profile in sources.items()
            if profile is not None and profile.nnz
        }
        count = min(self.neighbours, TUNING.other_neighbours)
        self.likenesses = {
            source: nearest(profile, everyone, count, rarity(profile) ** 2)
            for source, profile in profiles.items()
        }
        self.voters = [part for alike in self.likenesses.values() for part in _voters(alike)]


class Evidence:
    """The evidence about a context's empty cells when only ``stated`` is known.

    The co-occurrence models cost the square of the table's width, so a very wide one is turned.
    ``share`` is the part of its height that is looked at. The cells of ``unsaid`` are taken out of
    the definitions too.
    """

    def __init__(
        self,
        background: Background,
        stated: sparse.csr_array,
        share: float = 1,
        unsaid: sparse.csr_array | None = None,
    ) -> None:
        self._meaning, self._traits, self._stated = background.meaning, background.traits, stated
        self.crosses = self._meaning.entail(stated)
        self.turned = stated.shape[1] > max(2 * stated.shape[0], _NARROW)
        self.tall = tall = self._upright(self.crosses)
        self.cooccurrence = Cooccurrence(tall)
        looked_at = math.ceil(share * tall.shape[0])
        self._lines = np.unique(np.linspace(0, tall.shape[0] - 1, looked_at).astype(np.int32))
        self.alike = nearest(tall, self._lines, background.neighbours, rarity(tall))
        self._hints = [self._upright(voters @ tall) for voters in _voters(self.alike)]
        links = self._meaning.hints(self.crosses)
        links += [m if unsaid is None else m - m.multiply(unsaid) for m in background.mentions]
        votes = [voters @ stated for voters in background.voters]
        self._telling = [self._hints[0], *background.overlaps[2:3], *votes[::2]]
        self._direct = links
        self._named = background.overlaps[:1]
        self._hints += [*background.overlaps, *links, *votes]
        self._peaks = [row_maxima(hint) + 0.02 for hint in self._hints]

    def shortlist(self, cells: int) -> Cells:
        """About so many of the most promising empty cells that contradict nothing."""
        count = min(max(cells // (self.tall.shape[0] + 1) + 1, 4), max(self.tall.shape[1], 1))
        bonus = halved_sum(self._hints)
        first, second, rough = self.cooccurrence.shortlist(self._lines, count, self._upright(bonus))
        found = Cells(second, first, rough) if self.turned else Cells(first, second, rough)
        return found.take(self._meaning.allows(self.crosses, found.rows, found.columns))

    def signs(self, cells: Cells) -> Floats32:
        """A row for each measure, a column for each cell. The chief ones are also multiplied."""
        rows, columns = cells.rows, cells.columns
        upright = (columns, rows) if self.turned else (rows, columns)
        best, worst, mean, cosine, *fits = self.cooccurrence.signs(*upright)
        chief: list[np.ndarray] = [
            cells.rough.clip(-0.5, 2),
            best,
            np.log(worst) / 4,
            _odds(mean) / 3,
        ]
        signs: list[np.ndarray] = [_odds(best), cosine]
        for guess, row_trust, column_trust in (fits[:3], fits[3:]):
            chief.append(guess := guess.clip(-0.5, 1.5))
            trust = column_trust.clip(0, 2)
            signs += [_odds(guess), row_trust, guess * row_trust, trust, guess * trust]
        for hint, peaks in zip(self._hints, self._peaks, strict=True):
            values = many_values_at(hint, rows, columns)
            values *= values > _NEGLIGIBLE
            (chief if hint is self._hints[0] else signs).append(values)
            signs += [np.sqrt(values), np.square(np.square(values / peaks[rows]))]
        for facts in [self.crosses] + [self._stated] * (self._stated is not self.crosses):
            for counts, places in ((widths(facts), rows), (column_counts(facts), columns)):
                sizes = np.log1p(counts, dtype=np.float32)
                (chief if facts is self.crosses else signs).append(sizes[places] / 2)
                signs.append((counts == 0)[places])
        signs += [trait[rows] for trait in self._traits]
        signs += self._meaning.signs(self._stated, self.crosses, rows, columns)
        products = [one * other for one, other in combinations_with_replacement(chief, 2)]
        return np.array(chief + signs + products, np.float32)

    def support(self, cells: Cells) -> Support:
        """How strong the single reasons for each cell are."""
        rows, columns = cells.rows, cells.columns
        upright = (columns, rows) if self.turned else (rows, columns)
        reasons = [many_values_at(hint, rows, columns) for hint in self._telling]
        reasons += [many_values_at(hint, rows, columns) ** 4 for hint in self._named]
        reasons.append(self.cooccurrence.surest_rules(*upright))
        common = column_counts(self.crosses) / (self.crosses.shape[0] + 1)
        reasons.append(TUNING.merely_common * common[columns] ** 2)
        direct = [np.zeros(len(rows)), *(many_values_at(h, rows, columns) for h in self._direct)]
        return Support(np.max(reasons + direct, axis=0), np.max(direct, axis=0))

    def _upright(self, matrix: sparse.csr_array) -> sparse.csr_array:
        return matrix.T.tocsr() if self.turned else matrix


def _odds(shares: Floats32) -> Floats32:
    shares = shares.clip(0, 1)
    return np.log((shares + 0.02) / (1.02 - shares))


def _voters(likeness: sparse.csr_array) -> Iterator[sparse.csr_array]:
    """The say that each object's neighbours have: all of them, and chiefly the nearest."""
    rows = np.repeat(np.arange(likeness.shape[0]), np.diff(likeness.indptr))
    for sharpness, doubt in TUNING.votes:
        weights = likeness.data**sharpness
        weights /= (np.bincount(rows, weights) + doubt)[rows]
        yield sparse.csr_array((weights, likeness.indices, likeness.indptr), likeness.shape)
