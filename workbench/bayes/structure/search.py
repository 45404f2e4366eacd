"""Arcs chosen from data with missing cells.

Trees are Chow-Liu trees, and under a target those of tree-augmented naive Bayes. Columns are
matrices of weights, as in :mod:`workbench.bayes.structure.dependence`.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain

import numpy as np

from workbench.bayes.model.network import Floats
from workbench.bayes.model.origin import Arc, Recipe
from workbench.bayes.model.paths import directed_path
from workbench.bayes.structure.dependence import (
    FamilyScore,
    common_states,
    pair_information,
)
from workbench.bayes.structure.discovery import discover
from workbench.bayes.structure.interactions import with_interactions
from workbench.bayes.structure.pruning import ROOT, Forest, prune
from workbench.bayes.structure.relevance import is_diffuse, relevance
from workbench.bayes.structure.tuning import TUNING
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.progress import Progress, silent

STRUCTURES = {
    "auto": "Choose for me",
    "naive": "Naive: the target points to every other node",
    "tree": "Tree: each node also depends on one other",
    "graph": "The graph that best explains all the columns",
    "search": "pgmpy's hill climbing",
}


def choose_arcs(
    columns: Mapping[str, Floats], recipe: Recipe, progress: Progress = silent
) -> list[Arc]:
    """The required arcs, and those that the data support without closing a cycle."""
    target, structure = recipe.target, recipe.structure
    if structure not in STRUCTURES:
        raise UnknownName("structure", structure, STRUCTURES)
    if structure == "naive" and target is None:
        raise WorkbenchError("A naive network needs a target. Name one, or use another structure.")
    chosen = _Arcs(recipe.required, (recipe.backwards - {*recipe.required}).union(recipe.forbidden))
    others = {name: column for name, column in columns.items() if name != target}
    if not others:
        return chosen.arcs
    if structure == "search":
        return _search(columns, chosen)
    explaining = target not in columns or recipe.tiers or recipe.likely
    if structure == "graph" or (structure == "auto" and explaining):
        chosen.extend(discover(columns, chosen.arcs, chosen.forbidden, recipe.likely, progress))
    elif target is None or target not in columns:
        chosen.extend(_hang(others, [], chosen))
    elif structure == "naive":
        chosen.extend((target, name) for name in others)
    else:
        _classify(others, target, columns[target], chosen, recipe)
    return chosen.arcs


def check_rules(recipe: Recipe) -> None:
    """Refuse tiers and likely arcs that contradict each other, or that would go unheeded."""
    if twice := [name for name, count in Counter(chain(*recipe.tiers)).items() if count > 1]:
        raise WorkbenchError(f"{listing(twice)} cannot be in more than one tier.")
    for parent, child in sorted(recipe.backwards.intersection(recipe.required)):
        raise WorkbenchError(f"The required arc {parent} → {child} runs against the tiers.")
    if recipe.likely and recipe.structure not in ("auto", "graph"):
        raise WorkbenchError('Likely arcs are weighed only by the structures "auto" and "graph".')


class _Arcs:
    """The arcs so far, which keep the user's rules."""

    def __init__(self, required: Collection[Arc], forbidden: Collection[Arc]) -> None:
        self.arcs: list[Arc] = []
        self.forbidden = set(forbidden)
        for parent, child in dict.fromkeys(required):
            if (parent, child) in self.forbidden:
                raise WorkbenchError(f"The arc {parent} → {child} is both required and forbidden.")
            if way_back := directed_path(self.arcs, child, parent):
                cycle = " → ".join((parent, *way_back))
                raise WorkbenchError(f"The required arcs form a cycle: {cycle}. Remove one.")
            self.arcs.append((parent, child))

    def allows(self, arc: Arc) -> bool:
        return not (
            arc in self.forbidden or arc in self.arcs or directed_path(self.arcs, *arc[::-1])
        )

    def extend(self, arcs: Iterable[Arc]) -> None:
        for arc in arcs:
            if self.allows(arc):
                self.arcs.append(arc)

    def close_off(self, gains: Floats, names: Sequence[str]) -> Floats:
        """Gains, parents by children, without forbidden links or competitors of the arcs so far."""
        places = {name: place for place, name in enumerate(names)}
        np.fill_diagonal(gains, -np.inf)
        for parent, child in self.forbidden:
            if parent in places and child in places:
                gains[places[parent], places[child]] = -np.inf
        for parent, child in self.arcs:
            if parent in places and child in places:
                gains[:, places[child]] = gains[places[child], places[parent]] = -np.inf
                gains[places[parent], places[child]] = np.inf
        return gains


