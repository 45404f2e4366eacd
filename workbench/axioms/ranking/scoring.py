"""A candidate's score from counts: a cautious confidence that allows for missing facts.

A case that lacks the right side is *silent* (the data says nothing of the kind about it),
*refuting* (it has a rival type) or merely *open*. As many silent and open cases as the graph's
completeness would lose from a true axiom are nearly excused.
"""

from typing import Any

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.catalogue import Pattern
from workbench.axioms.ranking.name_hints import FULLY, named_ranges
from workbench.core.kernels import kernel
from workbench.core.sparse import (
    Lists,
    Numbers,
    entries,
    lists,
    ones,
    ratio,
    tally,
    values_at,
    widths,
)

_CAUTION = 1.64
_EXCUSED, _ERROR, _REFUTING = 0.1, 0.3, 2.0
_MOST_NOISE = 0.25
_NAME_ALONE = 0.5
_DOUBT_BY_NAME = np.array([1, 0.3, 0.1])
_SILENT_ON_TYPE, _SILENT_ON_LINK = 0.1, 0.5
_RIVALS_SHARE_UNDER = 0.1
_LEAST_COMPLETENESS, _ABOVE_CHANCE = 0.5, 0.25
_FACTS_IN_HEAD = {"P9": 2, "P10": 3, "P11": 3}
_CLASS_HEADS = ("P1", "P2", "P5", "P6", "P8", "P9")


def lower_bound(hits: Any, cases: Any, caution: float = _CAUTION) -> Numbers:
    """Wilson's lower limit for a proportion, ``caution`` standard errors down.

    >>> lower_bound(np.array([2, 200]), np.array([2, 200])).round(2)
    array([0.43, 0.99])
    """
    spread = caution * np.sqrt(ratio(hits * (cases - hits), cases) + caution**2 / 4)
    return np.maximum(hits + caution**2 / 2 - spread, 0) / (cases + caution**2)


def completeness(graph: Graph) -> float:
    """The share of facts that seem present: the confidence of the surest regularity in types."""
    spelled_out = (graph.stated @ graph.above).multiply(graph.stated) > 1
    # Where the data repeats superclasses, the hierarchy would hide the gaps among them.
    types = graph.stated if spelled_out.nnz > graph.stated.nnz / 10 else graph.types
    r, kind, in_class = entries(graph.ends @ types)
    c, d, shared = entries(graph.stated.T.tocsr() @ graph.stated)
    hits = np.concatenate([in_class, shared[c != d]])
    cases = np.concatenate([widths(graph.ends)[r], graph.stated.sum(axis=0)[c[c != d]]])
    chance = ratio(types.sum(axis=0)[np.concatenate([kind, d[c != d]])], graph.size)
    telling = hits >= cases * np.minimum(chance + _ABOVE_CHANCE, 0.95)
    return _surest(hits[telling], cases[telling]) or 1.0


def expected_confidence(pattern: Pattern, complete: float) -> float:
    """How often a true axiom's right side can be seen, when facts go missing one by one."""
    return complete ** _FACTS_IN_HEAD.get(pattern.name, 1)


def _surest(hits: Numbers, cases: Numbers) -> float:
    """The proportion with the highest lower limit, or 0 when none looks like a rule.

    The best of many is partly luck, so it is pooled with those that are about as sure and that
    sampling error cannot tell from it.
    """
    bounds = lower_bound(hits.astype(float), cases, caution=3)
    if bounds.max(initial=0) < _LEAST_COMPLETENESS - 0.1:
        return 0.0
    best, rates = bounds.argmax(), hits / cases
    error = np.sqrt(rates * (1 - rates) * (1 / cases + 1 / cases[best]))
    peers = (bounds > bounds[best] - 0.2) & (abs(rates - rates[best]) <= 2 * error)
    pooled = 1 if rates[best] == 1 else hits[peers].sum() / cases[peers].sum()
    return max(float(pooled), _LEAST_COMPLETENESS)


