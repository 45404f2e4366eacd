"""Matching as the most probable world of a Markov logic network, after CODI.

Niepert, Meilicke and Stuckenschmidt, "A probabilistic-logical framework for ontology matching",
2010.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from workbench.core.sparse import Ints, Mask, Matrix, from_values, scaled
from workbench.matching.solvers.model import Model


def most_probable(model: Model, forbidden: Sequence[Ints] = ()) -> Mask:
    """The choice of greatest weight that holds no ``forbidden`` set in full."""
    sizes = np.array([len(members) for members in forbidden], int)
    rows = np.repeat(np.arange(len(forbidden)), sizes)
    cuts = from_values(rows, np.concatenate([rows[:0], *forbidden]), (len(forbidden), len(model)))
    chosen, places = np.zeros(len(model), bool), np.arange(len(model))
    in_cut = cuts.sum(axis=0) > 0
    while len(model):
        true, false = _obvious(model)
        true &= ~in_cut[places]
        if not (true | false).any():
            chosen[places] = _solve(model, cuts[:, places], sizes - 1)
            break
        chosen[places[true]] = True
        model, free = model.given(true, false)
        places = places[free]
    return chosen


def _obvious(model: Model) -> tuple[Mask, Mask]:
    """Candidates worth more than all that they could displace, and those that can gain nothing."""
    most = model.log_odds + model.supports.sum(axis=1)
    members = scaled(model.exclusions, columns=most.clip(min=0) > 0)
    displaced = members.T @ (members @ most) - members.sum(axis=0) * most
    return model.log_odds > displaced + 1e-9, most <= 0


def _solve(model: Model, cuts: Matrix, most_of_cut: Ints) -> Mask:
    """The integer program. Each support has a variable that cannot exceed either of its ends."""
    from scipy.optimize import Bounds, LinearConstraint, milp

    pairs, size = model.supporting_pairs(), len(model)
    each = np.arange(pairs.nnz)
    own = sparse.eye_array(pairs.nnz)
    ends = [[-from_values(each, end, (pairs.nnz, size)), own] for end in pairs.coords]
    rows = sparse.block_array([[model.exclusions, None], [cuts, None], *ends], format="csr")
    limits = np.r_[np.ones(model.exclusions.shape[0]), most_of_cut, np.zeros(2 * pairs.nnz)]
    solution = milp(
        -np.r_[model.log_odds, pairs.data],
        integrality=np.r_[np.ones(size), np.zeros(pairs.nnz)],
        bounds=Bounds(0, 1),
        constraints=LinearConstraint(rows, ub=limits),
        options={"mip_rel_gap": 0},
    )
    return solution.x[:size] > 0.5
