"""One broader class for each class without an equal, such that all the links go together."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core.sparse import (
    Floats,
    Ints,
    Mask,
    best_of_each,
    from_cells,
    from_values,
    row_products,
    widths,
)
from workbench.matching.evidence.candidates import Candidates
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import CLASS, Sides
from workbench.matching.narrower.places import Places
from workbench.matching.solvers.coherence import Coherence
from workbench.matching.solvers.model import logistic
from workbench.matching.tuning import PLACING, Placing

Weights = Mapping[str, tuple[float, float]]

_REASONS = {
    "stated": (0.5, "A broad or narrow synonym, or a mapping, says that “{wide}” is the broader."),
    "named": (0.01, "“{narrow}” is a name of “{wide}” with further modifiers."),
    "entailed": (0.3, "“{narrow}” lies under a class whose match is “{wide}” or a kind of it."),
    "kinds_within": (0.3, "The matches of the kinds of “{narrow}” lie under “{wide}”."),
    "siblings_under": (0.3, "The matches of the siblings of “{narrow}” lie under “{wide}”."),
    "lookalikes_under": (0.3, "Classes with names like “{narrow}” lie under “{wide}”."),
    "heads_under": (0.3, "Classes with the head word of “{narrow}” lie under “{wide}”."),
    "parts_under": (0.15, "Classes related to the same things as “{narrow}” lie under “{wide}”."),
    "lookalike": (0.4, "Their names are alike."),
    "elsewhere": (0.5, "Against: what lies above “{narrow}” is matched in another branch."),
}


class Placer:
    """A table of links has ``i`` in the source, ``j`` in the target, and a ``relation``."""

    def __init__(self, candidates: Candidates) -> None:
        readings = candidates.names.source, candidates.names.target
        self._sides, self._wanted = candidates.sides, candidates.wanted
        implied = candidates.implied()
        self._places = {
            "<": Places(*readings, candidates.narrower[0], implied[0]),
            ">": Places(*readings[::-1], candidates.narrower[1], implied[1]),
        }

    def evidence(self, held: pd.DataFrame) -> pd.DataFrame:
        """Every place for a class to which no link that is ``held`` gives an equal or a place.

        ``narrow`` is a number for the class that is placed.
        """
        equal = held[(held.relation == "=") & (self._sides[0].groups[held.i] == CLASS)]
        shape = len(self._sides[0]), len(self._sides[1])
        links = from_values(equal.i, equal.j, shape, equal.probability)
        found = []
        for one, (sign, end) in enumerate([("<", "i"), (">", "j")]):
            own = links.T.tocsr() if one else links
            waiting = (self._sides[one].groups == CLASS) & (widths(own) == 0)
            waiting[held[end][held.relation == sign]] = False
            table = self._places[sign].evidence(np.flatnonzero(waiting), own)
            finer = self._places["<>"[1 - one]].extending
            table = table[~self._places[sign].too_narrow(table, finer)]
            table = table.assign(relation=sign, narrow=2 * table.i + one)
            found.append(table.rename(columns={"i": "j", "j": "i"}) if one else table)
        table = pd.concat(found, ignore_index=True)
        return table[self._wanted[table.i]]

    def propose(self, held: pd.DataFrame, denied: pd.DataFrame, threshold: float) -> pd.DataFrame:
        """New links with their ``probability`` and ``reasons``, the likeliest first."""
        table = self.evidence(held)
        known = _keys(denied).append(_keys(held.assign(relation="<")))
        known = known.append(_keys(held.assign(relation=">")))
        table = best_places(table[~_keys(table).isin(known)], threshold)
        table = table[_fitting(self._sides, held, table)]
        table = table[~_repeated(self._sides, table)]
        return table.assign(reasons=["\n".join(self._reasons(row)) for row in table.itertuples()])

    def _reasons(self, row: Any) -> Iterator[str]:
        ends = self._sides[0].labels[row.i], self._sides[1].labels[row.j]
        narrow, wide = ends if row.relation == "<" else ends[::-1]
        yield f"“{narrow}” has no equal on the other side."
        for measure, (least, sentence) in _REASONS.items():
            if getattr(row, measure) >= least:
                yield sentence.format(narrow=narrow, wide=wide)


def best_places(table: pd.DataFrame, threshold: float, weights: Weights = PLACING) -> pd.DataFrame:
    """For each class, of the places that are probable enough, that most likely to be the nearest.

    A class that holds most of a large ontology says nothing, unless the evidence names it.
    """
    measures = table.assign(base=1)[list(weights)].to_numpy(float)
    odds = measures @ np.array([*weights.values()]) + Placing.stated * table[["stated"]].to_numpy()
    nearest, true = logistic(odds).T
    true *= np.max([table.foothold, table.stated, Placing.named * (table.named > 0.5)], axis=0)
    filling = table.fills_gap & (table.named > Placing.most_of_name)
    true = np.maximum(true, Placing.filling * (filling * table.foothold).to_numpy())
    true *= (1 + np.maximum(table.anchor, table.stated).to_numpy()) / 2  # It may hold all the same.
    vague = (table.share > Placing.vague_share) & (table["size"] > np.log(Placing.vague_size))
    vague &= ~(table.stated | table.inherited | table.is_named)
    rows = np.flatnonzero((true >= threshold) & ~vague)
    gap = Placing.gap * table.fills_gap + Placing.last_gap * (filling & table.leaf)
    worth: Floats = nearest + Placing.caution * true + gap.to_numpy()
    rows = rows[best_of_each(table.narrow.to_numpy()[rows], worth[rows])]
    rows = rows[np.argsort(-true[rows], kind="stable")]
    return table.iloc[rows].assign(probability=true[rows].clip(max=Placing.surest))


def coherence_of(sides: Sides, links: pd.DataFrame) -> Coherence:
    source, target = (structure(side.onto) for side in sides)
    return Coherence(source, target, links.i.to_numpy(), links.j.to_numpy(), links.relation)


def _keys(links: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(links[["i", "j", "relation"]])


def _repeated(sides: Sides, links: pd.DataFrame) -> Mask:
    """The links that a class above has too, and for which nothing of their own speaks."""
    repeated = np.zeros(len(links), bool)
    for one, (sign, own, other) in enumerate([("<", "i", "j"), (">", "j", "i")]):
        rows = (links.relation == sign).to_numpy()
        narrow, wide = links[own].to_numpy()[rows], links[other].to_numpy()[rows]
        held = from_cells(wide, narrow, (len(sides[1 - one]), len(sides[one])))
        repeated[rows] = row_products(structure(sides[one].onto).higher, narrow, held, wide) > 0
    votes = links.filter(like="_parent").sum(axis=1) + links.named + links.stated
    return repeated & (votes < Placing.own_evidence).to_numpy()


def _fitting(sides: Sides, held: pd.DataFrame, new: pd.DataFrame) -> Mask:
    """The new links that close no circle and empty no class. In a clash, the last gives way."""
    links = pd.concat([table[["i", "j", "relation"]] for table in (held, new)])
    old = np.arange(len(links)) < len(held)
    chosen, coherence = old | ~_circular(sides, links), coherence_of(sides, links)
    granted = coherence.emptied(old)
    while clashing := [
        s.max() for s in coherence.conflicts(chosen, granted) if s.max() >= len(held)
    ]:
        chosen[clashing] = False
    return chosen[~old]


def _circular(sides: Sides, links: pd.DataFrame) -> Mask:
    """The links whose ends would each lie under the other."""
    from scipy.sparse.csgraph import connected_components

    graph = sparse.block_diag([structure(side.onto).links["parent"] for side in sides], "csr")
    left: Ints = links.i.to_numpy()
    right: Ints = links.j.to_numpy() + len(sides[0])
    up, down = (links.relation != ">").to_numpy(), (links.relation != "<").to_numpy()
    graph += from_cells(np.r_[left[up], right[down]], np.r_[right[up], left[down]], graph.shape)
    circle = connected_components(graph, connection="strong")[1]
    return circle[left] == circle[right]
