"""From all of a pattern's candidates to the few that a person should read."""

from collections import Counter
from collections.abc import Collection
from functools import cache

import numpy as np
import pandas as pd

from workbench.axioms.counting.search import Search, Shortfall
from workbench.axioms.patterns.pattern import Pattern
from workbench.axioms.ranking.classifiers import LEAST_SAMPLES
from workbench.axioms.ranking.redundancy import supersessions, without_shortcuts
from workbench.axioms.ranking.scoring import completeness, with_scores
from workbench.axioms.tuning import TUNING
from workbench.core.errors import Remedy
from workbench.core.progress import heed
from workbench.core.sparse import Mask, row, values_at
from workbench.reasoning.conflicts import screen
from workbench.reasoning.entailment import Entailment

_BATCH = 1000
"""How many candidates the reasoner is asked about at once."""

Named = tuple[str, tuple[str, ...]]
"""An axiom, as its pattern and its terms."""


class Selection:
    """Adds to a table of candidates its scores from counts, and these columns:

    - ``lag``: the distance from the best score about the same first term;
    - ``known``, ``against``: the ontology entails it, or speaks against it;
    - ``usable``: it is fair as a training sample;
    - ``prior``: under 1 where the ontology has answered the same question already;
    - ``faint``: only a classifier's verdict could make it worth proposing;
    - ``chosen``: it is proposed.
    """

    def __init__(self, search: Search, top: int, rejected: Collection[Named] = ()) -> None:
        self.rejected = rejected
        self.search, self.graph, self.top = search, search.graph, top
        self.entailment = Entailment(self.graph.onto)
        self.completeness = completeness(self.graph)

    def judge(self, pattern: Pattern, found: pd.DataFrame) -> pd.DataFrame:
        """The candidates, best first."""
        found = pattern.admitted(self.search, found)
        if refused := {terms for name, terms in self.rejected if name == pattern.name}:
            found = found.loc[[terms not in refused for terms in pattern.iris(self.graph, found)]]
        found = with_scores(self.graph, pattern, found, self.completeness)
        found = found.sort_values(["score", "support"], ascending=False, ignore_index=True)
        found["lag"] = found.groupby("a").score.transform("max") - found.score
        known = pattern.known(self.graph, found)
        against = pattern.passed_over(self.graph, found) & ~known
        found = pattern.standing(self.search, found.assign(known=known, against=against))
        # An axiom that needs several facts at once suffers more from gaps than its score allows.
        leeway = self.completeness ** (pattern.facts_in_head - 1)
        strong = found.score * found.prior >= self.search.min_confidence * leeway
        # A pattern's best candidate is worth a look even when it falls somewhat short.
        strong |= (found.index == 0) & (found.score >= self.search.min_confidence / 2)
        if pattern.keeps_best_per_term:
            strong |= (found.lag == 0) & ~against
        # Enough existing axioms let the classifier learn how specific their authors like to be.
        taught = min(known.sum(), against.sum()) >= LEAST_SAMPLES
        margin = 0 if taught else TUNING.margin + found.noise.max()
        hopeful = taught and pattern.has_faint_signs
        found["faint"] = ~strong & hopeful & (found.score >= TUNING.faint)
        pool = found[(strong | found.faint) & ~known]
        merging = self._merging(pattern, pool)
        against[pool.index[merging]] = True
        chosen, entailed, conflicting = self._shortlist(pattern, pool[~merging], margin)
        known[entailed], against[entailed], against[conflicting] = True, False, True
        return found.assign(known=known, against=against, chosen=found.index.isin(chosen))

    def _merging(self, pattern: Pattern, pool: pd.DataFrame) -> Mask:
        """Which would merge what the ontology sets out as two levels: most, in a deep hierarchy."""
        if (above := pattern.hierarchy(self.graph)) is None:
            return np.zeros(len(pool), bool)
        return values_at(above, pool.b, pool.a) > 0

    def _shortlist(
        self, pattern: Pattern, pool: pd.DataFrame, margin: float
    ) -> tuple[list[int], ...]:
        """The labels of the rows chosen, and of those met on the way that follow or conflict."""
        iris, labels = pattern.iris(self.graph, pool), pool.index.to_numpy()
        stronger = supersessions(self.graph, pattern, pool, margin)
        most, above = pattern.most_per_term, pattern.hierarchy(self.graph)
        about: Counter[str] = Counter()
        chosen: list[int] = []
        entailed, conflicting = [], []

        @cache
        def conflicts(i: int) -> bool:
            if pattern.overreaches(self.graph, self.entailment, self.completeness, *iris[i]):
                return True
            return screen(self.graph.onto).refuses(pattern.axiom(*iris[i]))

        @cache
        def follow(batch: int) -> Mask:
            asked = iris[batch * _BATCH : (batch + 1) * _BATCH]
            return self.entailment.holds([pattern.axiom(*names) for names in asked])

        for i in range(len(pool)):
            heed()
            if about[iris[i][0]] >= most or not all(map(conflicts, row(stronger, i))):
                continue
            if follow(i // _BATCH)[i % _BATCH]:
                entailed.append(labels[i])
            elif conflicts(i):
                conflicting.append(labels[i])
            elif len(chosen) < self.top:
                chosen.append(labels[i])
                about[iris[i][0]] += 1
            else:
                cause = (
                    f"{pattern.name} has more than {self.top:,} proposals and left out those "
                    f"scoring under {pool.score.iloc[i]:.2f} by counts."
                )
                more = Remedy("List more", "top", 5 * self.top)
                self.search.shortfalls.append(Shortfall(cause, (more,)))
                break
        if above is not None:
            chosen = without_shortcuts(pool.loc[chosen], above).index.tolist()
        return chosen, entailed, conflicting
