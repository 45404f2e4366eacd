"""A drawing that can be clicked, dragged and zoomed."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from workbench.drawing import viewer
from workbench.drawing.graph import Drawing
from workbench.ui.controls.components import Component

_VIEW = Component(__file__, "<section></section>", library=viewer.SCRIPT, style=viewer.STYLE)
_NARROW_SCREEN = 740  # The pixels across that a page has in a window of 1024.


class GraphEvent(NamedTuple):
    """A click on a ``node``, on its ``bar``, on the ``edge`` to ``other`` or on the background;
    a ``link`` dragged from ``node`` to ``other``; or a ``move`` of ``node`` to an empty spot, after
    which ``places`` has the name, x and y of every node."""

    kind: Literal["node", "bar", "edge", "link", "move", "background"]
    node: str = ""
    other: str = ""
    bar: str = ""
    places: Sequence[tuple[str, float, float]] = ()


def graph_view(
    drawing: Drawing,
    key: str,
    *,
    on_event: Callable[[GraphEvent], None] | None = None,
    linkable: bool = False,
    movable: bool = False,
    height: int = 560,
) -> None:
    """Show a drawing, taller than ``height`` only to keep its text readable.

    ``on_event`` runs before the page is drawn again.
    """

    drawing = drawing.fitted(_NARROW_SCREEN, 1.3 * height)
    across, down = drawing.stretch
    data = viewer.picture_of(drawing) | {
        "height": height,
        "clickable": on_event is not None,
        "linkable": linkable,
        "places": movable and [[round(x / across), round(y / down)] for x, y in drawing.centres],
        "stretch": drawing.stretch,
    }
    _VIEW.show(key, data, lambda sent: on_event and on_event(GraphEvent(**sent)))
