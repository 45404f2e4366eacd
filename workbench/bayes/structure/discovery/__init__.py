"""The search for the graph that best explains a table, with no column singled out."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from graphlib import TopologicalSorter

import numpy as np

from workbench.bayes.inference.engine.evidence_batch import MISSING, Codes
from workbench.bayes.inference.engine.flat_network import Graph, Ints, starts
from workbench.bayes.inference.engine.planning import grow_tree
from workbench.bayes.model.network import Floats
from workbench.bayes.model.origin import Arc
from workbench.bayes.structure.dependence import state_codes
from workbench.bayes.structure.discovery import gaps
from workbench.bayes.structure.discovery.families import Families, Knowledge, members
from workbench.bayes.structure.discovery.orders import OrderSearch
from workbench.bayes.structure.discovery.scores import Scorer
from workbench.bayes.structure.discovery.tuning import TUNING
from workbench.core.progress import Progress, heed, silent

_CASES_FOR_TWINS = 50
_BEST_SAVING = 100
"""Further tries are not expected to shrink a junction tree by more than this factor."""


def discover(
    columns: Mapping[str, Floats],
    required: Collection[Arc] = (),
    forbidden: Collection[Arc] = (),
    likely: Collection[Arc] = (),
    progress: Progress = silent,
) -> list[Arc]:
    """The arcs among columns of weights. The ``required`` ones must not form a cycle."""
    names, generator = list(columns), np.random.default_rng(0)
    codes = np.array([state_codes(column) for column in columns.values()], np.int32)
    sizes = np.array([column.shape[1] for column in columns.values()], np.int64)
    knowledge = Knowledge(*(_as_sets(names, arcs) for arcs in (required, forbidden, likely)))
    _tie_twins(codes, knowledge)
    parents = {child: list(members(own)) for child, own in enumerate(knowledge.required)}
    order, graph = list(TopologicalSorter(parents).static_order()), knowledge.required
    rounds = TUNING.fillings if (codes == MISSING).any() else 1
    filled = gaps.first_filling(codes, generator)
    for done in range(rounds):
        if done:
            gaps.refill(filled, codes, sizes, _modest(graph, sizes), generator)
        families = Families(Scorer(filled, sizes), knowledge)

        def pause(share: float = done / rounds) -> None:
            progress(share, "Searching for arcs")

        search = OrderSearch(families, generator, pause)
        _, order, graph = search.run(order, graph, thorough=done == rounds - 1)
        if rounds > 1:
            graph = _shown(graph, codes, sizes, knowledge)
    graph = _tractable(_as_expected(graph, knowledge), families, sizes)
    return [(names[up], names[child]) for child, own in enumerate(graph) for up in members(own)]


def _as_sets(names: list[str], arcs: Iterable[Arc]) -> list[int]:
    places, sets = {name: place for place, name in enumerate(names)}, [0] * len(names)
    for parent, child in arcs:
        if parent in places and child in places and parent != child:
            sets[places[child]] |= 1 << places[parent]
    return sets


def _tie_twins(codes: Codes, knowledge: Knowledge) -> None:
    """A column that repeats an earlier one, in whatever words, hangs from it and from nothing else.

    No score could choose between the two, so they would share the arcs out at random.
    """
    firsts: dict[bytes, int] = {}
    spoken_of = 0
    for child, parents in enumerate(np.bitwise_or.reduce(np.array(knowledge, object))):
        spoken_of |= parents and parents | 1 << child
    for twin, column in enumerate(codes):
        states = column + 1
        counts = np.bincount(states)
        if spoken_of >> twin & 1 or counts[1:].sum() - counts[1:].max(initial=0) < _CASES_FOR_TWINS:
            continue
        first_seen = np.zeros(len(counts), np.int32)
        first_seen[states[::-1]] = np.arange(len(states), 0, -1)
        first_seen[0] = 0
        first = firsts.setdefault(first_seen[states].tobytes(), twin)
        if first != twin:
            knowledge.forbidden[:] = [barred | 1 << twin for barred in knowledge.forbidden]
            knowledge.required[twin], knowledge.forbidden[twin] = 1 << first, ~(1 << first)


def _modest(graph: list[int], sizes: Ints) -> list[int]:
    """Without the tables that required parents have made too large to count."""
    cells = (sizes[[child, *members(own)]].prod(dtype=float) for child, own in enumerate(graph))
    return [own * bool(n <= TUNING.most_table_cells) for own, n in zip(graph, cells, strict=True)]


def _shown(graph: list[int], codes: Codes, sizes: Ints, knowledge: Knowledge) -> list[int]:
    """Without the arcs that rest on drawn cells alone."""
    kept = list(graph)
    for child, parents in enumerate(graph):
        for parent in members(parents & ~knowledge.required[child]):
            if not gaps.is_shown(codes, sizes, child, parent, [*members(parents ^ 1 << parent)]):
                kept[child] ^= 1 << parent
    return kept


def _as_expected(graph: list[int], knowledge: Knowledge) -> list[int]:
    """Turn the arcs that run against a likely one, where that changes no independence."""
    graph, (required, forbidden, likely) = list(graph), knowledge
    while turnable := [
        (cause, effect)
        for effect, causes in enumerate(likely)
        for cause in members(causes & ~forbidden[effect])
        if graph[cause] == graph[effect] | 1 << effect
        and not (required[cause] | likely[cause]) >> effect & 1
    ]:
        cause, effect = turnable[0]
        graph[cause], graph[effect] = graph[effect], graph[effect] | 1 << cause
    return graph


def _tractable(graph: list[int], families: Families, sizes: Ints) -> list[int]:
    """Without its weakest arcs, as far as exact answers need that."""
    if _tree_cells(graph, sizes) <= TUNING.most_tree_cells:
        return graph
    arcs = sorted(
        (families.score(child, own) - families.score(child, own ^ 1 << parent), child, parent)
        for child, own in enumerate(graph)
        for parent in members(own & ~families.knowledge.required[child])
    )
    graph, step = list(graph), len(arcs) // 100 + 1
    for dropped, (_, child, parent) in enumerate(arcs, 1):
        graph[child] ^= 1 << parent
        if not dropped % step and _tree_cells(graph, sizes) <= TUNING.most_tree_cells:
            break
    return graph


def _tree_cells(graph: list[int], sizes: Ints) -> float:
    families = [[*members(own), child] for child, own in enumerate(graph)]
    tables = starts([min(int(sizes[family].prod(dtype=float)), 2**40) for family in families])
    flat = Graph(sizes, starts([*map(len, families)]), np.concatenate(families), tables)
    every = np.ones(len(graph), bool)
    given = flat, np.full(len(graph), MISSING, np.int64), every, every
    heed()
    hopeless = (cells := grow_tree(*given, 0.0).cells) > _BEST_SAVING * TUNING.most_tree_cells
    return cells if hopeless else grow_tree(*given, 1.0).cells
