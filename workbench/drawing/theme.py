"""The colours and the chart style of every picture. They read on light and dark backgrounds."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from workbench.core.errors import WorkbenchError, listing

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

BLUE, ORANGE, SKY = "#2f7fc1", "#e08214", "#56b4e9"
COLOURS = (BLUE, ORANGE, "#1f9e7a", "#cc6f9f", "#8a74cc", "#b8a000", SKY, "#d1493f")
GREY = "#8b95a1"
FAINT = "rgba(139, 149, 161, 0.25)"
SEQUENTIAL = ("#eef5fb", "#9cc6e6", BLUE, "#14416b")
FONT = '"Source Sans", "Segoe UI", "Helvetica Neue", Arial, sans-serif'


def colour(position: int) -> str:
    """The colour of the n-th state or series."""
    return COLOURS[position % len(COLOURS)]


def tint(hex_colour: str, opacity: float) -> str:
    """A see-through version of a colour, for filled areas."""
    red, green, blue = bytes.fromhex(hex_colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"


def plain(text: object) -> str:
    """A user's text, safe in any Plotly name, tick or title. Plotly would obey its tags."""
    return escape(str(text), quote=False).replace("%{", "%\u2060{")


def figure(*traces: Any, x: str = "", y: str = "", height: int = 320, **layout: Any) -> Figure:
    """A chart in the house style. ``x`` and ``y`` title the axes, and may be users' text."""
    from plotly.graph_objects import Figure

    axis = {"gridcolor": FAINT, "zerolinecolor": FAINT, "automargin": True}
    style = {
        "template": {},
        "height": height,
        "colorway": COLOURS,
        "font": {"family": FONT, "size": 13},
        "margin": {"l": 10, "r": 10, "t": 30, "b": 10},
        "paper_bgcolor": "rgba(0, 0, 0, 0)",
        "plot_bgcolor": "rgba(0, 0, 0, 0)",
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": {**axis, "title": {"text": plain(x)}},
        "yaxis": {**axis, "title": {"text": plain(y)}},
    }
    chart = Figure(list(traces), style)
    return chart.update_layout(**layout) if layout else chart


def require_columns(table: pd.DataFrame, *names: str) -> None:
    """Refuse a table that is not the one that a picture draws."""
    if absent := [name for name in names if name not in table]:
        raise WorkbenchError(
            f"This picture needs a table with {listing(absent)}. Its help names the one to pass."
        )
