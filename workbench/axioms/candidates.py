"""Exact counts for every candidate of the twelve patterns, before any selection."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import BUDGET, Search
from workbench.axioms.patterns.catalogue import chosen_patterns
from workbench.axioms.patterns.pattern import Pattern
from workbench.core.arguments import Count, Share, checked
from workbench.core.results import Result
from workbench.core.sparse import ratio
from workbench.ontology.store import Ontology


@dataclass(frozen=True, eq=False, repr=False)
class Counts(Result):
    """``table`` has a row a candidate; ``notes`` says what a budget left out."""

    _table: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def table(self) -> pd.DataFrame:
        return self._table.copy(deep=False)

    @property
    def summary(self) -> str:
        return " ".join([f"{len(self._table):,} candidate axioms.", *self.notes])


@checked
def count_axioms(
    onto: Ontology,
    patterns: Iterable[str] | None = None,
    *,
    min_support: Count = 2,
    min_confidence: Share = 0.3,
    budget: Count = BUDGET,
) -> Counts:
    """Count the cases of every candidate axiom, entailed or not, without ranking.

    - ``onto``: the ontology, with facts about individuals.
    - ``patterns``: some of ``"P1"`` to ``"P12"``, by default all: subclass, equivalent classes,
      sub-property, equivalent properties, domain, range, chain, qualified domain, intersection,
      definition, nested restriction and inverse properties.
    - ``min_support``: the fewest cases that bear an axiom out.
    - ``min_confidence``: the least share of its cases in which it holds.
    - ``budget``: the most steps for a pattern. What it leaves out is named in ``.notes``.

    Returns counts whose ``.table`` has a row a candidate: its ``terms``, the cases of its left side
    (``body``), its right side (``head``) and both (``support``), and ``sc``, ``hc`` and ``pca``.

    >>> import workbench as wb
    >>> onto = wb.load_example("wards").ontology
    >>> wb.count_axioms(onto, ["P6"], min_confidence=1).table.pca.min().item()
    1.0
    """
    search = Search(Graph(onto), min_support, min_confidence, budget)
    parts = [
        measures(search.graph, pattern, pattern.count(replace(search, pattern=pattern.name)))
        for pattern in chosen_patterns(patterns)
    ]
    return Counts(pd.concat(parts, ignore_index=True), tuple(map(str, search.shortfalls)))


def measures(graph: Graph, pattern: Pattern, found: pd.DataFrame) -> pd.DataFrame:
    """Candidates as users see them: terms as IRIs, and the paper's three measures."""
    support, body, head, pca_body = (
        found[name].to_numpy() for name in ("support", "body", "head", "pca_body")
    )
    return pd.DataFrame(
        {
            "pattern": pd.Series(pattern.name, range(len(found)), "str"),
            "terms": pd.Series(pattern.iris(graph, found), dtype=object),
            "support": support,
            "body": body,
            "head": head,
            "pca_body": pca_body,
            "sc": ratio(support, body),
            "hc": ratio(support, head),
            "pca": ratio(support, pca_body),
        }
    )
