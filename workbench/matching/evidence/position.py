"""Evidence from position: what the clear matches ("anchors") say about the pairs around them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from workbench.core.sparse import (
    Floats,
    Ints,
    Mask,
    Matrix,
    join,
    ratio,
    row_products,
    scaled,
    stacked,
    values_at,
    widths,
)
from workbench.matching.evidence.structure import Structure
from workbench.matching.tuning import Anchors, Search


@dataclass(frozen=True, eq=False)
class Positions:
    """``likeness`` is source entity by target entity, with a cell for each anchor."""

    source: Structure
    target: Structure
    likeness: Matrix

    @cached_property
    def anchors(self) -> Matrix:
        return self.likeness.sign()

    def neighbours(self) -> tuple[Ints, Ints]:
        """Unmatched entities linked alike to an anchor's two ends, where there are only a few."""
        sources, targets = self.anchors.nonzero()
        free = [~taken for taken in self._taken]
        found = []
        for name, left in self.source.links.items():
            right = self.target.links[name]
            for ways in ((left, right), (left.T.tocsr(), right.T.tocsr())):
                first, own = scaled(ways[0][sources], columns=free[0]).nonzero()
                second, other = scaled(ways[1][targets], columns=free[1]).nonzero()
                i, j = join(first, second, Search.neighbours)
                found.append((own[i], other[j]))
        return stacked([*found, self._between_anchors(sources, targets)])

    def _between_anchors(self, sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
        """Properties that lead from the ends of one anchor to the ends of another."""
        signatures = []
        for side, own in ((self.source, sources), (self.target, targets)):
            domains, ranges = (side.links[end][:, own].nonzero() for end in ("domain", "range"))
            i, j = join(domains[0], ranges[0])
            signatures.append((domains[0][i], domains[1][i].astype(int) * len(own) + ranges[1][j]))
        (left, left_keys), (right, right_keys) = signatures
        i, j = join(left_keys, right_keys, Search.neighbours)
        return left[i], right[j]

    def unmatched_ends(self, sources: Ints, targets: Ints) -> Floats:
        """From 0 to 2: how far the domains and the ranges of two properties fail to correspond."""
        missing = np.zeros(len(sources))
        for end in ("domain", "range"):
            left, right = self.source.links[end], self.target.links[end]
            direct = row_products(left @ self.anchors, sources, right, targets)
            inherited = np.maximum(
                row_products(left @ self.source.ancestors @ self.anchors, sources, right, targets),
                row_products(left @ self.anchors, sources, right @ self.target.ancestors, targets),
            )
            fewer, more = np.sort(
                [np.diff(left.indptr)[sources], np.diff(right.indptr)[targets]], 0
            )
            agreement = np.maximum(
                ratio(direct, more), Anchors.inherited_end * inherited.clip(max=1)
            )
            known = left @ self.anchors.sum(axis=1), right @ self.anchors.sum(axis=0)
            unknown = (fewer == 0) | (known[0][sources] + known[1][targets] == 0)
            agreement[unknown] = Anchors.unknown_end
            missing += (more > 0) * (1 - agreement.clip(max=1))
        return missing

    def branches(self, sources: Ints, targets: Ints) -> tuple[Floats, Mask]:
        """Of the anchors above either entity, the share that is above both; and whether both lie
        under clear anchors, but under no anchor together."""
        left, right = self._above
        both = row_products(left @ self.anchors, sources, right, targets)
        either = (left @ self.anchors.sum(axis=1))[sources]
        either += (right @ self.anchors.sum(axis=0))[targets] - both
        placed = (left @ self._taken[0])[sources] & (right @ self._taken[1])[targets]
        return ratio(both, either), placed & (both == 0)

    def escaped(self, sources: Ints, targets: Ints) -> Floats:
        """The share of one entity's matched kinds whose partners are no kinds of the other."""
        shares = []
        for here, there, anchors, own, theirs in (
            (self.source, self.target, self.anchors, sources, targets),
            (self.target, self.source, self.anchors.T, targets, sources),
        ):
            partners = (here.higher.T @ anchors).tocsr()
            count = partners.sum(axis=1)[own]
            shares.append(
                (count - row_products(partners, own, there.kinds_below, theirs)) / (count + 1)
            )
        return np.maximum(*shares)

    def shared_kinds(self, sources: Ints, targets: Ints) -> Floats:
        """The anchors under both entities, as a share of the kinds of the one that has more."""
        left, right = self.source.higher.T.tocsr(), self.target.higher.T.tocsr()
        both = row_products(left @ self.anchors, sources, right, targets)
        return ratio(both, np.maximum(widths(left)[sources], widths(right)[targets]))

    def sole_kind(self, sources: Ints, targets: Ints, longer: Floats) -> Floats:
        """For "topic" and "research topic": the share of the other side's topics that it covers."""
        share = np.zeros(len(sources))
        for sign, short, long, side in (
            (1, sources, targets, self.target),
            (-1, targets, sources, self.source),
        ):
            rows = np.flatnonzero(longer == sign)
            own, other = join(short[rows], short[rows], 400)
            covered = values_at(side.ancestors, long[rows[other]], long[rows[own]])
            kinds = np.bincount(own, minlength=len(rows)).clip(min=1)
            share[rows] = np.bincount(own, covered, len(rows)) / kinds
        return share

    @cached_property
    def _taken(self) -> list[Mask]:
        """For either side, the entities that have a match beyond much doubt."""
        return [(self.likeness > Anchors.settled).sum(axis=axis) > 0 for axis in (1, 0)]

    @cached_property
    def _above(self) -> list[Matrix]:
        return [side.ancestors > side.ancestors.T for side in (self.source, self.target)]
