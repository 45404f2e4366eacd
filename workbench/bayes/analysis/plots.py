"""The figures of the what-if analyses, each drawn from an analysis's table."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench.drawing.theme import BLUE, GREY, ORANGE, SEQUENTIAL, colour, figure, plain, tint

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_MOST_BARS = 20
_LINE = 44
_PERCENT = {"tickformat": ".1~%", "hoverformat": ".1%"}
_WHOLE = {**_PERCENT, "range": [0, 1.1], "tickvals": [0, 0.25, 0.5, 0.75, 1]}


def _bars(values: Iterable[float], name: str, shade: Any, text: str = "%{x:.1%}") -> dict[str, Any]:
    return {
        "type": "bar",
        "orientation": "h",
        "x": list(values),
        "name": plain(name),
        "marker": {"color": shade},
        "texttemplate": text,
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "x+name" if name else "x",
    }


def _ranking(
    labels: Iterable[str], *traces: dict[str, Any], x: str, row: int = 30, **layout: Any
) -> Figure:
    """Rows of bars from the top down. Rows are numbered, since two labels may be alike."""
    lines = [textwrap.wrap(label, _LINE, max_lines=3, placeholder="…") for label in labels]
    ticks = ["<br>".join(map(plain, parts)) for parts in lines]
    row = max(row, 8 + 17 * max(map(len, lines), default=1))
    rows = {"tickvals": list(range(len(ticks))), "ticktext": ticks, "ticklabelstandoff": 6}
    chart = figure(
        *traces,
        height=120 + row * max(len(ticks), 1),
        yaxis={**rows, "range": [len(ticks) - 0.5, -0.5], "showgrid": False, "zeroline": False},
        showlegend=len(traces) > 1,
        **layout,
    )
    title = "<br>".join(map(plain, textwrap.wrap(x, _LINE)))
    return chart.update_layout(xaxis_title={"text": title, "font_size": 13})


def plot_answer(table: pd.DataFrame) -> Figure:
    """Each state's probability beside its baseline."""
    now, before = (
        _bars(table["probability"], "Now", BLUE),
        _bars(table["baseline"], "Baseline", GREY),
    )
    if "low" in table:
        reach = table["high"] - table["probability"], table["probability"] - table["low"]
        now |= {
            "name": "Now, with its 90% interval",
            "error_x": {"array": list(reach[0]), "arrayminus": list(reach[1]), "color": ORANGE},
            "textposition": "none",
        }
    return _ranking(table["state"], now, before, x="Probability", row=52, xaxis=_WHOLE)


def plot_comparison(table: pd.DataFrame) -> Figure:
    """A bar for each method or scenario, which the first column names, divided among the states."""
    states = table["state"].unique()
    traces = [
        _bars(table["probability"][table["state"] == state], state, colour(i))
        | {"textposition": "inside", "insidetextanchor": "middle", "textangle": 0}
        for i, state in enumerate(states)
    ]
    firsts = table.iloc[:: max(len(states), 1)]
    notes = zip(firsts.iloc[:, 0], firsts["note"], strict=True)
    return _ranking(
        [f"{name} (no answer)" if note else name for name, note in notes],
        *traces,
        x="Probability",
        row=42,
        xaxis={**_WHOLE, "range": [0, 1.01]},
        barmode="stack",
        legend_traceorder="normal",
        uniformtext={"minsize": 11, "mode": "hide"},
    )


def plot_contributions(table: pd.DataFrame, outcome: str) -> Figure:
    """How far each finding moves the probability."""
    shown = table.head(_MOST_BARS)
    changes = 100 * shown["change"].astype(float).round(6) + 0.0
    shades = [ORANGE if change > 0 else BLUE for change in changes]
    reach = 1.25 * max([0.1, *changes.abs().dropna()])
    return _ranking(
        shown["finding"],
        _bars(changes, "", shades, "%{x:+.1f}"),
        x=f"Change in the probability that {outcome} (points)",
        xaxis={"range": [-reach, reach], "zerolinecolor": GREY},
    )


