"""Where nodes stand, when their author has placed all, some or none of them."""

from collections.abc import Mapping
from graphlib import TopologicalSorter
from itertools import count

from workbench.bayes.model.node import Node
from workbench.drawing.layout import Point

_MARGIN, _COLUMN, _ROW = 40, 150, 100


def completed(nodes: Mapping[str, Node]) -> dict[str, Point]:
    """Each node's position. Those without one go below the rest, in a row for each generation."""
    given = {name: node.position for name, node in nodes.items() if node.position}
    left = min((x for x, _ in given.values()), default=_MARGIN)
    top = max((y + _ROW for _, y in given.values()), default=_MARGIN)
    loose = nodes.keys() - given.keys()
    above = {name: loose.intersection(nodes[name].parents) for name in loose}
    depth: dict[str, int] = {}
    for name in TopologicalSorter(above).static_order():
        depth[name] = max((depth[parent] + 1 for parent in above[name]), default=0)
    columns = {generation: count() for generation in depth.values()}
    for name in sorted(loose):
        given[name] = left + _COLUMN * next(columns[depth[name]]), top + _ROW * depth[name]
    return {name: given[name] for name in nodes}


def for_file(nodes: Mapping[str, Node]) -> dict[str, tuple[int, int]]:
    """Positions as editors want them: whole numbers, shifted if any would be negative."""
    places = completed(nodes)
    right, down = (
        _MARGIN - low if low < 0 else 0 for low in map(min, zip(*places.values(), strict=True))
    )
    return {name: (round(x + right), round(y + down)) for name, (x, y) in places.items()}
