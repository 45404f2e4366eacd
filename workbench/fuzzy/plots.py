"""Figures of fuzzy sets."""

from collections.abc import Mapping
from typing import Annotated

import numpy as np
import plotly.graph_objects as go

from workbench.core.arguments import Between, Numbers, checked
from workbench.drawing.theme import GREY, colour, figure, plain, tint
from workbench.fuzzy.defuzzification import extent, grid
from workbench.fuzzy.membership import Degrees, Membership

_DASHES = ("solid", "dash", "dot", "dashdot")
_BINS = 30


@checked
def plot_memberships(
    states: Mapping[str, Membership],
    *,
    values: Numbers = (),
    mark: Numbers | None = None,
    quantity: str = "",
    height: Annotated[int, Between(10)] = 280,
) -> go.Figure:
    """Draw fuzzy states as curves.

    - ``states``: a Membership for each name, as ``wb.property_states`` gives.
    - ``values``: numbers to show as a histogram behind the curves.
    - ``mark``: a value whose degrees are read off.
    - ``quantity``: the title of the horizontal axis.
    - ``height``: in pixels.

    Returns a Plotly figure.

    >>> import workbench as wb
    >>> onto = wb.load_example("wine").ontology
    >>> wb.plot_memberships(wb.property_states(onto, "price"), mark=12).data[0].name
    'cheap'
    """
    measured = np.asarray(values, float)
    measured = measured[np.isfinite(measured)]
    marked = [] if mark is None else mark[np.isfinite(mark)].tolist()
    ends = [*marked, *extent(list(states.values()))] if states else marked
    if len(measured):
        # A stray value far from the rest would squeeze the curves into a corner.
        ends += list(np.quantile(measured, [0.005, 0.995], method="nearest"))
    span = min(ends, default=0), max(ends, default=1)
    traces = [_histogram(measured, span)] if len(measured) else []
    for place, (name, membership) in enumerate(states.items()):
        x = grid([membership], span)
        traces.append(
            go.Scatter(
                x=x,
                y=membership(x),
                name=plain(name),
                mode="lines",
                line={"color": colour(place), "dash": _DASHES[place % len(_DASHES)], "width": 2.5},
                hovertemplate="%{y:.2f}",
            )
        )
    traces += [trace for value in marked for trace in _reading(states, value)]
    height += 20 * max(0, len(states) // 3 - 1)  # The legend wraps.
    chart = figure(*traces, x=quantity, y="Degree", height=height, hovermode="x unified", bargap=0)
    return chart.update_yaxes(range=[0, 1.12], tickvals=[0, 0.5, 1]).update_xaxes(range=span)


def _histogram(values: Degrees, span: tuple[float, float]) -> go.Bar:
    counts, edges = np.histogram(values, _BINS, span)
    return go.Bar(
        x=(edges[:-1] + edges[1:]) / 2,
        y=0.9 * counts / max(counts.max(), 1),
        customdata=counts,
        name="values",
        marker={"color": tint(GREY, 0.3), "line": {"width": 0}},
        hovertemplate="%{customdata:,}",
    )


def _reading(states: Mapping[str, Membership], value: float) -> list[go.Scatter]:
    degrees = {place: float(m(value)) for place, m in enumerate(states.values()) if m(value) > 0}
    quiet = {"showlegend": False, "hoverinfo": "skip"}
    rule = go.Scatter(x=[value, value], y=[0, 1.12], mode="lines", line={"color": GREY}, **quiet)
    dots = go.Scatter(
        x=[value] * len(degrees),
        y=list(degrees.values()),
        text=[f"{degree:.2f}" for degree in degrees.values()],
        mode="markers+text",
        textposition=[("top right", "top left")[turn % 2] for turn in range(len(degrees))],
        marker={"color": [colour(place) for place in degrees], "size": 10},
        **quiet,
    )
    return [rule, dots]
