"""The call to Graphviz. A worker may make it, so this imports little."""

from threading import Lock
from typing import NamedTuple

Arcs = dict[tuple[int, int], dict[str, int]]
Positions = tuple[list[str], dict[tuple[int, int], str]]

_POINTS_PER_INCH = 72
_graphviz = Lock()  # Graphviz keeps global state, and each browser tab has its own thread.


class Request(NamedTuple):
    """``arcs`` has each link's settings, and ``rows`` the boxes that must share a rank."""

    sizes: tuple[tuple[float, float], ...]
    arcs: Arcs
    rows: list[list[int]]
    settings: dict[str, object]


def positions(request: Request) -> Positions:
    """The ``pos`` of each box and of each arc. Given text, pygraphviz would write a file."""
    from pygraphviz import AGraph

    with _graphviz:
        graph = AGraph(directed=True, strict=False)
        graph.graph_attr.update(request.settings)
        graph.node_attr.update(shape="box", fixedsize="true", label="")
        graph.edge_attr.update(arrowhead="none")
        for box, size in enumerate(request.sizes):
            width, height = (f"{points / _POINTS_PER_INCH:.3f}" for points in size)
            graph.add_node(box, width=width, height=height)
        for (a, b), settings in request.arcs.items():
            graph.add_edge(a, b, **settings)
        for row in request.rows:
            graph.add_subgraph(rank="same").add_nodes_from(row)
        graph.layout("dot")
        centres = [graph.get_node(box).attr["pos"] for box in range(len(request.sizes))]
        return centres, {arc: graph.get_edge(*arc).attr["pos"] for arc in request.arcs}
