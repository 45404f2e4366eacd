"""What all three methods reason over: a yes-or-no variable for each candidate, and the rules."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from workbench.core.sparse import (
    Floats,
    Ints,
    Mask,
    Matrix,
    column_counts,
    from_values,
    ratio,
    scaled,
    widths,
)
from workbench.core.statistics import BIT, entropy
from workbench.matching.evidence.structure import Structure
from workbench.matching.solvers.coherence import Coherence
from workbench.matching.tuning import Rules


@dataclass(frozen=True, eq=False)
class Model:
    """A choice x of candidates has the weight ``exp(log_odds · x + x · supports · x / 2)``.

    ``supports`` is symmetric and not negative. Each row of ``exclusions`` is a set of candidates
    of which at most one can hold; a choice that breaks one has weight 0.
    """

    log_odds: Floats
    supports: Matrix
    exclusions: Matrix

    def __len__(self) -> int:
        return len(self.log_odds)

    def weight(self, chosen: Mask) -> float:
        """The logarithm of the weight of a choice that breaks no exclusion."""
        return float((self.log_odds + self.supports @ chosen / 2) @ chosen)

    def excluded_by(self, chosen: Mask) -> Mask:
        """The candidates that cannot hold beside the chosen ones."""
        return (self.exclusions.T @ (self.exclusions @ chosen) > 0) & ~chosen

    def given(self, true: Mask, false: Mask) -> tuple[Model, Mask]:
        """The model of the candidates that are still open, and which those are."""
        free = ~(true | false | self.excluded_by(true))
        exclusions = self.exclusions[:, free]
        rest = Model(
            (self.log_odds + self.supports @ true)[free],
            self.supports[free][:, free],
            exclusions[widths(exclusions) > 1],
        )
        return rest, free

    def supporting_pairs(self) -> sparse.coo_array:
        """Each support once."""
        return sparse.triu(self.supports, format="coo")


def logistic(log_odds: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


def supports(source: Structure, target: Structure, i: Ints, j: Ints) -> dict[str, Matrix]:
    """For each kind of link, ``[c, d]``: how much candidate c and the one it leads to agree.

    A link counts for less the more links of its kind leave its start or reach its end.
    """
    found = {}
    for name, links in source.links.items():
        left, right = _thinned(links), _thinned(target.links[name])
        both = left[i][:, i].multiply(right[j][:, j]).tocoo()
        apart = (i[both.row] != i[both.col]) & (j[both.row] != j[both.col])
        cells = both.row[apart], both.col[apart]
        found[name] = Matrix((Rules.support * both.data[apart], cells), shape=both.shape)
    return found


def _thinned(links: Matrix) -> Matrix:
    leaving, arriving = widths(links), column_counts(links)
    return scaled(links, ratio(1, leaving**Rules.thinning), ratio(1, arriving**Rules.thinning))


def ground(
    log_odds: Floats,
    support: Mapping[str, Matrix],
    coherence: Coherence,
    ends: tuple[Ints, ...],
) -> Model:
    """``ends`` holds each candidate's entity on every side where entities may match only once."""
    size, candidates = len(log_odds), np.arange(len(log_odds))
    total = sum(support.values(), Matrix((size, size)))
    rivals = [from_values(end, candidates, (end.max(initial=0) + 1, size)) for end in ends]
    first, second = coherence.conflicting_pairs()
    for end in ends:
        distinct = end[first] != end[second]
        first, second = first[distinct], second[distinct]
    rows = np.tile(np.arange(len(first)), 2)
    conflicts = from_values(rows, np.r_[first, second], (len(first), size))
    return Model(
        log_odds, total.maximum(total.T), sparse.vstack([*rivals, conflicts], format="csr")
    )


def likeliest_first(model: Model, probability: Floats, forbidden: Sequence[Ints]) -> Mask:
    """Take each candidate in turn, unless those before it rule it out."""
    groups = model.exclusions.T.tolil().rows
    room = [1] * model.exclusions.shape[0]
    for members in forbidden:
        for candidate in members:
            groups[candidate].append(len(room))
        room.append(len(members) - 1)
    chosen = np.zeros(len(model), bool)
    for candidate in np.argsort(-probability, kind="stable"):
        if all(room[group] for group in groups[candidate]):
            chosen[candidate] = True
            for group in groups[candidate]:
                room[group] -= 1
    return chosen


def information(model: Model, probability: Floats) -> Floats:
    """In bits: a candidate's own entropy, and what its answer tells of each candidate that it
    excludes or supports."""
    p, bits = probability, _bits(probability)
    asked, other = (model.exclusions.T @ model.exclusions).nonzero()
    asked, other = asked[asked != other], other[asked != other]
    if_false = ratio(p[other], 1 - p[asked]).clip(max=1)
    told = (bits[other] - (1 - p[asked]) * _bits(if_false)).clip(0, bits[asked])
    # To second order, a support of weight w carries w² var(x) var(y) / 2 nats.
    spread = p * (1 - p)
    supported = spread * (model.supports.power(2) @ spread) / (2 * BIT)
    return bits + np.bincount(asked, told, len(p)) + supported


def _bits(p: Floats) -> Floats:
    return entropy(np.stack([p, 1 - p]), axis=0) / BIT
