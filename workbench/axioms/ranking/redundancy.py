"""Which candidates say nothing that another, about as well supported, does not say too."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from workbench.axioms.counting.search import SLOTS
from workbench.axioms.knowledge import Knowledge
from workbench.axioms.patterns.catalogue import Pattern
from workbench.core.sparse import Matrix, Numbers, entries, ones, tally, values_at

MARGIN = 0.05
"""How much score a statement may give up for saying more."""

# The stronger pattern, the weaker one, and the columns of each that must agree.
_ACROSS = [
    ("P2", "P1", "ab", "ab"),
    ("P2", "P1", "ba", "ab"),
    ("P4", "P3", "ab", "ab"),
    ("P4", "P3", "ba", "ab"),
    ("P5", "P8", "ab", "ac"),
    ("P9", "P1", "ab", "ab"),
    ("P9", "P1", "ac", "ab"),
    ("P10", "P1", "ab", "ab"),
]


def supersessions(
    knowledge: Knowledge, pattern: Pattern, ranked: pd.DataFrame, margin: float
) -> Matrix:
    """Row by row of a best-first table: the second makes the first needless."""
    graph, count, score = knowledge.graph, len(knowledge.graph.properties), ranked.score.to_numpy()
    above = {"c": graph.above, "p": knowledge.roles[:count, :count]}
    terms = ranked[SLOTS[: len(pattern.kinds)]].reset_index(drop=True)
    pairs = [_mirrors(knowledge, terms)] if pattern.name == "P7" else []
    for slot, kind, slope in zip(SLOTS, pattern.kinds, pattern.slopes, strict=False):
        if slope != ".":
            narrow, higher, _ = entries(above[kind][terms[slot].to_numpy()])
            narrow, wide = _matches(narrow, terms.iloc[narrow].assign(**{slot: higher}), terms)
            pairs += [(wide, narrow)] * (slope != "-") + [(narrow, wide)] * (slope == "-")
            if slope == "~":
                worse = score[narrow] < score[wide] - margin
                pairs.append((narrow[worse], wide[worse]))
    weak, strong = np.concatenate([np.zeros((2, 0), int), *pairs], axis=1)
    close = score[strong] >= score[weak] - margin
    links = ones(tally(weak[close], strong[close], (len(terms), len(terms))))
    # Of two that imply each other, the earlier stays.
    weak, strong, _ = entries(links)
    kept = (values_at(links, strong, weak) == 0) | (strong < weak)
    return tally(weak[kept], strong[kept], links.shape)


def _matches(origins: Numbers, variants: pd.DataFrame, terms: pd.DataFrame) -> tuple[Numbers, ...]:
    """The origins whose variant is itself a candidate, and the rows of those."""
    joined = variants.assign(origin=origins).merge(terms.reset_index(), on=list(terms))
    return joined["origin"].to_numpy(), joined["index"].to_numpy()


def _mirrors(knowledge: Knowledge, terms: pd.DataFrame) -> tuple[Numbers, ...]:
    """A chain and the same chain read backwards through named inverses."""
    count = len(knowledge.graph.properties)
    reverse = knowledge.roles[:count, count:]
    p, q, _ = entries(reverse.multiply(reverse.T))
    inverse = np.full(count, -1)
    inverse[p] = q
    backwards = pd.DataFrame({"a": inverse[terms.b], "b": inverse[terms.a], "c": inverse[terms.c]})
    return _matches(np.arange(len(terms)), backwards, terms)


def without_shortcuts(ranked: pd.DataFrame, above: Matrix) -> pd.DataFrame:
    """Drop each X ⊑ Z of P1 or P3 for which X ⊑ Y and Y ⊑ Z are proposed about as surely."""
    links = ranked[["a", "b", "score"]].reset_index(drop=True)
    ways = links.merge(links, left_on="b", right_on="a", suffixes=("", "2"))
    # Two terms that are proposed under each other would each excuse the other's links.
    proposed = tally(links.a.to_numpy(), links.b.to_numpy(), above.shape)
    ways = ways[
        (values_at(proposed, ways.b, ways.a) == 0) & (values_at(proposed, ways.b2, ways.b) == 0)
    ]
    step, top, _ = entries(above[ways.b2.to_numpy()])
    ways = ways.iloc[step].assign(b=top, detour=np.minimum(ways.score, ways.score2).iloc[step])
    best = ways.groupby(["a", "b"], as_index=False).detour.max()
    detour = links.merge(best, how="left").detour.fillna(-1).to_numpy()
    return ranked[detour < ranked.score.to_numpy() - MARGIN]


def across_patterns(tables: Mapping[str, pd.DataFrame], above: Matrix) -> dict[str, pd.DataFrame]:
    """Drop proposals that follow from one of another pattern. Each rule ends in a head term."""
    kept = dict(tables)
    for stronger, weaker, given, needed in _ACROSS:
        if stronger in kept and weaker in kept:
            strong, weak = kept[stronger], kept[weaker]
            first, head = (strong[slot].to_numpy() for slot in given)
            which = np.arange(len(strong))
            if weaker != "P3":
                which, head, _ = entries(above[head])
            best = pd.Series(strong.score.to_numpy()[which]).groupby([first[which], head]).max()
            rival = best.reindex(pd.MultiIndex.from_frame(weak[list(needed)]), fill_value=-1)
            # A definition is a far bolder claim than its genus, so it has to be the better one.
            margin = 0 if stronger in ("P9", "P10") else MARGIN
            kept[weaker] = weak[rival.to_numpy() < weak.score.to_numpy() - margin]
    return kept
