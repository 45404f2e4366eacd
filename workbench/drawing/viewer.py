"""A drawing in a browser, where ``viewer.js`` lets it be clicked, dragged and zoomed."""

from pathlib import Path
from typing import Any

from workbench.drawing.graph import Drawing

SCRIPT, STYLE = (
    Path(__file__).with_suffix(ending).read_text(encoding="utf-8") for ending in (".js", ".css")
)


def picture_of(drawing: Drawing) -> dict[str, Any]:
    """The drawing, and the names behind the numbers of its nodes, bars and edges."""
    return {
        "svg": drawing.svg,
        "nodes": [[node.id, [bar.label for bar in node.bars]] for node in drawing.nodes],
        "edges": [[edge.source, edge.target] for edge in drawing.edges],
    }
