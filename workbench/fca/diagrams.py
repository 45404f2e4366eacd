"""Line diagrams with reduced labels: of a whole lattice, and of a suggestion's surroundings.

An attribute is written above the highest concept that has it, an object below the lowest.
"""

from collections.abc import Collection, Hashable, Iterable, Sequence

import numpy as np

from workbench.core.arguments import Whole, checked
from workbench.core.errors import TooLarge, listing
from workbench.core.sparse import widths
from workbench.drawing.graph import Drawing, draw_graph
from workbench.drawing.shapes import GraphEdge, GraphNode
from workbench.fca.context import Context, part_of, worth_naming
from workbench.fca.lattices import Lattice

DRAWN_CONCEPTS = 300
_LINES = 3
_NEAR_OBJECTS, _NEAR_ATTRIBUTES = 5, 7


@checked
def lattice_diagram(lattice: Lattice, selected: Whole | None = None) -> Drawing:
    """Draw a lattice. Each attribute stands at its highest concept, each object at its lowest.

    - ``lattice``: the result of ``wb.lattice`` or ``wb.iceberg``, with up to 300 concepts. Where a
      minimum support cuts an object's own concept off, the object is not written.
    - ``selected``: the number of a concept to mark.

    Returns a drawing, which shows itself in a notebook. A node's id is its concept's number, as
    text.

    >>> import workbench as wb
    >>> pets = wb.Context({"name": ["Rex", "Tom", "Nemo"], "barks": [1, 0, 0], "furry": [1, 1, 0]})
    >>> _ = wb.lattice_diagram(wb.lattice(pets)).save("pets.svg")
    """
    if len(lattice) > DRAWN_CONCEPTS:
        raise TooLarge(
            f"{len(lattice):,} concepts are too many to draw. Raise min_support, or draw "
            f"iceberg(context, {DRAWN_CONCEPTS})."
        )
    context, supports = lattice.context, lattice.supports
    intents = lattice.intents(np.arange(len(lattice), dtype=np.int32))
    crosses, nodes = context.crosses, []
    for concept, intent in enumerate(intents):
        inside = crosses @ intent.astype(np.int32) == intent.sum()
        own_objects = context.objects[inside & (widths(crosses) == intent.sum())]
        intent = worth_naming(context, intent)
        own_attributes = context.attributes[intent & (crosses.sum(axis=0) == supports[concept])]
        whole = context.objects[inside], context.attributes[intent]
        nodes.append(_node(concept, own_objects, own_attributes, *whole, concept == selected))
    return _draw(nodes, lattice.covers.tolist())


@checked
def lattices_around(
    context: Context, name: Hashable, attribute: Hashable
) -> tuple[Drawing, Drawing]:
    """Draw what one more cross would change, among the few objects and attributes nearest to it.

    - ``context``: a ``wb.Context``.
    - ``name``, ``attribute``: the object and the attribute of the cell.

    Returns two drawings: without the cross, and with it.

    >>> import workbench as wb
    >>> pets = wb.Context({"name": ["Rex", "Tom", "Nemo"], "barks": [1, 0, 0], "furry": [1, 1, 0]})
    >>> before, after = wb.lattices_around(pets, "Tom", "barks")
    """
    row, column = context.row(name), context.column(attribute)
    rows, columns = _surroundings(context, row, column)
    after = context.with_crosses([(name, attribute)])
    place = int(np.flatnonzero(rows == row)[0]), int(np.flatnonzero(columns == column)[0])
    before, later = (_small_diagram(part_of(c, rows, columns), *place) for c in (context, after))
    return before, later


def _surroundings(context: Context, row: int, column: int) -> tuple[np.ndarray, np.ndarray]:
    """The objects most like one, with and without an attribute; and what they hold most."""
    crosses = context.crosses
    own, holders = crosses[[row]].toarray()[0], crosses[:, [column]].toarray()[:, 0]
    shared = crosses @ own.astype(np.int32)
    order = np.argsort(-shared / (widths(crosses) + own.sum() - shared + 1), kind="stable")
    order = order[order != row]
    rows = [row, *order[holders[order]][:2], *order[~holders[order]]][:_NEAR_OBJECTS]
    held = crosses[rows].sum(axis=0)
    interest = held * (held < len(rows)) + len(rows) * own + 1 / (crosses.sum(axis=0) + 1)
    ranked = np.argsort(-interest, kind="stable")
    columns = [column, *ranked[(held[ranked] > 0) & (ranked != column)]][:_NEAR_ATTRIBUTES]
    return np.sort(rows), np.sort(columns)


def _small_diagram(context: Context, row: int, column: int) -> Drawing:
    """Draw by way of the ``concepts`` library, marking the concepts of one row and one column."""
    library = context.to_concepts()
    objects = dict(zip(library.objects, context.objects, strict=True))
    attributes = dict(zip(library.properties, context.attributes, strict=True))
    marked = library.objects[row], library.properties[column]

    def own(keys: Iterable[str], names: dict[str, Hashable]) -> list[Hashable]:
        return [names[key] for key in sorted(keys, key=lambda key: key not in marked)]

    nodes = [
        _node(
            concept.index,
            own(concept.objects, objects),
            own(concept.properties, attributes),
            own(concept.extent, objects),
            own(concept.intent, attributes),
            marked[0] in concept.objects or marked[1] in concept.properties,
        )
        for concept in library.lattice
    ]
    return _draw(
        nodes, [(c.index, low.index) for c in library.lattice for low in c.lower_neighbors]
    )


def _node(
    number: int,
    objects: Collection[Hashable],
    attributes: Collection[Hashable],
    extent: Collection[Hashable],
    intent: Collection[Hashable],
    marked: bool,
) -> GraphNode:
    tooltip = f"Objects: {listing(extent) or 'none'}\nAttributes: {listing(intent) or 'none'}"
    return GraphNode(
        str(number),
        shape="dot",
        above=_lines(attributes),
        lines=_lines(objects),
        tooltip=tooltip,
        tone="selected" if marked else "plain",
    )


def _lines(names: Collection[Hashable]) -> tuple[str, ...]:
    texts = [str(name) for name, _ in zip(names, range(_LINES), strict=False)]
    if len(names) > _LINES:
        texts[-1] = f"and {len(names) - _LINES + 1:,} more"
    return tuple(texts)


def _draw(nodes: list[GraphNode], covers: Iterable[Sequence[int]]) -> Drawing:
    return draw_graph(nodes, [GraphEdge(str(a), str(b), arrow=False) for a, b in covers])
