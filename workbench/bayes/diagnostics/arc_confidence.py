"""How often the search finds each arc again in resampled cases (Friedman and others, 1999)."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.bayes.columns import match_columns
from workbench.bayes.columns.encoding import Fixes
from workbench.bayes.columns.observations import state_weights
from workbench.bayes.columns.sources import Table, Weights, in_memory, repeated, sample_rows
from workbench.bayes.learning.fit import Fit, as_learned
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network, draw_network
from workbench.bayes.model.origin import Arc, Recipe
from workbench.bayes.structure.discovery.directions import reversible
from workbench.bayes.structure.search import choose_arcs
from workbench.core.arguments import Count, Whole, checked
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.drawing.graph import Drawing, draw_graph
from workbench.drawing.shapes import GraphEdge

GIVEN, CLEAR, UNCLEAR = "given", "clear", "cannot tell"

_STEADY = 0.5
"""The share of the resamples from which a link counts as steady."""
_ONE_WAY = 0.8
"""The share of a link's votes that must go one way for its direction to be clear."""
_HEADER = ["parent", "child", "in_network", "confidence", "this_way", "direction"]


@dataclass(frozen=True, eq=False, repr=False)
class ArcConfidence(Result):
    """A row for each arc, and for each steady link that the network lacks.

    ``confidence`` is the share of the resamples that link the two nodes; NaN if one has no column.
    ``this_way`` is the share of those that point as the arc does, where a graph that fits as well
    either way round counts half.
    """

    network: Network
    arcs: pd.DataFrame
    resamples: int

    @property
    def table(self) -> pd.DataFrame:
        return self.arcs

    @property
    def summary(self) -> str:
        own = self.arcs[self.arcs["in_network"]]
        steady, unclear = (own["confidence"] >= _STEADY).sum(), (own["direction"] == UNCLEAR).sum()
        words = (
            f"Of {counted(len(own), 'arc')}, {steady} came back in at least half of "
            f"{counted(self.resamples, 'resample')} of the cases. The data cannot tell the "
            f"direction of {unclear}."
        )
        if absent := len(self.arcs) - len(own):
            words += f" As often came {counted(absent, 'link')} that the network lacks."
        return words

    def figure(self) -> Drawing:
        """Each arc with its confidence. It is dashed below half, and has no head if undirected."""
        plain = draw_network(self.network)
        rows = {(row[0], row[1]): row[3:] for row in self.arcs.to_numpy()}

        def marked(edge: GraphEdge) -> GraphEdge:
            confidence, _, direction = rows[edge.source, edge.target]
            if np.isnan(confidence):
                return edge
            return replace(
                edge,
                tone="plain" if confidence >= _STEADY else "muted",
                width=0.8 + 2.6 * confidence,
                arrow=direction != UNCLEAR,
                label=f"{confidence:.0%}",
                tooltip=f"{edge.tooltip}: found in {confidence:.0%}; direction: {direction}",
            )

        placed = any(node.position for node in plain.nodes)
        return draw_graph(plain.nodes, map(marked, plain.edges), roomy=placed)


@checked
def arc_confidence(
    network: Fit | Network,
    table: Table,
    *,
    weights: Weights = None,
    resamples: Count = 50,
    seed: Whole = 0,
    fixes: Fixes | None = None,
    progress: Progress = silent,
) -> ArcConfidence:
    """How firmly the cases support each arc, and whether they can tell its direction.

    The search is run again on resamples of the cases, under the rules with which the network was
    suggested. A network that was drawn by hand is held against the free search.

    Args:
        ``network``: Learned or not; or the result of ``learn``, whose weights and fixes then hold.
        ``table``: The cases, as a DataFrame or the path of a file.
        ``weights``: How many cases each row stands for, as in ``wb.learn``.
        ``resamples``: How often to draw the cases afresh. Each takes as long as a suggestion.
        ``seed``: For the draws.
        ``fixes``: Corrections to the columns and values, as in ``wb.match_columns``.
        ``progress``: Called with the share that is done and the step at hand.

    Returns a result whose ``.table`` has each arc's ``confidence`` and ``direction``: ``"given"``,
    ``"clear"`` or ``"cannot tell"``. ``.figure()`` draws them.

    >>> import pandas as pd
    >>> import workbench as wb
    >>> days = pd.DataFrame({"rain": list("yyyynnnn") * 20, "wet": list("yyynnnnn") * 20})
    >>> found = wb.arc_confidence(wb.suggest_network(days), days, resamples=5)
    >>> found.table[["confidence", "direction"]].to_numpy().tolist()
    [[1.0, 'cannot tell']]
    """
    network, settings = as_learned(network, weights=weights, fixes=fixes)
    frame, fixes = repeated(in_memory(table, settings.get("weights"))), settings.get("fixes")
    match_columns(network, frame, fixes).check()
    columns = state_weights(network, sample_rows(frame, 5 * len(network)), fixes)
    if len(columns) < 2 or not len(frame):
        raise WorkbenchError(
            "Judging arcs needs cases with a column for at least two of the nodes."
        )
    rules = origin.recipe(network)
    rules = rules if rules and rules.nodes else Recipe()
    barred = rules.backwards.union(rules.forbidden)

    def is_given(arc: Arc) -> bool:
        return arc in rules.required or arc[::-1] in barred

    generator, rows = np.random.default_rng(seed), max(map(len, columns.values()))
    votes: Counter[Arc] = Counter()
    for done in range(resamples):

        def pause(share: float, _: str, done: int = done) -> None:
            progress((done + share) / resamples, f"Resample {done + 1} of {resamples}")

        pause(0, "")
        drawn = generator.integers(rows, size=rows)
        arcs = choose_arcs({name: own[drawn] for name, own in columns.items()}, rules, pause)
        loose = reversible(arcs, set(filter(is_given, arcs)))
        votes.update(end for arc in arcs for end in (arc, arc[::-1] if arc in loose else arc))
    loose = reversible(network.arcs, set(filter(is_given, network.arcs)))
    links = {frozenset(arc): arc for arc in network.arcs}
    for arc, _ in votes.most_common():
        if votes[arc] + votes[arc[::-1]] >= 2 * _STEADY * resamples:
            links.setdefault(frozenset(arc), arc)
    found = []
    for arc in links.values():
        both = votes[arc] + votes[arc[::-1]]
        confidence = both / resamples / 2 if set(arc) <= columns.keys() else np.nan
        this_way = votes[arc] / both if both else np.nan
        clear = arc not in loose and this_way >= _ONE_WAY and confidence >= _STEADY
        direction = GIVEN if is_given(arc) else CLEAR if clear else UNCLEAR
        found.append((*arc, arc in network.arcs, confidence, this_way, direction))
    arcs_found = pd.DataFrame(found, columns=_HEADER).astype({"in_network": bool})
    ranked = arcs_found.sort_values("confidence", ascending=False, kind="stable", ignore_index=True)
    return ArcConfidence(network, ranked, resamples)
