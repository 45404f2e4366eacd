"""The picture of a table of proposals."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from workbench.axioms.patterns.catalogue import PATTERNS
from workbench.axioms.proposals import STRONG
from workbench.core.arguments import checked
from workbench.drawing.theme import BLUE, GREY, SKY, figure, require_columns

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_BANDS = [
    (f"Score {STRONG} or more", STRONG, 2, BLUE, ""),
    (f"0.5 to {STRONG}", 0.5, STRONG, SKY, "/"),
    ("Under 0.5", 0, 0.5, GREY, "."),
]


@checked
def plot_proposals(table: pd.DataFrame) -> Figure:
    """How many proposals each pattern has, and how strong they are.

    ``table`` is the ``.table`` of what ``wb.learn_axioms`` gives. Returns a Plotly figure.

    >>> from workbench.axioms.plots import plot_proposals
    >>> table = pd.DataFrame({"pattern": ["P1", "P1"], "score": [0.95, 0.3]})
    >>> [int(bar.x[0]) for bar in plot_proposals(table).data]
    [1, 0, 1]
    """
    from plotly.graph_objects import Bar

    require_columns(table, "pattern", "score")
    names = [name for name in PATTERNS if (table.pattern == name).any()]
    bars = [
        Bar(
            name=band,
            y=[f"{name} {PATTERNS[name].title}" for name in names],
            x=table.pattern[table.score.between(low, high, "left")]
            .value_counts()
            .reindex(names, fill_value=0),
            orientation="h",
            marker={"color": colour, "pattern": {"shape": shape, "fillmode": "overlay"}},
        )
        for band, low, high, colour, shape in _BANDS
    ]
    return figure(
        *bars,
        x="Proposals",
        height=110 + 26 * len(names),
        barmode="stack",
        yaxis_autorange="reversed",
        legend_traceorder="normal",
    )
