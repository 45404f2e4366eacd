"""The one renderer for networks, lattices and hierarchies."""

import math
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError
from pathlib import Path

from workbench.core.errors import WorkbenchError
from workbench.core.files import suffix, write_bytes
from workbench.core.words import counted
from workbench.drawing.layout import Layout, Point, arrange, facing
from workbench.drawing.placed import make_room, straight
from workbench.drawing.shapes import GraphEdge, GraphNode, node_svg, size, text

ENDINGS = (".png", ".svg", ".pdf")

_STYLE = Path(__file__).with_name("graph.css").read_text(encoding="utf-8")
_MARGIN = 12
_READABLE, _WORTH_A_CHANGE, _MOST_REFITTED = 0.8, 1.1, 60


@dataclass(frozen=True, repr=False)
class Drawing:
    """A finished picture. ``data-node``, ``data-bar`` and ``data-edge`` hold positions in order."""

    svg: str
    width: float
    height: float
    nodes: tuple[GraphNode, ...]
    edges: tuple[GraphEdge, ...]
    centres: tuple[Point, ...] = ()
    stretch: Point = (1.0, 1.0)
    """By how much the nodes' positions were spread, across and down, to give the centres."""

    def scale(self, width: float, height: float) -> float:
        """The share of its full size at which this fits a frame."""
        return min(width / self.width, height / self.height, 1)

    def titles_only(self) -> "Drawing":
        bare = (replace(n, lines=(), bars=(), note=None, position=None) for n in self.nodes)
        return draw_graph(bare, self.edges)

    def fitted(self, width: float, height: float) -> "Drawing":
        """This drawing, or a network laid out anew if its text is then larger in such a frame."""

        def scale(drawing: Drawing) -> float:
            return drawing.scale(width, height)

        fixed = all(node.position or node.shape == "dot" for node in self.nodes)
        if fixed or scale(self) >= _READABLE or len(self.nodes) > _MOST_REFITTED:
            return self
        root = math.isqrt(len(self.nodes))
        ways = [("TB", max(root + more, 2)) for more in (1, 0, -1)]
        ways += [("LR", most) for most in (len(self.nodes), 2 * root, root + 1)]
        try:
            best = max((_drawn(self.nodes, self.edges, *way) for way in ways), key=scale)
        except CycleError:
            return self
        return best if scale(best) > _WORTH_A_CHANGE * scale(self) else self

    def save(self, path: str | Path) -> None:
        """Write the picture to a ``path`` that ends in ``.svg``, ``.png`` or ``.pdf``."""
        write_bytes(path, self.content(suffix(path)))

    def content(self, ending: str) -> bytes:
        """The picture as a file with this ``ending``."""
        require_picture_ending(ending)
        if ending == ".svg":
            return self.svg.encode()
        from workbench.drawing import converting

        return converting.png(self.svg) if ending == ".png" else converting.pdf(self.svg)

    def __repr__(self) -> str:
        return f"<Drawing: {counted(len(self.nodes), 'node')}, {counted(len(self.edges), 'edge')}>"

    def _repr_html_(self) -> str:
        # An untrusted notebook drops inline SVG but shows an image.
        address = "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()
        return f'<img src="{address}" alt="A graph" style="max-width: 100%">'


def require_picture_ending(ending: str) -> None:
    if ending not in ENDINGS:
        raise WorkbenchError(
            f"A figure cannot be saved as {ending!r}. End the name in '.svg', '.png' or '.pdf'."
        )


def draw_graph(
    nodes: Iterable[GraphNode],
    edges: Iterable[GraphEdge] = (),
    *,
    direction: str = "TB",
    roomy: bool = False,
) -> Drawing:
    """Lay a graph out and draw it. The same boxes and edges are laid out only once.

    ``roomy`` spreads given positions that were chosen for smaller boxes than these.
    """
    return _drawn(tuple(nodes), tuple(edges), direction, roomy=roomy)


def _drawn(
    nodes: tuple[GraphNode, ...],
    edges: tuple[GraphEdge, ...],
    direction: str,
    abreast: int | None = None,
    *,
    roomy: bool = False,
) -> Drawing:
    place = {node.id: number for number, node in enumerate(nodes)}
    sizes = tuple(map(size, nodes))
    links = tuple((place[edge.source], place[edge.target]) for edge in edges)
    given = [node.position for node in nodes if node.position]
    stretch = 1.0, 1.0
    if roomy:
        given, stretch = make_room(given, sizes)
    layout = (
        (straight if roomy else facing)(given, sizes, links)
        if len(given) == len(nodes)
        else arrange(sizes, links, direction, abreast)
    )
    parts = []
    for number, (edge, (a, b), curve) in enumerate(zip(edges, links, layout.curves, strict=True)):
        if nodes[a].shape == nodes[b].shape == "dot":
            curve = (layout.centres[a],) * 2 + (layout.centres[b],) * 2
        parts.append(_edge_svg(edge, number, curve))
    parts += map(node_svg, nodes, range(len(nodes)), layout.centres)
    left, top, width, height = _bounds(layout, sizes)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="graph" width="{width}" height="{height}" '
        f'viewBox="{left} {top} {width} {height}"><style>{_STYLE}</style>'
        f'<rect class="backdrop" x="{left}" y="{top}" width="{width}" height="{height}"/>'
        f"{''.join(parts)}</svg>"
    )
    return Drawing(svg, width, height, nodes, edges, layout.centres, stretch)


def _bounds(layout: Layout, sizes: Sequence[Point]) -> tuple[int, int, int, int]:
    corners = [point for curve in layout.curves for point in curve]
    for (x, y), (w, h) in zip(layout.centres, sizes, strict=True):
        corners += [(x - w / 2, y - h / 2), (x + w / 2, y + h / 2)]
    xs, ys = zip(*corners or [(0, 0)], strict=True)
    left, top = round(min(xs)) - _MARGIN, round(min(ys)) - _MARGIN
    return left, top, round(max(xs)) + _MARGIN - left, round(max(ys)) + _MARGIN - top


def _edge_svg(edge: GraphEdge, number: int, curve: Sequence[Point]) -> str:
    head = ""
    if edge.arrow:
        x, y = tip = curve[-1]
        behind = next((point for point in reversed(curve) if math.dist(point, tip) > 6), curve[0])
        angle, length = math.atan2(y - behind[1], x - behind[0]), 8 + edge.width * 1.2
        head = (
            f'<path class="head" d="M0 0l{-length:.1f} {length * 0.42:.1f}v{-length * 0.84:.1f}z" '
            f'transform="translate({x:.1f} {y:.1f}) rotate({math.degrees(angle):.0f})"/>'
        )
        # Stop short, or a thick line would blunt the arrow's tip.
        curve = [*curve[:-1], (x - 6 * math.cos(angle), y - 6 * math.sin(angle))]
    start, *rest = (f"{x:.1f} {y:.1f}" for x, y in curve)
    route = f"M{start}C{' '.join(rest)}"
    (x1, y1), (x2, y2) = curve[(len(curve) - 1) // 2], curve[len(curve) // 2]
    middle = f'x="{(x1 + x2) / 2:.1f}" y="{(y1 + y2) / 2:.1f}"'
    return (
        f'<g class="edge {edge.tone}" data-edge="{number}"><title>{text(edge.tooltip)}</title>'
        f'<path class="reach" d="{route}"/>'
        f'<path class="curve" d="{route}" stroke-width="{edge.width:.1f}"/>{head}'
        f"{f'<text {middle}>{text(edge.label)}</text>' if edge.label else ''}</g>"
    )
