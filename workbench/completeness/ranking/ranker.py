"""A ranking of empty cells that calibrates itself on the context at hand.

A twentieth of the stated facts is hidden at a time, and a regression learns to tell the holes that
this leaves from the other empty cells. It then scores the cells that were empty all along.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.completeness.ranking.evidence import Background, Cells, Evidence
from workbench.completeness.ranking.regression import Model
from workbench.completeness.ranking.similarity import Keys, scrambled
from workbench.completeness.ranking.tuning import TUNING
from workbench.core.sparse import Floats, Floats32, Indices, Mask, from_cells
from workbench.core.sparse_kernels import many_values_at

SHORTLIST = 200_000
"""The most empty cells that are scored in full, unless more are asked for."""

_FEWEST_OTHERS = 30
_TRAINING_SHORTLIST = 60_000
_BLOCK = 20_000


class Ranking(NamedTuple):
    """Scored cells, in no order."""

    cells: Cells
    log_odds: Floats32
    probability: Floats
    evidence: Evidence


def rank(background: Background, stated: sparse.csr_array, seed: int, top: int = 0) -> Ranking:
    """Score the most promising empty cells that these facts leave, at least ``top`` of them."""
    examples = _examples(background, stated, seed)
    model = Model(*(np.concatenate(parts, axis=-1) for parts in zip(*examples, strict=True)))
    evidence = Evidence(background, stated)
    shortlist = evidence.shortlist(max(_affordable(stated, SHORTLIST), 2 * top))
    factors = background.meaning.plausibility(evidence.crosses, shortlist.rows, shortlist.columns)
    shortlist, factors = shortlist.take(factors > 0), factors[factors > 0]
    blocks = (shortlist.take(slice(at, at + _BLOCK)) for at in range(0, len(factors) + 1, _BLOCK))
    repeats = min(_folds_needed(stated), TUNING.folds)
    log_odds = np.concatenate(
        [model.log_odds(evidence.signs(b), evidence.support(b), repeats) for b in blocks]
    )
    log_odds += np.log(factors)
    return Ranking(shortlist, log_odds, model.probability(log_odds), evidence)


def split(stated: sparse.csr_array, hidden: Mask) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The facts that are left and those that are hidden, given a boolean for each."""
    rows, columns = stated.nonzero()
    return (
        from_cells(rows[~hidden], columns[~hidden], stated.shape),
        from_cells(rows[hidden], columns[hidden], stated.shape),
    )


def _affordable(stated: sparse.csr_array, most: int) -> int:
    """The length of a shortlist: a few facts do not warrant a long one."""
    return min(most, 2_000 + 100 * stated.nnz)


def _folds_needed(stated: sparse.csr_array) -> float:
    return TUNING.enough_holes * TUNING.folds / max(stated.nnz, 1)


def _lots(keys: tuple[Keys, Keys], rows: Indices, columns: Indices, seed: int) -> Floats:
    """A random number from 0 to 1 for each cell, the same in every version of a context."""
    salt = scrambled(np.array([seed % 2**62 + 1]))
    return (scrambled(3 * keys[0][rows] + keys[1][columns] + salt) >> 11) / 2**53


def _rounds(
    background: Background, stated: sparse.csr_array, seed: int
) -> list[tuple[Mask, float, float]]:
    """For each round: which facts it hides, the weight of its examples, and the folds in it.

    Where objects have few facts each, a hole seldom loses its neighbours, so a round hides several
    folds at once. In a small context it matters which facts go together, so they are dealt to the
    rounds in turn, object by object, and more than once.
    """
    rows, columns = stated.nonzero()
    wanted = min(max(round(_folds_needed(stated)), 1), TUNING.folds)
    enough = max(round(TUNING.rounds_per_fact * background.facts_each), TUNING.fewest_rounds)
    count = wanted if background.meaning.chained else min(wanted, enough)
    if not 0 < len(rows) <= TUNING.few_facts:
        lots = _lots(background.keys, rows, columns, seed)
        turns = (lots * TUNING.folds * count / wanted).astype(int)
        return [(turns == turn, 1, wanted / count) for turn in range(count)]
    entangled = background.facts_each >= 2 and not background.meaning.chained
    count = len(rows) if entangled and len(rows) <= TUNING.folds else min(count, len(rows))
    deals = TUNING.deals if entangled and count < len(rows) else 1
    rounds = []
    for deal in range(seed, seed + deals):
        by_object = [_lots(background.keys, rows, side, deal) for side in (columns, 0 * columns)]
        turns = np.argsort(np.lexsort(by_object)) % count
        rounds += [(turns == turn, 1 / deals, wanted / count) for turn in range(count)]
    return rounds


def _examples(
    background: Background, stated: sparse.csr_array, seed: int
) -> Iterator[tuple[Floats32, Mask, Floats]]:
    """For each round: the signs of some empty cells, whether each is a hole, and its weight.

    The objects that a round leaves whole count once for each of its folds.
    """
    needed = _folds_needed(stated)
    for turn, (gone, weight, folds) in enumerate(_rounds(background, stated, seed)):
        left, hidden = split(stated, gone)
        # Whoever forgets a link often leaves it out of the definition as well.
        evidence = Evidence(background, left, min(needed, 1), hidden if turn % 2 else None)
        cells = evidence.shortlist(
            _affordable(stated, SHORTLIST if needed < 2 else _TRAINING_SHORTLIST)
        )
        holes = many_values_at(hidden, cells.rows, cells.columns)
        # Keep every hole and the cells that look most like one; a few stand in for the rest.
        places = np.empty(len(holes))
        places[np.argsort(-cells.rough)] = np.arange(1, len(holes) + 1)
        chance = np.where(holes, 1, np.minimum(1, max(holes.sum(), _FEWEST_OTHERS) / places))
        kept = _lots(background.keys, cells.rows, cells.columns, seed + 1 + turn) < chance
        touched = np.diff(hidden.indptr)[cells.rows] > 0
        weights = weight * np.where(touched, 1, folds) / chance
        yield evidence.signs(cells.take(kept)), holes[kept], weights[kept]
