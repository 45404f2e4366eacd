"""The charts of a completeness report."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Bar, Figure, Heatmap

from workbench.completeness.contexts.relations import TITLES
from workbench.drawing.theme import BLUE, FAINT, GREY, ORANGE, figure, plain, tint

_MOST_BARS = 15
_LONGEST_NAME = 28
_MEANINGS = {"": "empty", "↙": "down arrow", "↗": "up arrow", "↕": "double arrow", "×": "known"}


def plot_overview(table: pd.DataFrame) -> Figure:
    """The likely missing facts of each relation, from an overview's table."""
    shown = table.nlargest(_MOST_BARS, "likely_missing")
    pairs = zip(shown["likely_missing"], shown["facts"], strict=True)
    bars = Bar(
        x=shown["likely_missing"],
        orientation="h",
        text=[f"{missing:,} beside {facts:,} known" for missing, facts in pairs],
        textposition="outside",
        cliponaxis=False,
        hoverinfo="skip",
        marker_color=ORANGE,
    )
    chart = figure(bars, x="Facts likely missing", height=100 + 30 * len(shown))
    widest = max([1, *shown["likely_missing"]])
    chart.update_xaxes(range=[0, 1.4 * widest], dtick=1 if widest < 6 else None)
    names = [TITLES.get(name, name) for name in shown["relation"]]
    return chart.update_yaxes(autorange="reversed", showgrid=False, **_ticks(names))


def plot_cross_table(signs: pd.DataFrame, suggestions: pd.DataFrame | None = None) -> Figure:
    """A report's ``cross_table()``. Cells among the ``suggestions`` get a question mark."""
    cells = signs.to_numpy(object)
    shades, notes = (cells == "×").astype(int), np.vectorize(_MEANINGS.get, otypes=[object])(cells)
    if suggestions is not None:
        rows = signs.index.get_indexer(suggestions["object"])
        columns = signs.columns.get_indexer(suggestions["attribute"])
        places = rows[(rows >= 0) & (columns >= 0)], columns[(rows >= 0) & (columns >= 0)]
        shades[places], cells = 2, cells.copy()
        cells[places] += "?"
        notes[places] += ", suggested"
    names = [np.array([plain(name) for name in side], object) for side in signs.axes]
    grid = Heatmap(
        z=shades,
        text=cells,
        texttemplate="%{text}",
        textfont={"size": 17, "color": GREY},
        hovertext=names[0][:, None] + " · " + names[1] + "<br>" + notes,
        hoverinfo="text",
        colorscale=[[0, tint(GREY, 0.08)], [0.5, tint(BLUE, 0.25)], [1, tint(ORANGE, 0.45)]],
        zmin=0,
        zmax=2,
        xgap=2,
        ygap=2,
        showscale=False,
    )
    chart = figure(grid, height=170 + 24 * len(signs))
    bare = {"showgrid": False, "zeroline": False, "linecolor": FAINT}
    chart.update_xaxes(side="top", tickangle=-45, **bare, **_ticks(signs.columns))
    return chart.update_yaxes(autorange="reversed", **bare, **_ticks(signs.index))


def _ticks(names: pd.Index | list[str]) -> dict[str, list]:
    """Names at whole positions, so that names which look alike or like numbers stay apart."""
    texts = [str(name) for name in names]
    cut = [
        text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME - 1]}…" for text in texts
    ]
    return {"tickvals": list(range(len(texts))), "ticktext": [plain(text) for text in cut]}
