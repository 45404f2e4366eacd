"""Pictures of a cross-validation. Each takes a table that ``Validation`` gives."""

import pandas as pd
from plotly.graph_objects import Figure, Heatmap

from workbench.core.arguments import checked
from workbench.drawing.score_curves import plot_calibration, plot_decision_curve, plot_roc
from workbench.drawing.theme import BLUE, figure, plain, tint

__all__ = ["plot_calibration", "plot_confusion", "plot_decision_curve", "plot_roc"]


@checked
def plot_confusion(confusion: pd.DataFrame) -> Figure:
    """Cases by their true and their predicted state.

    ``confusion`` is the table from a cross-validation's ``confusion()``. Returns a Plotly figure.

    >>> counts = pd.DataFrame([[40, 2], [5, 13]], ["well", "ill"], ["well", "ill"])
    >>> plot_confusion(counts).layout.xaxis.ticktext
    ('well', 'ill')
    """
    cells = Heatmap(
        z=confusion.to_numpy(),
        zmin=0,
        colorscale=[tint(BLUE, 0.06), tint(BLUE, 0.6)],
        showscale=False,
        texttemplate="%{z:,.1~f}",
        textfont_size=15,
        hoverinfo="skip",
        xgap=3,
        ygap=3,
    )
    ticks = {"tickvals": list(range(len(confusion))), "ticktext": [*map(plain, confusion.index)]}
    chart = figure(cells, x="Predicted", y="True", height=340)
    chart.update_xaxes(**ticks, showgrid=False, zeroline=False)
    return chart.update_yaxes(**ticks, showgrid=False, zeroline=False, autorange="reversed")
