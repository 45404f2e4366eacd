"""Pictures of the cases and of what was learned from them. Each takes a table of the results."""

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure, Heatmap, Histogram, Scatter

from workbench.core.arguments import Whole, checked
from workbench.core.errors import WorkbenchError
from workbench.drawing.theme import BLUE, GREY, ORANGE, colour, figure, plain, require_columns, tint

_MAP_COLUMNS = 300
ROWS_DRAWN = 40
_FLAGS = {"thin": ", thin", "unseen": ", unseen", "frozen": ", frozen"}


@checked
def plot_missingness(missing: pd.DataFrame) -> Figure:
    """Where cells are missing. Many rows are averaged into each strip.

    ``missing`` is the table from ``workbench.bayes.columns.missing_cells``.

    Returns a Plotly figure.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> cases = wb.case_table(example.ontology, example.network)
    >>> from workbench.bayes.columns import missing_cells
    >>> chart = plot_missingness(missing_cells(example.network, cases))
    """
    if missing.empty or any(kind.kind not in "biuf" for kind in missing.dtypes):
        raise WorkbenchError("This picture needs the True and False that missing_cells gives.")
    starts = np.unique(np.linspace(0, len(missing), _MAP_COLUMNS, endpoint=False).astype(int))
    cells = missing.to_numpy(float)
    shares = np.add.reduceat(cells, starts) / np.diff(starts, append=len(cells))[:, None]
    strips = Heatmap(
        z=shares.T,
        x=starts + 1,
        zmin=0,
        zmax=1,
        colorscale=[tint(ORANGE, 0.06), ORANGE],
        showscale=False,
        ygap=2,
        hovertemplate="From case %{x}: %{z:.0%} missing<extra></extra>",
    )
    labels = [f"{plain(name)}  {share:.0%}" for name, share in missing.mean().items()]
    return _by_row(
        figure(strips, x="Case (darker is missing)").update_yaxes(showgrid=False), labels, 20
    )


@checked
def plot_convergence(restarts: pd.DataFrame) -> Figure:
    """The objective after each iteration of each start, from a fit's ``restarts``.

    Returns a Plotly figure.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> cases = wb.case_table(example.ontology, example.network)
    >>> chart = plot_convergence(wb.learn(example.network, cases).restarts)
    """
    require_columns(restarts, "restart", "iteration", "objective")
    lines = [
        Scatter(x=run["iteration"], y=run["objective"], name=f"Start {start + 1}", marker_size=4)
        for start, run in restarts.groupby("restart")
    ]
    return figure(*lines, x="Iteration", y="Log-likelihood with the prior")


@checked
def plot_intervals(intervals: pd.DataFrame) -> Figure:
    """Each probability with its interval. Hollow marks rest on few cases or none.

    ``intervals`` is one node's part of the table of that name from ``wb.diagnose``.

    Returns a Plotly figure.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> cases = wb.case_table(example.ontology, example.network)
    >>> checks = wb.diagnose(wb.learn(example.network, cases), cases)
    >>> chart = plot_intervals(checks.intervals.query("node == 'coma'"))
    """
    require_columns(intervals, "given", "state", "probability", "low", "high", "cases", "status")
    rows = intervals.drop_duplicates("given")[:ROWS_DRAWN]
    states = list(intervals.groupby("state", sort=False))
    marks = []
    for place, (state, cells) in enumerate(states):
        cells = cells[:ROWS_DRAWN]
        weak = cells["status"].isin(["thin", "unseen"])
        spread = {"array": cells["high"] - cells["probability"], "width": 0}
        marks.append(
            Scatter(
                x=cells["probability"],
                y=np.arange(len(cells)) + 0.7 * ((place + 0.5) / len(states) - 0.5),
                error_x={**spread, "arrayminus": cells["probability"] - cells["low"]},
                mode="markers",
                name=plain(state),
                marker={"color": colour(place), "symbol": place % 5 + 100 * weak, "size": 8},
                customdata=cells[["low", "high"]],
                hovertemplate="%{x:.1%} (%{customdata[0]:.1%} to %{customdata[1]:.1%})",
            )
        )
    labels = [
        f"{plain(row.given or 'All cases')}  ({row.cases:,.0f}{_FLAGS.get(row.status, '')})"
        for row in rows.itertuples()
    ]
    chart = figure(*marks, x="Probability").update_xaxes(range=[-0.02, 1.02], tickformat=".0%")
    return _by_row(chart, labels, 14 + 9 * len(states))


@checked
def plot_changes(changes: pd.DataFrame, top: Whole = 12) -> Figure:
    """The probabilities that moved most: before learning, in the cases alone, and now.

    ``changes`` is the table of that name from ``wb.diagnose``, and ``top`` how many rows to draw.

    Returns a Plotly figure.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> cases = wb.case_table(example.ontology, example.network)
    >>> checks = wb.diagnose(wb.learn(example.network, cases), cases)
    >>> chart = plot_changes(checks.changes, top=5)
    """
    require_columns(changes, "node", "given", "state", "prior", "data", "learned")
    shown = changes[:top]
    styles = {
        "prior": ("Before", {"color": GREY, "symbol": "circle-open"}),
        "data": ("Cases alone", {"color": ORANGE, "symbol": "x"}),
        "learned": ("Now", {"color": BLUE, "symbol": "circle"}),
    }
    marks = [
        Scatter(x=shown[column], name=name, mode="markers", marker=marker, marker_size=10)
        for column, (name, marker) in styles.items()
    ]
    labels = [
        plain(f"{row.node} = {row.state}{f' | {row.given}' * bool(row.given)}")
        for row in shown.itertuples()
    ]
    chart = figure(*marks, x="Probability").update_xaxes(range=[-0.02, 1.02], tickformat=".0%")
    return _by_row(chart, labels, 30)


@checked
def plot_surprises(surprises: pd.DataFrame) -> Figure:
    """How unusual the cases are, from the ``surprises`` that ``wb.diagnose`` gives.

    Returns a Plotly figure.

    >>> import workbench as wb
    >>> example = wb.load_example("cancer")
    >>> cases = wb.case_table(example.ontology, example.network)
    >>> checks = wb.diagnose(wb.learn(example.network, cases), cases)
    >>> chart = plot_surprises(checks.surprises)
    """
    require_columns(surprises, "surprise")
    counts, edges = np.histogram(surprises["surprise"], 40)
    bins = {"start": edges[0], "size": edges[1] - edges[0]}
    bars = Histogram(x=(edges[:-1] + edges[1:]) / 2, y=counts, histfunc="sum", xbins=bins)
    return figure(bars, x="Surprise, in standard deviations", y="Cases", height=240)


def _by_row(chart: Figure, labels: list[str], row_height: int) -> Figure:
    """Name the rows 0, 1, ... from the top down."""
    rows = list(range(len(labels)))
    chart.update_yaxes(
        tickvals=rows, ticktext=labels, range=[len(rows) - 0.5, -0.5], zeroline=False
    )
    return chart.update_layout(height=100 + row_height * len(rows))
