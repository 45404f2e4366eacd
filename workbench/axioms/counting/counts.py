"""Exact counts for every candidate of the twelve patterns, before any selection."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Real

import pandas as pd

from workbench.axioms.counting import chains, definitions, existentials, pairs
from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import BUDGET, SLOTS, Search
from workbench.axioms.patterns.catalogue import Pattern, chosen_patterns
from workbench.core.arguments import require
from workbench.core.errors import WorkbenchError
from workbench.core.results import Result
from workbench.core.sparse import ratio
from workbench.ontology.store import Ontology

COUNTERS: dict[str, Callable[[Search], pd.DataFrame]] = {
    "P1": pairs.subclasses,
    "P2": pairs.equivalent_classes,
    "P3": pairs.subproperties,
    "P4": pairs.equivalent_properties,
    "P5": pairs.domains,
    "P6": pairs.ranges,
    "P7": chains.chains,
    "P8": existentials.qualified_domains,
    "P9": definitions.intersections,
    "P10": definitions.restricted_classes,
    "P11": existentials.nested_restrictions,
    "P12": pairs.inverse_properties,
}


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


def count_axioms(
    onto: Ontology,
    patterns: Iterable[str] | None = None,
    *,
    min_support: int = 2,
    min_confidence: float = 0.3,
    budget: int = BUDGET,
) -> Counts:
    """Every candidate that reaches the thresholds, entailed or not, with its exact counts."""
    wanted, search = (
        chosen_patterns(patterns),
        start_search(onto, min_support, min_confidence, budget),
    )
    parts = [measures(search.graph, p, COUNTERS[p.name](search)) for p in wanted]
    return Counts(pd.concat(parts, ignore_index=True), tuple(search.notes))


def start_search(onto: Ontology, min_support: int, min_confidence: float, budget: int) -> Search:
    require(onto, Ontology)
    check_range("min_support", min_support, 1)
    check_range("min_confidence", min_confidence, 0, 1)
    check_range("budget", budget, 1)
    return Search(Graph(onto), min_support, min_confidence, budget)


def check_range(name: str, value: object, least: float, most: float = math.inf) -> None:
    if not isinstance(value, Real) or not least <= float(value) <= most:
        bounds = f"of at least {least}" if most == math.inf else f"from {least} to {most}"
        raise WorkbenchError(f"{name} is {value!r}. Give a number {bounds}.")


def measures(graph: Graph, pattern: Pattern, found: pd.DataFrame) -> pd.DataFrame:
    """Candidates as users see them: terms as IRIs, and the paper's three measures."""
    support, body, head, pca_body = (
        found[name].to_numpy() for name in ("support", "body", "head", "pca_body")
    )
    return pd.DataFrame(
        {
            "pattern": pd.Series(pattern.name, range(len(found)), "str"),
            "terms": pd.Series(term_iris(graph, pattern, found), dtype=object),
            "support": support,
            "body": body,
            "head": head,
            "pca_body": pca_body,
            "sc": ratio(support, body),
            "hc": ratio(support, head),
            "pca": ratio(support, pca_body),
        }
    )


def term_iris(graph: Graph, pattern: Pattern, found: pd.DataFrame) -> list[tuple[str, ...]]:
    ids = {"c": graph.classes.ids, "p": graph.properties.ids}
    columns = (
        graph.onto.terms[ids[kind][found[slot]]]
        for kind, slot in zip(pattern.kinds, SLOTS, strict=False)
    )
    return list(zip(*columns, strict=True))