def _classify(
    columns: Mapping[str, Floats], target: str, truth: Floats, chosen: _Arcs, recipe: Recipe
) -> None:
    """Point the target at the columns, and give each the other parents that help."""
    known, selective = truth.any(axis=1), recipe.structure == "auto"
    present, classes = np.unique(truth[known].argmax(axis=1), return_inverse=True)
    labelled = {name: column[known] for name, column in columns.items()}
    by_class = np.eye(len(present))[classes].T
    counted = int(common_states(by_class.T).sum())
    told = relevance(labelled, by_class, recipe.cuts)
    names = ranked = sorted(columns, key=lambda name: -told[name].worth)
    if selective:
        ranked = [name for name in ranked if chosen.allows((target, name))]
        names = [name for name in ranked if told[name].telling]
    forest: Forest = {}
    if names:
        kept = [labelled[name] for name in names]
        gains = -counted * _freedoms(kept) - TUNING.link_margin
        for members in by_class > 0:
            gains += pair_information([column[members] for column in kept])
        forest = _grow(chosen.close_off(gains, names), 0)
        if selective:
            forest = prune(forest, gains, kept, classes)
    parents: dict[int, tuple[int, ...]] = {
        child: () if up == ROOT else (up,) for child, up in forest.items()
    }
    if selective and ranked:
        names = list(dict.fromkeys([*names, *ranked]))
        places = {name: place for place, name in enumerate(names)}
        closed = [*chosen.forbidden, *((child, parent) for parent, child in chosen.arcs)]
        barred = {(places[a], places[b]) for a, b in closed if a in places and b in places}
        offered, prices = [labelled[name] for name in names], [told[name].search for name in names]
        parents = with_interactions(parents, offered, prices, classes, barred)
    linked = [names[child] for child in parents]
    if selective and is_diffuse([told[name] for name in ranked]):
        linked += [name for name in ranked if not (told[name].telling or name in linked)]
    chosen.extend((target, name) for name in columns if name in linked)
    chosen.extend((names[up], names[child]) for child, ups in parents.items() for up in ups)
    if len(linked) < len(columns):
        # These add nothing to a full record, but stand in for a column that is missing.
        chosen.extend(_hang(columns, linked, chosen))


def _hang(columns: Mapping[str, Floats], placed: Sequence[str], chosen: _Arcs) -> list[Arc]:
    """Give each column not yet placed the parent that tells most about it, if BIC allows one."""
    sources = {parent for parent, _ in chosen.arcs} - {child for _, child in chosen.arcs}
    waiting = (name for name in columns if name not in placed)
    names = [*placed, *sorted(waiting, key=lambda name: name not in sources)]
    ordered = [columns[name] for name in names]
    gains = pair_information(ordered) - _freedoms(ordered) * math.log(len(ordered[0])) / 2
    margin = max(TUNING.link_margin, math.log(len(names)))
    forest = _grow(chosen.close_off(gains - margin, names), len(placed))
    return [(names[up], names[child]) for child, up in forest.items() if up != ROOT]


def _freedoms(columns: Sequence[Floats]) -> Floats:
    free = np.array([column.shape[1] - 1.0 for column in columns])
    return np.outer(free, free)


def _grow(gains: Floats, placed: int) -> Forest:
    """Prim's forest of positive gains, over the columns after the first ``placed``."""
    waiting = np.arange(len(gains)) >= placed
    best, parents = np.zeros(len(gains)), np.full(len(gains), ROOT)
    forest = {}
    for step in range(len(gains)):
        newest = step
        if step >= placed:
            newest = int(np.where(waiting, best, -1).argmax())
            forest[newest], waiting[newest] = int(parents[newest]), False
        better = gains[newest] > best
        best[better], parents[better] = gains[newest, better], newest
    return forest


def _search(columns: Mapping[str, Floats], chosen: _Arcs) -> list[Arc]:
    """pgmpy's hill climbing from the best tree, with our score since its own ignore gaps."""
    import pandas as pd
    from pgmpy.base import DAG
    from pgmpy.causal_discovery import ExpertKnowledge, HillClimbSearch
    from pgmpy.structure_score import BaseStructureScore

    # Numbers for names: pgmpy breaks ties in the order of sets, which for text changes by run.
    names = list(columns)
    gain = cache(FamilyScore(columns.values()).gain)
    blank = pd.DataFrame(0, range(2), range(len(names)))

    def numbered(arcs: Iterable[Arc]) -> list[tuple[int, int]]:
        return [(names.index(a), names.index(b)) for a, b in arcs if a in columns and b in columns]

    class Score(BaseStructureScore):
        def local_score(self, variable: int, parents: tuple[int, ...]) -> float:
            return gain(variable, tuple(sorted(parents)))

    rules = ExpertKnowledge(
        required_edges=numbered(chosen.arcs), forbidden_edges=numbered(chosen.forbidden)
    )
    tree, start = _Arcs(chosen.arcs, chosen.forbidden), DAG()
    tree.extend(_hang(columns, [], tree))
    start.add_nodes_from(blank.columns)
    start.add_edges_from(numbered(tree.arcs))
    search = HillClimbSearch(
        Score(blank),
        start,
        max_indegree=TUNING.most_parents,
        expert_knowledge=rules,
        return_type="dag",
        show_progress=False,
    )
    found = search.fit(blank).causal_graph_.edges()
    chosen.extend((names[parent], names[child]) for parent, child in sorted(found))
    return chosen.arcs