def with_scores(
    graph: Graph, pattern: Pattern, found: pd.DataFrame, complete: float
) -> pd.DataFrame:
    """Add ``score``, from 0 to 1, and what it rests on: ``refuted``, ``noise`` and ``named``.

    An equivalence scores as its weaker direction.
    """
    columns = ("support", "body", "head", "pca_body", "pca_head", "degenerate")
    support, body, head, pca_body, pca_head, degenerate = (
        found[name].to_numpy(float) for name in columns
    )
    proper = support - degenerate
    expected, backwards = expected_confidence(pattern, complete), complete
    silent_weight = _SILENT_ON_TYPE
    if pattern.name not in _CLASS_HEADS:
        expected = backwards = max(expected, _surest(support, body))
        silent_weight = _SILENT_ON_LINK
    refuting = _refuting(graph, pattern, found.a, found.b)
    noise = _noise(found.a.to_numpy(), refuting, pca_body)
    named = values_at(named_ranges(graph), found.a, found.b) if pattern.name == "P6" else 0

    def one_way(cases: Numbers, answered: Numbers, refuting: Numbers, present: float) -> Numbers:
        allowance = proper * (1 - present) / present
        silent, unproved = cases - answered, answered - support - refuting
        excused_silent = np.minimum(silent, allowance)
        excused_open = np.minimum(unproved, allowance - excused_silent)
        errors = np.minimum(refuting, noise * answered + np.sqrt(noise * answered))
        against = (
            _REFUTING * (refuting - errors)
            + _ERROR * errors
            + (unproved - excused_open)
            + silent_weight * (silent - excused_silent)
            + _EXCUSED * (excused_silent + excused_open)
        )
        return lower_bound(proper, proper + against * _DOUBT_BY_NAME[named])

    score = one_way(body, pca_body, refuting, expected)
    if pattern.two_way:
        reverse = _refuting(graph, pattern, found.b, found.a)
        score = np.minimum(score, one_way(head, pca_head, reverse, backwards))
    # An axiom that does no better than a simpler statement tells little.
    confidence = ratio(support, head if pattern.two_way else body)
    idle = np.minimum(ratio(found.baseline.to_numpy(), confidence), 1) ** 4
    score *= 1 - idle * (0.6 if len(pattern.kinds) > 2 else 1 - 0.9 * score)
    if pattern.name in ("P1", "P3"):
        # The smaller side is the sub-term; between two of one size, the direction is a guess.
        size = ratio(body, head)
        score *= (1 - 0.15 * np.minimum(size, 1) ** 4) / np.maximum(size, 1) ** 2
        score = np.maximum(score, found.get("hint", 0))
    elif pattern.name == "P6":
        score[(head == 0) & (named == FULLY)] = _NAME_ALONE
    elif pattern.name == "P11":  # Whoever has many links meets every class by chance.
        ends = graph.end_rows(objects=True)[found.c]
        score *= 0.8 + 0.2 * ratio(
            values_at(graph.end_types, ends, found.d), widths(graph.ends)[ends]
        )
    return found.assign(score=score, refuted=ratio(refuting, pca_body), noise=noise, named=named)


def _noise(first_terms: Numbers, refuting: Numbers, cases: Numbers) -> float:
    """The rate of wrong types: how often even the best class for a term is refuted."""
    tested = cases >= 10
    best = pd.Series(refuting[tested] / cases[tested]).groupby(first_terms[tested]).min()
    return float(best.clip(upper=_MOST_NOISE).mean()) if len(best) else 0.0


def _refuting(graph: Graph, pattern: Pattern, left: pd.Series, right: pd.Series) -> Numbers:
    """Cases with a type that is hardly ever seen together with the class on the right."""
    if pattern.name not in ("P1", "P2", "P5", "P6"):
        return np.zeros(len(left))
    bodies, rows = graph.members, left.to_numpy(copy=True)
    if pattern.kinds == "pc":
        bodies, rows = graph.ends, graph.end_rows(pattern.name == "P6")[rows]
    c, d, shared = entries(graph.overlaps)
    close = shared >= _RIVALS_SHARE_UNDER * np.minimum(graph.class_sizes[c], graph.class_sizes[d])
    friends = lists(ones(tally(c[close], d[close], graph.overlaps.shape)))
    return _with_rival(lists(bodies), lists(graph.types), friends, rows, right.to_numpy(copy=True))


@kernel
def _with_rival(
    bodies: Lists, types: Lists, friends: Lists, rows: Numbers, classes: Numbers
) -> Numbers:
    counts = np.zeros(len(rows), np.int64)
    friend_of = np.full(len(friends.starts), -1)
    for i, wanted in enumerate(classes):
        for friend in friends.items[friends.starts[wanted] : friends.starts[wanted + 1]]:
            friend_of[friend] = i
        for x in bodies.items[bodies.starts[rows[i]] : bodies.starts[rows[i] + 1]]:
            member = rival = False
            for kind in types.items[types.starts[x] : types.starts[x + 1]]:
                member |= kind == wanted
                rival |= friend_of[kind] != i
            counts[i] += rival and not member
    return counts
