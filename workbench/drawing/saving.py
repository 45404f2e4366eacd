"""Any figure as a PNG, SVG or PDF file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from workbench.core.arguments import Count, checked
from workbench.core.errors import WorkbenchError
from workbench.core.files import suffix, write_bytes
from workbench.drawing.chrome import chart_bytes
from workbench.drawing.graph import Drawing, require_picture_ending

_WIDTH = 700


@checked
def save_figure(
    figure: Any, path: str | Path, *, width: Count | None = None, height: Count | None = None
) -> None:
    """Write a figure to a file, on a white ground.

    ``figure``: a Plotly chart, a drawing of a graph, or a result that has ``.figure()``.
    ``path``: where to write it. Its ending chooses the format: ``.png``, ``.svg`` or ``.pdf``.
    ``width``, ``height``: a chart's size in pixels; a PNG has three times as many, for print.

    A chart, and any PDF, is rendered by this machine's Chrome or Chromium, without going online.

    >>> import workbench as wb
    >>> wb.save_figure(wb.draw_network(wb.load_example("cancer").network), "cancer.png")
    """
    write_bytes(path, figure_bytes(figure, suffix(path), width, height))


def figure_bytes(
    figure: Any, ending: str, width: int | None = None, height: int | None = None
) -> bytes:
    require_picture_ending(ending)
    if callable(getattr(figure, "figure", None)):
        figure = figure.figure()
    if isinstance(figure, Drawing):
        return figure.content(ending)
    from plotly.graph_objects import Figure

    if not isinstance(figure, Figure):
        raise WorkbenchError(
            "The figure must be a Plotly chart, a drawing or a result with .figure(), not "
            f"{type(figure).__name__}."
        )
    chart = Figure(figure).update_layout(paper_bgcolor="white", font_color="#222222")
    return chart_bytes(chart, ending, width or _WIDTH, height or chart.layout.height or 450)
