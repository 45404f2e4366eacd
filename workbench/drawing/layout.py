"""Where boxes and the curves between them go, as Graphviz's ``dot`` decides if it can."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from graphlib import TopologicalSorter

from workbench import limits
from workbench.drawing import dot

Point = tuple[float, float]
Links = tuple[tuple[int, int], ...]

_MANY_LINKS, _LEAVES_IN_A_ROW = 250, 7
_FEW_PIECES, _MOST_PIECES = 600, 12_000
_GAP = 18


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
    arcs, rows = _narrowed(len(sizes), links, abreast) if abreast else (_staggered(links), [])
    settings: dict[str, object] = {"rankdir": direction}
    settings |= {"nodesep": 0.12, "ranksep": 0.36} if abreast else {"nodesep": 0.25, "ranksep": 0.5}
    if len(links) > _MANY_LINKS:
        settings |= {"nslimit": 2, "nslimit1": 2, "mclimit": 0.2}
    ranks = _ranks(len(sizes), links)
    spans = (max(abs(ranks[b] - ranks[a]), arc.get("minlen", 1)) for (a, b), arc in arcs.items())
    pieces = len(sizes) + sum(spans)
    if not (found := _asked(dot.Request(sizes, arcs, rows, settings), pieces)):
        return facing(_in_rows(sizes, links, ranks, direction), sizes, links)
    centres = tuple(map(_point, found[0]))
    curves = (
        tuple(map(_point, found[1][a, b].split()))
        if found[1][a, b]
        else bend(centres[a], centres[b])
        for a, b in links
    )
    return Layout(centres, tuple(curves))


def _asked(request: dot.Request, pieces: int) -> dot.Positions | None:
    """Graphviz's time soars with the ``pieces``: the boxes, and the ranks that links cross."""
    if pieces <= _FEW_PIECES:
        return dot.positions(request)
    if pieces <= _MOST_PIECES:
        from workbench.core.workers.calling import borrowed  # Most commands start without it.

        with suppress(OSError, MemoryError), borrowed("layout") as worker:
            return worker.call(dot.positions, request, seconds=limits.LAYOUT_SECONDS)
    return None


def _ranks(count: int, links: Links) -> list[int]:
    """Each box is below its sources. In a cycle, the link that closes it runs upwards."""
    targets, waiting = defaultdict(list), Counter(b for _, b in links)
    for a, b in links:
        targets[a].append(b)
    ranks, done = [0] * count, set()
    for first in sorted(range(count), key=lambda box: waiting[box] > 0):
        ready = [] if first in done else [first]
        for box in ready:
            done.add(box)
            for below in (other for other in targets[box] if other not in done):
                ranks[below] = max(ranks[below], ranks[box] + 1)
                waiting[below] -= 1
                ready += [below] * (not waiting[below])
    return ranks


def _in_rows(
    sizes: Sequence[Point], links: Links, ranks: list[int], direction: str
) -> tuple[Point, ...]:
    """A plain layout: each rank in the order of its boxes' sources, and wrapped if it is long."""
    upright, sign = direction in ("TB", "BT"), 1 if direction in ("TB", "LR") else -1
    spans = [size if upright else size[::-1] for size in sizes]
    sources, by_rank = defaultdict(list), defaultdict(list)
    for a, b in links:
        sources[b].append(a)
    for box, rank in enumerate(ranks):
        by_rank[rank].append(box)
    centres, top, most = [(0.0, 0.0)] * len(sizes), 0.0, 2 * math.isqrt(len(sizes))
    for _, boxes in sorted(by_rank.items()):
        boxes.sort(key=lambda box: sum(centres[a][0] / len(sources[box]) for a in sources[box]))
        for row in (boxes[first : first + most] for first in range(0, len(boxes), most)):
            left = -sum(spans[box][0] + _GAP for box in row) / 2
            height = max(spans[box][1] for box in row)
            for box in row:
                centres[box] = left + spans[box][0] / 2, sign * (top + height / 2)
                left += spans[box][0] + _GAP
            top += height + 2 * _GAP
    return tuple((x, y) if upright else (y, x) for x, y in centres)


def _staggered(links: Links) -> dot.Arcs:
    """The links, with a wide fan of leaves spread over several ranks."""
    sources = {a for a, _ in links}
    leaves = list(dict.fromkeys(b for _, b in sorted(links) if b not in sources))
    ranks = math.ceil(math.sqrt(len(leaves) / 1.6)) if len(leaves) > _LEAVES_IN_A_ROW else 1
    drop = {leaf: place % ranks for place, leaf in enumerate(leaves)}
    return {(a, b): {"minlen": 1 + drop.get(b, 0)} for a, b in links}


def _narrowed(count: int, links: Links, abreast: int) -> tuple[dot.Arcs, list[list[int]]]:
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
    spine = [(ranks[rank][0], ranks[rank + 1][0]) for rank in range(len(ranks) - 1)]
    unseen = {arc: {"weight": 0} for arc in spine if arc not in links}
    return {arc: {} for arc in links} | unseen, list(ranks.values())


def facing(
    centres: Sequence[Point], sizes: Sequence[Point], links: Sequence[tuple[int, int]]
) -> Layout:
    """Join the facing sides of boxes that stand side by side, else their bottoms and tops."""
    curves = []
    for a, b in links:
        (x1, y1), (x2, y2), (w1, h1), (w2, h2) = centres[a], centres[b], sizes[a], sizes[b]
        if abs(x2 - x1) > (w1 + w2) / 2:
            way = math.copysign(0.5, x2 - x1)
            curves.append(bend((x1 + way * w1, y1), (x2 - way * w2, y2)))
        else:
            way = math.copysign(0.5, y2 - y1)
            curves.append(tuple((x, y) for y, x in bend((y1 + way * h1, x1), (y2 - way * h2, x2))))
    return Layout(tuple(centres), tuple(curves))


def bend(start: Point, end: Point) -> tuple[Point, ...]:
    """A curve that leaves and arrives level."""
    middle = (start[0] + end[0]) / 2
    return start, (middle, start[1]), (middle, end[1]), end


def _point(text: str) -> Point:
    x, y = text.split(",")
    return float(x), -float(y)
