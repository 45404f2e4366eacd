"""How far the ranking can be trusted on one context: hide some of its facts and look for them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from workbench.completeness.ranking.evidence import Background
from workbench.completeness.ranking.ranker import rank, split
from workbench.core.results import Result
from workbench.core.sparse_kernels import many_values_at

_HIDDEN_SHARE = 0.05
_ENOUGH_FACTS, _FEWEST_FACTS, _MOST_TRIALS = 100, 10, 10


@dataclass(frozen=True, eq=False, repr=False)
class Recovery(Result):
    """A row a trial: the facts ``hidden``, those ``found`` among as many top suggestions, and the
    ``average_precision``. A suggestion that is true but was never stated counts as wrong."""

    table: pd.DataFrame = field()

    @property
    def average_precision(self) -> float:
        return float(self.table["average_precision"].mean())

    @property
    def share_found(self) -> float:
        hidden = self.table["hidden"].sum()
        return float(self.table["found"].sum() / hidden) if hidden else float("nan")

    @property
    def summary(self) -> str:
        if self.table.empty:
            return "There are too few facts to test the ranking on."
        hidden, found = self.table[["hidden", "found"]].sum()
        return (
            f"Of {hidden:,} known facts hidden as a test, {found:,} ({self.share_found:.0%}) came "
            f"back among as many top suggestions; average precision {self.average_precision:.2f}."
        )


def average_precision(hits: np.ndarray, total: int) -> float:
    """The mean, over ``total`` wanted items, of the precision where each is ranked, or else 0.

    >>> average_precision(np.array([True, False, False, True]), 3)
    0.5
    """
    places = np.flatnonzero(hits) + 1
    return float((np.arange(1, len(places) + 1) / places).sum() / total)


def recover(background: Background, seed: int) -> Recovery:
    """Hide a twentieth of the stated facts and rank afresh, until enough have been tried."""
    meaning = background.meaning
    places = np.random.default_rng([seed, 1]).permutation(meaning.stated.nnz)
    size = max(round(_HIDDEN_SHARE * len(places)), 1)
    rounds = min(-(-_ENOUGH_FACTS // size), _MOST_TRIALS) if len(places) >= _FEWEST_FACTS else 0
    trials = []
    for trial in range(rounds):
        left, hidden = split(meaning.stated, places // size == trial)
        ranking = rank(background, left, seed)
        lost = hidden > ranking.evidence.crosses
        if lost.nnz:
            cells = ranking.cells.take(np.argsort(-ranking.log_odds, kind="stable"))
            hits = many_values_at(lost, cells.rows, cells.columns)
            trials.append((lost.nnz, hits[: lost.nnz].sum(), average_precision(hits, lost.nnz)))
    return Recovery(pd.DataFrame(trials, columns=["hidden", "found", "average_precision"]))