def plot_response(
    table: pd.DataFrame, quantity: str, target: str, state: str, current: float | None
) -> Figure:
    """Each state's curve, with the step that crisp bins would give. Of two, only ``state``."""
    title = f"{target}: probability"
    if table["state"].nunique() == 2:
        table, title = table[table["state"] == state], f"Probability that {target} is {state}"
    traces: list[dict[str, Any]] = []
    bands: list[dict[str, Any]] = []
    for i, (name, rows) in enumerate(table.groupby("state", sort=False)):
        line = {"type": "scatter", "mode": "lines", "x": rows["value"].to_numpy()}
        smooth = {"color": colour(i), "width": 3}
        step = {"color": colour(i), "width": 1.5, "dash": "dash", "shape": "hvh"}
        traces += [
            line | {"y": rows["probability"].to_numpy(), "name": plain(name), "line": smooth},
            line | {"y": rows["crisp"].to_numpy(), "name": "With crisp bins", "line": step},
        ]
        if "low" in rows and rows["low"].notna().any():
            bands.append(_band(rows.dropna(subset="low"), colour(i)) | {"showlegend": not bands})
    for trace in traces[1:-1:2]:
        trace["showlegend"] = False
    chart = figure(
        *traces,
        *bands,
        x=quantity,
        y=title,
        height=340,
        yaxis={**_PERCENT, "rangemode": "tozero"},
        hovermode="x unified",
    )
    if current is not None:
        _rule(chart, current, f"Now: {current:g}")
    return chart


def _band(rows: pd.DataFrame, shade: str) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "none",
        "x": [*rows["value"], *rows["value"][::-1]],
        "y": [*rows["high"], *rows["low"][::-1]],
        "fill": "toself",
        "fillcolor": tint(shade, 0.16),
        "name": "90% interval",
        "hoverinfo": "skip",
    }


def _rule(chart: Figure, x: float, name: str) -> None:
    line = {"color": GREY, "dash": "dot", "width": 2}
    place = {"type": "line", "x0": x, "x1": x, "yref": "paper", "y0": 0, "y1": 1}
    chart.update_layout(shapes=[{**place, "line": line, "name": name, "showlegend": True}])


def plot_surface(
    table: pd.DataFrame, quantities: tuple[str, str], outcome: str, current: Sequence[float | None]
) -> Figure:
    """A heat map of the probability over two measured values."""
    grid = table.pivot(index="y", columns="x", values="probability")
    traces: list[dict[str, Any]] = [
        {
            "type": "heatmap",
            "x": grid.columns.to_numpy(),
            "y": grid.index.to_numpy(),
            "z": grid.to_numpy(),
            "colorscale": SEQUENTIAL,
            "colorbar": {
                "tickformat": ".1~%",
                "thickness": 14,
                "title": {"text": plain(f"Probability that {outcome}"), "side": "right"},
            },
            "hovertemplate": "%{x:.4g}, %{y:.4g}: %{z:.1%}<extra></extra>",
            "hoverongaps": False,
        }
    ]
    if None not in current:
        marker = {"color": ORANGE, "size": 13, "line": {"color": "white", "width": 2}}
        point = {"type": "scatter", "mode": "markers", "name": "This case", "showlegend": True}
        traces.append(point | {"x": [current[0]], "y": [current[1]], "marker": marker})
    return figure(*traces, x=quantities[0], y=quantities[1], height=400)


def plot_tornado(table: pd.DataFrame, outcome: str, probability: float) -> Figure:
    """Where the probability goes when each entry is lowered, and when it is raised."""
    traces: list[dict[str, Any]] = [
        _bars(table[end] - probability, name, shade, "")
        | {
            "base": probability,
            "customdata": list(table[end]),
            "hovertemplate": "%{customdata:.2%}",
        }
        for end, name, shade in (("low", "Entry lowered", BLUE), ("high", "Entry raised", ORANGE))
    ]
    traces[1]["marker"]["pattern"] = {"shape": "/", "solidity": 0.75}
    chart = _ranking(
        table["entry"],
        *traces,
        x=f"Probability that {outcome}",
        xaxis={"tickformat": ".2~%"},
        barmode="overlay",
    )
    _rule(chart, probability, f"Now: {probability:.1%}")
    return chart


def plot_information(table: pd.DataFrame, target: str) -> Figure:
    """How much of the uncertainty each observation should remove."""
    shown = table[table["bits"] > 0].head(_MOST_BARS)
    return _ranking(
        shown["label"],
        _bars(shown["share"], "", BLUE),
        x=f"Expected share of the uncertainty about {target} removed",
        xaxis={**_PERCENT, "range": [0, 1.15 * max([1e-3, *shown["share"]])]},
    )


def plot_explanation(table: pd.DataFrame) -> Figure:
    """The explanation's states for the nodes without a finding, the least certain first."""
    shown = table[~table["observed"].astype(bool)].sort_values("belief").head(_MOST_BARS)
    return _ranking(
        [f"{label}: {state}" for label, state in zip(shown["label"], shown["state"], strict=True)],
        _bars(shown["belief"], "", BLUE),
        x="Probability of the state on its own",
        xaxis=_WHOLE,
    )
