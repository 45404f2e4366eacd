"""Where boxes and the curves between them go, as Graphviz's ``dot`` decides."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from graphlib import TopologicalSorter
from threading import Lock

Point = tuple[float, float]
Links = tuple[tuple[int, int], ...]

_POINTS_PER_INCH = 72
_MANY_LINKS, _LEAVES_IN_A_ROW = 250, 7
_graphviz = Lock()  # Graphviz keeps global state, and each browser tab has its own thread.


@dataclass(frozen=True)
class Layout:
    """The centre of each box, and each link as the control points of joined cubic curves."""

    centres: tuple[Point, ...]
    curves: tuple[tuple[Point, ...], ...]


@lru_cache(maxsize=64)
def arrange(
    sizes: tuple[Point, ...], links: Links, direction: str, abreast: int | None = None
) -> Layout:
    """Lay boxes out in ranks, closely and with at most ``abreast`` in each if that is given.

    ``direction`` is ``TB``, ``BT``, ``LR`` or ``RL``.
    """
    from pygraphviz import AGraph

    effort = "nslimit=2 nslimit1=2 mclimit=0.2" if len(links) > _MANY_LINKS else ""
    boxes = [
        f"{i} [width={w / _POINTS_PER_INCH:.3f} height={h / _POINTS_PER_INCH:.3f}]"
        for i, (w, h) in enumerate(sizes)
    ]
    gaps = "nodesep=0.12 ranksep=0.36" if abreast else "nodesep=0.25 ranksep=0.5"
    arcs = _narrowed(len(sizes), links, abreast) if abreast else _staggered(links)
    source = f"""digraph {{
        graph [rankdir={direction} {gaps} {effort}]
        node [shape=box fixedsize=true label=""] edge [arrowhead=none]
        {" ".join(boxes)} {" ".join(arcs)}
    }}"""
    with _graphviz:
        graph = AGraph(string=source)
        graph.layout("dot")
        centres = tuple(_point(graph.get_node(i).attr["pos"]) for i in range(len(sizes)))
        routes = [graph.get_edge(a, b).attr["pos"] for a, b in links]
    curves = tuple(
        tuple(map(_point, route.split())) if route else bend(centres[a], centres[b])
        for route, (a, b) in zip(routes, links, strict=True)
    )
    return Layout(centres, curves)


def _staggered(links: Links) -> list[str]:
    """The links in Graphviz's language, with a wide fan of leaves spread over several ranks."""
    sources = {a for a, _ in links}
    leaves = list(dict.fromkeys(b for _, b in sorted(links) if b not in sources))
    ranks = math.ceil(math.sqrt(len(leaves) / 1.6)) if len(leaves) > _LEAVES_IN_A_ROW else 1
    drop = {leaf: place % ranks for place, leaf in enumerate(leaves)}
    return [f"{a} -> {b} [minlen={1 + drop.get(b, 0)}]" for a, b in dict.fromkeys(links)]


def _narrowed(count: int, links: Links, abreast: int) -> list[str]:
    """The same, with each box in the first rank below its sources that has room for it.

    Links that are never drawn join the first boxes of the ranks, to keep those in order.
    """
    sources: dict[int, list[int]] = {box: [] for box in range(count)}
    for a, b in links:
        sources[b].append(a)
    ranks: defaultdict[int, list[int]] = defaultdict(list)
    rank_of: dict[int, int] = {}
    for box in TopologicalSorter(sources).static_order():
        rank = max((rank_of[source] + 1 for source in sources[box]), default=0)
        while len(ranks[rank]) >= abreast:
            rank += 1
        ranks[rank].append(box)
        rank_of[box] = rank
    same = [f"{{rank=same {' '.join(map(str, boxes))}}}" for boxes in ranks.values()]
    spine = [(ranks[rank][0], ranks[rank + 1][0]) for rank in range(len(ranks) - 1)]
    unseen = [f"{a} -> {b} [weight=0]" for a, b in spine if (a, b) not in links]
    return [*(f"{a} -> {b}" for a, b in dict.fromkeys(links)), *same, *unseen]


def bend(start: Point, end: Point) -> tuple[Point, ...]:
    """A curve that leaves and arrives level."""
    middle = (start[0] + end[0]) / 2
    return start, (middle, start[1]), (middle, end[1]), end


def _point(text: str) -> Point:
    x, y = text.split(",")
    return float(x), -float(y)
