"""From all of a pattern's candidates to the few that a person should read."""

from collections import Counter
from functools import cache

import numpy as np
import pandas as pd

from workbench.axioms.conflicts import Conflicts
from workbench.axioms.counting.counts import term_iris
from workbench.axioms.counting.pairs import end_pairs
from workbench.axioms.counting.search import SLOTS, Search
from workbench.axioms.knowledge import Knowledge
from workbench.axioms.patterns.catalogue import Pattern
from workbench.axioms.ranking.classifiers import LEAST_SAMPLES
from workbench.axioms.ranking.name_hints import FULLY, named_ranges
from workbench.axioms.ranking.redundancy import MARGIN, supersessions, without_shortcuts
from workbench.axioms.ranking.scoring import completeness, expected_confidence, with_scores
from workbench.axioms.ranking.subclass_signs import Kinship
from workbench.core.sparse import Numbers, entries, off_diagonal, row, values_at, widths

_DESCRIPTIONS_A_CLASS = 3
_FAINT = 0.1
_REFINES, _ELSEWHERE = 0.7, 0.5


class Selection:
    """Adds to a table of candidates its scores from counts, and these columns:

    - ``lag``: the distance from the best score about the same first term;
    - ``known``, ``against``: the ontology entails it, or speaks against it;
    - ``usable``: it is fair as a training sample;
    - ``prior``: under 1 where the ontology has answered the same question already;
    - ``faint``: only a classifier's verdict could make it worth proposing;
    - ``chosen``: it is proposed.
    """

    def __init__(self, search: Search, top: int) -> None:
        self.search, self.graph, self.top = search, search.graph, top
        self.knowledge = Knowledge(self.graph)
        self.conflicts = Conflicts(self.knowledge)
        self.completeness = completeness(self.graph)

    def judge(self, pattern: Pattern, found: pd.DataFrame) -> pd.DataFrame:
        """The candidates, best first."""
        found = with_scores(self.graph, pattern, self._admitted(pattern, found), self.completeness)
        found = found.sort_values(["score", "support"], ascending=False, ignore_index=True)
        found["lag"] = found.groupby("a").score.transform("max") - found.score
        known = self.knowledge.stated(pattern, found)
        against = self.knowledge.passed_over(pattern, found) & ~known
        found["usable"], found["prior"] = True, np.where(against, _REFINES, 1)
        if pattern.name == "P1":
            together = found.together >= self.search.min_confidence
            found["usable"] = together | found.hinted
            found["prior"] = np.where(together, 1, self._room_for_parent(found))
        elif pattern.name == "P8":
            found["usable"] = ~known  # Those that a domain entails teach nothing about fillers.
        # An axiom that needs several facts at once suffers more from gaps than its score allows.
        leeway = expected_confidence(pattern, self.completeness) / self.completeness
        strong = found.score * found.prior >= self.search.min_confidence * leeway
        # A pattern's best candidate is worth a look even when it falls somewhat short.
        strong |= (found.index == 0) & (found.score >= self.search.min_confidence / 2)
        if pattern.kinds == "pc":
            strong |= (found.lag == 0) & ~against
        # Enough existing axioms let the classifier learn how specific their authors like to be.
        taught = min(known.sum(), against.sum()) >= LEAST_SAMPLES
        margin = 0 if taught else MARGIN + found.noise.max()
        found["faint"] = ~strong & (taught and pattern.name == "P1") & (found.score >= _FAINT)
        pool = found[(strong | found.faint) & ~known]
        chosen, entailed, conflicting = self._shortlist(pattern, pool, margin)
        known[entailed], against[entailed], against[conflicting] = True, False, True
        return found.assign(known=known, against=against, chosen=found.index.isin(chosen))

    def _admitted(self, pattern: Pattern, found: pd.DataFrame) -> pd.DataFrame:
        """Add what names and likeness suggest, and drop what holds for a trivial reason."""
        graph, search = self.graph, self.search
        match pattern.name:
            case "P1":
                return Kinship(graph).extend(search, found)
            case "P2":
                apart = self._two_levels(found.a, found.b) | self._two_levels(found.b, found.a)
                return found[~apart]
            case "P6":
                r, c, match = entries(named_ranges(graph))
                unused = (match == FULLY) & (graph.class_sizes[c] == 0) & graph.is_representative[c]
                return pd.concat([found, end_pairs(search, r[unused], c[unused], objects=True)])
            case "P7" | "P11" | "P12":
                return found[search.passes(found.support - found.degenerate)]
        return found

    def _two_levels(self, narrow: pd.Series, wide: pd.Series) -> Numbers:
        """Where a known superclass has further subclasses, or no members but by inheritance."""
        graph = self.graph
        below, own = graph.above.sum(axis=0), graph.stated.sum(axis=0)
        apart = (below[wide] > below[narrow] + 1) | (own[wide] == 0)
        return (values_at(graph.above, narrow, wide) > 0) & apart

    def _room_for_parent(self, found: pd.DataFrame) -> Numbers:
        """Most for a class with no superclass; least when the new one is not under the old."""
        parents = off_diagonal(self.graph.above)[found.a.to_numpy()]
        shared = parents.multiply(self.graph.above[found.b.to_numpy()]).sum(axis=1)
        had = widths(parents)
        return np.select([had == 0, shared == had], [1, _REFINES], _ELSEWHERE)

    def _shortlist(
        self, pattern: Pattern, pool: pd.DataFrame, margin: float
    ) -> tuple[list[int], ...]:
        """The labels of the rows chosen, and of those met on the way that follow or conflict."""
        terms, labels = pool[SLOTS[: len(pattern.kinds)]].to_numpy(), pool.index.to_numpy()
        iris = term_iris(self.graph, pattern, pool)
        stronger = supersessions(self.knowledge, pattern, pool, margin)
        most = _DESCRIPTIONS_A_CLASS if pattern.name in ("P9", "P10", "P11") else len(pool)
        about: Counter[str] = Counter()
        chosen: list[int] = []
        entailed, conflicting = [], []

        @cache
        def conflicts(i: int) -> bool:
            return self.conflicts.found(pattern, terms[i].tolist())

        for i in range(len(pool)):
            if about[iris[i][0]] >= most or not all(map(conflicts, row(stronger, i))):
                continue
            if self.knowledge.entails(pattern, iris[i]):
                entailed.append(labels[i])
            elif conflicts(i):
                conflicting.append(labels[i])
            elif len(chosen) < self.top:
                chosen.append(labels[i])
                about[iris[i][0]] += 1
            else:
                self.search.notes.append(
                    f"{pattern.name} has more than {self.top:,} proposals and left out those "
                    f"scoring under {pool.score.iloc[i]:.2f} by counts. Raise top to see them."
                )
                break
        if pattern.name in ("P1", "P3"):
            above = self.graph.above if pattern.name == "P1" else self.graph.properties.closure
            chosen = without_shortcuts(pool.loc[chosen], above).index.tolist()
        return chosen, entailed, conflicting
