"""A candidate's score from counts: a cautious confidence that allows for missing facts.

A case that lacks the right side is *silent* (the data says nothing of the kind about it),
*refuting* (it has a rival type) or merely *open*. If a fifth of all facts seem to be missing, even
a true axiom will fail in a fifth of its cases, so that many silent and open cases count for little.
"""

from typing import Any

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.patterns.pattern import Pattern
from workbench.axioms.tuning import TUNING
from workbench.core.kernels import kernel
from workbench.core.progress import heed
from workbench.core.sparse import (
    Lists,
    Numbers,
    entries,
    lists,
    ones,
    ratio,
    tally,
    widths,
)

_CASES_AT_ONCE = 50_000_000


def lower_bound(hits: Any, cases: Any, caution: float = TUNING.caution) -> Numbers:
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
    telling = hits >= cases * np.minimum(chance + TUNING.above_chance, 0.95)
    return _surest(hits[telling], cases[telling]) or 1.0


def _surest(hits: Numbers, cases: Numbers) -> float:
    """The proportion with the highest lower limit, or 0 when none looks like a rule.

    The best of many is partly luck, so it is pooled with those that are about as sure and that
    sampling error cannot tell from it.
    """
    bounds = lower_bound(hits.astype(float), cases, caution=3)
    if bounds.max(initial=0) < TUNING.least_completeness - 0.1:
        return 0.0
    best, rates = bounds.argmax(), hits / cases
    error = np.sqrt(rates * (1 - rates) * (1 / cases + 1 / cases[best]))
    peers = (bounds > bounds[best] - 0.2) & (abs(rates - rates[best]) <= 2 * error)
    pooled = 1 if rates[best] == 1 else hits[peers].sum() / cases[peers].sum()
    return max(float(pooled), TUNING.least_completeness)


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
    expected, backwards = complete**pattern.facts_in_head, complete
    silent_weight = TUNING.silent_on_type
    if not pattern.concludes_types:
        expected = backwards = max(expected, _surest(support, body))
        silent_weight = TUNING.silent_on_link
    refuting = _refuting(graph, pattern, found.a, found.b)
    noise = _noise(found.a.to_numpy(), refuting, pca_body)
    named = pattern.named(graph, found)

    def one_way(cases: Numbers, answered: Numbers, refuting: Numbers, present: float) -> Numbers:
        allowance = proper * (1 - present) / present
        silent, unproved = cases - answered, answered - support - refuting
        excused_silent = np.minimum(silent, allowance)
        excused_open = np.minimum(unproved, allowance - excused_silent)
        errors = np.minimum(refuting, noise * answered + np.sqrt(noise * answered))
        against = (
            TUNING.refuting * (refuting - errors)
            + TUNING.mistyped * errors
            + (unproved - excused_open)
            + silent_weight * (silent - excused_silent)
            + TUNING.excused * (excused_silent + excused_open)
        )
        return lower_bound(proper, proper + against * np.take(TUNING.doubt_by_name, named))

    score = one_way(body, pca_body, refuting, expected)
    if pattern.two_way:
        reverse = _refuting(graph, pattern, found.b, found.a)
        score = np.minimum(score, one_way(head, pca_head, reverse, backwards))
    # An axiom that does no better than a simpler statement tells little.
    confidence = ratio(support, head if pattern.two_way else body)
    idle = np.minimum(ratio(found.baseline.to_numpy(), confidence), 1) ** 4
    loss = TUNING.idle_loss if len(pattern.kinds) > 2 else 1 - TUNING.idle_pair_relief * score
    score *= 1 - idle * loss
    found = found.assign(score=score, refuted=ratio(refuting, pca_body), noise=noise, named=named)
    return found.assign(score=pattern.adjusted(graph, found))


def _noise(first_terms: Numbers, refuting: Numbers, cases: Numbers) -> float:
    """The rate of wrong types: how often even the best class for a term is refuted."""
    tested = cases >= 10
    best = pd.Series(refuting[tested] / cases[tested]).groupby(first_terms[tested]).min()
    return float(best.clip(upper=TUNING.most_noise).mean()) if len(best) else 0.0


def _refuting(graph: Graph, pattern: Pattern, left: pd.Series, right: pd.Series) -> Numbers:
    """Cases with a type that is hardly ever seen together with the class on the right."""
    if (cases := pattern.left_members(graph, left.to_numpy(copy=True))) is None:
        return np.zeros(len(left))
    (bodies, rows), sizes = cases, graph.class_sizes
    c, d, shared = entries(graph.overlaps)
    close = shared >= TUNING.rivals_share * np.minimum(sizes[c], sizes[d])
    friends = lists(ones(tally(c[close], d[close], graph.overlaps.shape)))
    classes, counts = right.to_numpy(), np.zeros(len(rows), np.int64)
    given, order = (lists(bodies), lists(graph.types), friends), np.argsort(classes, kind="stable")
    for some in np.array_split(order, widths(bodies)[rows].sum() // _CASES_AT_ONCE + 1):
        heed()
        counts[some] = _with_rival(*given, rows[some], classes[some])
    return counts


@kernel
def _with_rival(
    bodies: Lists, types: Lists, friends: Lists, rows: Numbers, classes: Numbers
) -> Numbers:
    """The ``classes`` ascend, so an individual is judged once against each."""
    counts = np.zeros(len(rows), np.int64)
    friend_of, judged_for = np.full(len(friends.starts), -1), np.full(len(types.starts), -1)
    refutes = np.zeros(len(types.starts), np.bool_)
    for i, wanted in enumerate(classes):
        if i == 0 or wanted != classes[i - 1]:
            for friend in friends.items[friends.starts[wanted] : friends.starts[wanted + 1]]:
                friend_of[friend] = wanted
        for x in bodies.items[bodies.starts[rows[i]] : bodies.starts[rows[i] + 1]]:
            if judged_for[x] != wanted:
                member = rival = False
                for kind in types.items[types.starts[x] : types.starts[x + 1]]:
                    member |= kind == wanted
                    rival |= friend_of[kind] != wanted
                judged_for[x], refutes[x] = wanted, rival and not member
            counts[i] += refutes[x]
    return counts
