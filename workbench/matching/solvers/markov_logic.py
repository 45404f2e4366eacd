"""Matching as the most probable world of a Markov logic network, after CODI.

Niepert, Meilicke and Stuckenschmidt, "A probabilistic-logical framework for ontology matching",
2010.
"""

import time
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from workbench import limits
from workbench.core.progress import Progress, silent
from workbench.core.sparse import Floats, Ints, Mask, Matrix, from_values, scaled, widths
from workbench.matching.solvers.model import Model, likeliest_first

_AT_ONCE, _ALONE = 1_000, 100
"""Small groups of linked candidates are solved together up to the first size; groups of the
second size are solved alone, so that a hard one costs the others nothing."""
_SHARE_OF_ONE = 0.1


class Search:
    """Looks for most probable choices, within ``limits.MATCHING_SECONDS`` for all of them.

    The solver cannot be interrupted, so it gets a tenth of that time at most, and ``progress`` is
    told between its calls. ``unproven`` counts the candidates in the last choice's groups for
    which the time did not suffice.
    """

    def __init__(self, progress: Progress = silent) -> None:
        self._progress, self._left = progress, float(limits.MATCHING_SECONDS)
        self.unproven = 0

    def most_probable(self, model: Model, ranking: Floats, forbidden: Sequence[Ints] = ()) -> Mask:
        """The choice of greatest weight that holds no ``forbidden`` set in full.

        Out of time, a group is chosen by ``ranking`` unless the solver has found better.
        """
        sizes = np.array([len(members) for members in forbidden], int)
        rows = np.repeat(np.arange(len(forbidden)), sizes)
        cuts = from_values(rows, np.concatenate([rows[:0], *forbidden]), (len(sizes), len(model)))
        chosen, places = np.zeros(len(model), bool), np.arange(len(model))
        in_cut = cuts.sum(axis=0) > 0
        while len(model):
            true, false = _obvious(model)
            true &= ~in_cut[places]
            if not (true | false).any():
                break
            chosen[places[true]] = True
            model, free = model.given(true, false)
            places = places[free]
        self.unproven, cuts = 0, cuts[:, places]
        whole = cuts[widths(cuts) == sizes]
        for part in _independent(model, whole):
            self._progress(0.85, "Choosing the most probable alignment")
            own, _ = model.given(np.zeros(len(model), bool), ~part)
            own_cuts = whole[whole @ part > 0][:, part]
            chosen[places[part]] = self._best(own, own_cuts, ranking[places[part]])
        return chosen

    def _best(self, model: Model, cuts: Matrix, ranking: Floats) -> Mask:
        seconds, start = min(self._left, _SHARE_OF_ONE * limits.MATCHING_SECONDS), time.monotonic()
        found, proven = _solve(model, cuts, seconds) if seconds > 0 else (None, False)
        self._left -= time.monotonic() - start
        if found is not None and proven:
            return found
        self.unproven += len(model)
        quick = likeliest_first(model, ranking, np.split(cuts.indices, cuts.indptr[1:-1]))
        return quick if found is None else max(quick, found, key=model.weight)


def _independent(model: Model, cuts: Matrix) -> Iterator[Mask]:
    """Sets of candidates that no rule ties to the others."""
    from scipy.sparse.csgraph import connected_components

    if not len(model):
        return
    rules = sparse.vstack([model.exclusions, cuts], format="csr")
    _, group = connected_components(model.supports + rules.T @ rules, directed=False)
    sizes = np.bincount(group)
    together = np.cumsum(sizes * (sizes < _ALONE)) // _AT_ONCE
    part = np.where(sizes < _ALONE, together, together.max() + 1 + np.arange(len(sizes)))[group]
    for number in np.unique(part):
        yield part == number


def _obvious(model: Model) -> tuple[Mask, Mask]:
    """Candidates worth more than all that they could displace, and those that can gain nothing."""
    most = model.log_odds + model.supports.sum(axis=1)
    members = scaled(model.exclusions, columns=most.clip(min=0) > 0)
    displaced = members.T @ (members @ most) - members.sum(axis=0) * most
    return model.log_odds > displaced + 1e-9, most <= 0


def _solve(model: Model, cuts: Matrix, seconds: float) -> tuple[Mask | None, bool]:
    """The integer program's best choice so far, if any, and whether none is better.

    Each support has a variable that cannot exceed either of its ends.
    """
    from scipy.optimize import Bounds, LinearConstraint, milp

    pairs, size = model.supporting_pairs(), len(model)
    each = np.arange(pairs.nnz)
    own = sparse.eye_array(pairs.nnz)
    ends = [[-from_values(each, end, (pairs.nnz, size)), own] for end in pairs.coords]
    rows = sparse.block_array([[model.exclusions, None], [cuts, None], *ends], format="csr")
    most = np.r_[np.ones(model.exclusions.shape[0]), widths(cuts) - 1, np.zeros(2 * pairs.nnz)]
    solution = milp(
        -np.r_[model.log_odds, pairs.data],
        integrality=np.r_[np.ones(size), np.zeros(pairs.nnz)],
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(rows, ub=most),
        options={"mip_rel_gap": 0, "time_limit": seconds},
    )
    return None if solution.x is None else solution.x[:size] > 0.5, solution.success
