"""Curves that judge probabilities against what came true, whatever gave the probabilities."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from plotly.graph_objects import Figure, Scatter

from workbench.core.arguments import checked
from workbench.drawing.theme import GREY, colour, figure, plain, require_columns

_DASHES = ("solid", "dash", "dot", "dashdot")
_CURVE_POINTS = 1000


@checked
def plot_roc(roc: pd.DataFrame) -> Figure:
    """Cases found against false alarms, as the threshold falls.

    ``roc`` is the table from a cross-validation's ``roc()``. Returns a Plotly figure.

    >>> from workbench.bayes.validation_plots import plot_roc
    >>> roc = pd.DataFrame({"false_positive_rate": [0, 0.2, 1], "true_positive_rate": [0, 0.9, 1]})
    >>> plot_roc(roc).layout.yaxis.title.text
    'Found (sensitivity)'
    """
    require_columns(roc, "false_positive_rate", "true_positive_rate")
    curves = []
    for rows, style in _models(roc):
        rows = pd.concat([rows[:: len(rows) // _CURVE_POINTS + 1], rows[-1:]])
        x, y = rows["false_positive_rate"], rows["true_positive_rate"]
        curves.append(Scatter(x=x, y=y, mode="lines", **style))
    return _unit_square(curves, "False alarms (1 − specificity)", "Found (sensitivity)")


@checked
def plot_calibration(calibration: pd.DataFrame) -> Figure:
    """What was predicted against what came true. Honest probabilities lie on the diagonal.

    ``calibration`` is the table of that name from a cross-validation or from an alignment's
    evaluation. Returns a Plotly figure, in which larger marks hold more cases.

    >>> from workbench.bayes.validation_plots import plot_calibration
    >>> bands = pd.DataFrame({"predicted": [0.1, 0.8], "observed": [0.2, 0.7], "cases": [50, 9]})
    >>> plot_calibration(bands).data[-1].y.tolist()
    [0.2, 0.7]
    """
    calibration = calibration.rename(columns={"probability": "predicted", "pairs": "cases"})
    require_columns(calibration, "predicted", "observed", "cases")
    curves = [
        Scatter(
            x=rows["predicted"],
            y=rows["observed"],
            mode="lines+markers",
            marker_size=4 + 10 * (rows["cases"] / calibration["cases"].max()) ** 0.5,
            customdata=rows["cases"],
            hovertemplate="Said %{x:.0%}, true in %{y:.0%} of %{customdata} cases",
            **style,
        )
        for rows, style in _models(calibration)
    ]
    return _unit_square(curves, "Predicted probability", "Share that came true")


@checked
def plot_decision_curve(curve: pd.DataFrame) -> Figure:
    """Net benefit by threshold. A model helps where it lies above acting on all and on none.

    ``curve`` is the table from a validation's ``decision_curve()``. Returns a Plotly figure.

    >>> from workbench.bayes.validation_plots import plot_decision_curve
    >>> curve = pd.DataFrame({"threshold": [0.2], "net_benefit": [0.3], "act_on_all": [0.1]})
    >>> plot_decision_curve(curve).data[0].name
    'Act on all'
    """
    require_columns(curve, "threshold", "net_benefit", "act_on_all")
    once = curve.drop_duplicates("threshold")
    plain_rules = (
        ("Act on all", once["act_on_all"], "solid"),
        ("Act on none", [0] * len(once), "dot"),
    )
    lines = [
        Scatter(x=once["threshold"], y=y, mode="lines", name=name, line_color=GREY, line_dash=dash)
        for name, y, dash in plain_rules
    ]
    lines += [
        Scatter(x=rows["threshold"], y=rows["net_benefit"], mode="lines", **style)
        for rows, style in _models(curve)
    ]
    top = max([0.01, *curve["net_benefit"], *curve["act_on_all"]])
    axes = {"xaxis_tickformat": ".0%", "yaxis_range": [-0.15 * top, 1.1 * top]}
    return figure(
        *lines, x="Probability from which you would act", y="Net benefit", height=340, **axes
    )


def _models(table: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, dict[str, Any]]]:
    models = table.groupby("model", sort=False) if "model" in table else [("Observed", table)]
    for place, (model, rows) in enumerate(models):
        line = {"color": colour(place), "dash": _DASHES[place % len(_DASHES)], "width": 2}
        yield rows, {"name": plain(model), "line": line}


def _unit_square(curves: list[Scatter], x: str, y: str) -> Figure:
    line = {"color": GREY, "width": 1}
    diagonal = Scatter(x=[0, 1], y=[0, 1], mode="lines", line=line, showlegend=False)
    axis = {"range": [-0.03, 1.03], "tickformat": ".0%"}
    return figure(diagonal, *curves, x=x, y=y, height=340, xaxis=axis, yaxis=axis)
