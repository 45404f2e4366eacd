"""Pictures of a decision: what the actions cost, and what the tests are worth."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import pandas as pd

from workbench.drawing.theme import BLUE, GREY, ORANGE, figure, plain

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_BARS = 15


def plot_costs(
    table: pd.DataFrame, ends: Mapping[str, Sequence[float]], outcome: str, now: float, unit: str
) -> Figure:
    """A line for each action, through its cost at a probability of 0 and of 1."""
    lines = [
        {"type": "scatter", "mode": "lines", "x": [0, 1], "y": costs, "name": plain(action)}
        for action, costs in ends.items()
    ]
    cost = f"Expected cost ({unit})" if unit else "Expected cost"
    chart = figure(*lines, x=f"Probability that {outcome}", y=cost, xaxis_tickformat=".0%")
    for at in table.loc[table["state"] != "", "at"]:
        chart.add_vline(at, line={"color": GREY, "dash": "dot", "width": 1})
    return chart.add_vline(now, line_color=GREY, annotation_text="this case")


def plot_tests(table: pd.DataFrame) -> Figure:
    """Each observation's value beside its cost."""
    shown = table.head(_MOST_BARS)
    places = list(range(len(shown)))
    parts = ("value", "Value to the decision", BLUE), ("cost", "Cost", ORANGE)
    bars = [
        {"type": "bar", "orientation": "h", "x": shown[key], "y": places, "name": name}
        | {"marker": {"color": colour}}
        for key, name, colour in parts
    ]
    chart = figure(*bars, x="In the unit of the costs", height=110 + 36 * len(shown))
    ticks = [*map(plain, shown["label"])]
    return chart.update_yaxes(tickvals=places, ticktext=ticks, autorange="reversed", showgrid=False)
