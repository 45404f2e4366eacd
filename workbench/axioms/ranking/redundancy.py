"""Which candidates say nothing that another, about as well supported, does not say too."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from workbench.axioms.counting.graph import Graph
from workbench.axioms.counting.search import SLOTS
from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.axioms.patterns.pattern import Pattern
from workbench.axioms.tuning import TUNING
from workbench.core.sparse import Matrix, Numbers, entries, ones, stacked, tally, values_at


def supersessions(graph: Graph, pattern: Pattern, ranked: pd.DataFrame, margin: float) -> Matrix:
    """Row by row of a best-first table: the second makes the first needless."""
    above, score = {"c": graph.above, "p": graph.properties_above}, ranked.score.to_numpy()
    terms = pattern.terms(ranked).reset_index(drop=True)
    restated = pattern.restated(graph, terms)
    pairs = [] if restated is None else [_matches(np.arange(len(terms)), restated, terms)]
    for slot, kind, slope in zip(SLOTS, pattern.kinds, pattern.slopes, strict=False):
        if slope != ".":
            narrow, higher, _ = entries(above[kind][terms[slot].to_numpy()])
            narrow, wide = _matches(narrow, terms.iloc[narrow].assign(**{slot: higher}), terms)
            pairs += [(wide, narrow)] * (slope != "-") + [(narrow, wide)] * (slope == "-")
            if slope == "~":
                worse = score[narrow] < score[wide] - margin
                pairs.append((narrow[worse], wide[worse]))
    weak, strong = stacked(pairs)
    close = score[strong] >= score[weak] - margin
    links = ones(tally(weak[close], strong[close], (len(terms), len(terms))))
    # Of two that imply each other, the earlier stays.
    weak, strong, _ = entries(links)
    kept = (values_at(links, strong, weak) == 0) | (strong < weak)
    return tally(weak[kept], strong[kept], links.shape)


def _matches(
    origins: Numbers, variants: pd.DataFrame, terms: pd.DataFrame
) -> tuple[Numbers, Numbers]:
    """The origins whose variant is itself a candidate, and the rows of those."""
    joined = variants.assign(origin=origins).merge(terms.reset_index(), on=list(terms))
    return joined["origin"].to_numpy(), joined["index"].to_numpy()


def without_shortcuts(ranked: pd.DataFrame, above: Matrix) -> pd.DataFrame:
    """Drop each X ⊑ Z for which X ⊑ Y and Y ⊑ Z are proposed about as surely."""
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
    return ranked[detour < ranked.score.to_numpy() - TUNING.margin]


def across_patterns(tables: Mapping[str, pd.DataFrame], above: Matrix) -> dict[str, pd.DataFrame]:
    """Drop the proposals that follow from one of another pattern."""
    kept = dict(tables)
    for stronger in map(PATTERNS.__getitem__, tables):
        for weaker, given, needed in (rule for rule in stronger.implies if rule[0].name in kept):
            strong, weak = kept[stronger.name], kept[weaker.name]
            first, head = (strong[slot].to_numpy() for slot in given)
            which = np.arange(len(strong))
            if weaker.kinds[-1] == "c":  # What holds of a class holds of those above it.
                which, head, _ = entries(above[head])
            best = pd.Series(strong.score.to_numpy()[which]).groupby([first[which], head]).max()
            rival = best.reindex(pd.MultiIndex.from_frame(weak[list(needed)]), fill_value=-1)
            kept[weaker.name] = weak[rival.to_numpy() < weak.score.to_numpy() - stronger.margin]
    return kept
