"""A drawing that can be clicked, dragged and zoomed."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple
from uuid import uuid4

from workbench.drawing.graph import Drawing
from workbench.ui.controls.components import Component

_FRAME = """<div class="view">
<div class="canvas"></div>
<div class="tools">
<span class="hint" hidden>Part of the drawing is out of view: drag it, or press Fit.</span>
<button data-tool="in" aria-label="Zoom in" title="Zoom in (or Ctrl and the wheel)">+</button>
<button data-tool="out" aria-label="Zoom out" title="Zoom out">−</button>
<button data-tool="fit" aria-label="Show all" title="Show all">Fit</button>
<button data-tool="save" aria-label="Save as SVG" title="Save as SVG">SVG</button>
</div></div>"""
_VIEW = Component(__file__, _FRAME)
_NARROW_SCREEN = 740  # The pixels across that a page has in a window of 1024.


class GraphEvent(NamedTuple):
    """A click on a ``node``, on its ``bar``, on the ``edge`` to ``other`` or on the background;
    a ``link`` dragged from ``node`` to ``other``; or a ``move`` of ``node`` to an empty spot, after
    which ``places`` has the name, x and y of every node. A ``value`` of ``node`` comes from a
    slider beside a live graph."""

    kind: Literal["node", "bar", "edge", "link", "move", "background", "value"]
    node: str = ""
    other: str = ""
    bar: str = ""
    places: Sequence[tuple[str, float, float]] = ()
    value: float = 0.0


def graph_view(
    drawing: Drawing,
    key: str,
    *,
    on_event: Callable[[GraphEvent], None] | None = None,
    on_shown: Callable[[], None] | None = None,
    linkable: bool = False,
    movable: bool = False,
    height: int = 560,
    live: dict[str, Any] | None = None,
) -> None:
    """Show a drawing, taller than ``height`` only to keep its text readable.

    ``on_event`` runs before the page is drawn again, and ``on_shown`` once this is on screen.
    ``live`` is the question for which ``what_if/live.js`` repaints the bars.
    """

    drawing = drawing.fitted(_NARROW_SCREEN, 1.3 * height)
    across, down = drawing.stretch
    data = {
        "svg": drawing.svg,
        "nodes": [[node.id, [bar.label for bar in node.bars]] for node in drawing.nodes],
        "edges": [[edge.source, edge.target] for edge in drawing.edges],
        "height": height,
        "clickable": on_event is not None,
        "linkable": linkable,
        "places": movable and [[round(x / across), round(y / down)] for x, y in drawing.centres],
        "stretch": drawing.stretch,
        "live": live,
        "receipt": on_shown and uuid4().hex,
    }
    _VIEW.show(
        key,
        data,
        lambda sent: on_event and on_event(GraphEvent(**sent)),
        on_shown_change=on_shown or (lambda: None),
    )
