"""What a cross-validation or an outside cohort showed."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from workbench.bayes import validation_plots
from workbench.bayes.diagnostics.baselines import BOOSTING, LOGISTIC
from workbench.bayes.diagnostics.evaluation import Evaluation
from workbench.bayes.diagnostics.held_out import CRISP, MAJORITY, Validation
from workbench.core.errors import listing
from workbench.ui import widgets
from workbench.ui.controls import fields
from workbench.ui.controls.numbers import typed_number
from workbench.ui.text import md

_NAMES = {name: name.capitalize() for name in (CRISP, LOGISTIC, BOOSTING)}
_NAMES[MAJORITY] = "Commonest answer"
_SCORES = {
    "accuracy": (
        "Accuracy",
        "percent",
        "The share of cases in which the likeliest state was true.",
    ),
    "log_loss": ("Log-loss", "%.3f", "Lower is better. It punishes being sure and wrong."),
    "brier": ("Brier score", "%.3f", "The squared error of the probabilities. Lower is better."),
    "auc": ("Area under ROC", "%.3f", "1 ranks every case correctly; 0.5 is chance."),
    "calibration_slope": (
        "Calibration slope",
        "%.2f",
        "1 is honest. Below it the probabilities are too bold, and above it too timid.",
    ),
}
_SHIFTS: dict[str, Any] = {
    "node": "Node",
    "shifted": "Shifted",
    "state": "Grew most",
    "expected": st.column_config.NumberColumn("In the network", format="percent"),
    "observed": st.column_config.NumberColumn("In the cohort", format="percent"),
    "unfamiliar": st.column_config.NumberColumn("Values never seen before", format="percent"),
}


def validated(result: Validation) -> None:
    st.markdown(f"**{md(result.summary)}**")
    table = result.table.drop(columns="unscored" if not result.table["unscored"].any() else [])
    config = {
        name: st.column_config.NumberColumn(label, format=look, help=meaning)
        for name, (label, look, meaning) in _SCORES.items()
    }
    named = table.assign(model=table["model"].map(_name))
    st.dataframe(named, column_config={**config, "model": ""}, hide_index=True, placeholder="")
    if isinstance(result, Evaluation):
        with st.expander("How the cohort differs", expanded=bool(result.shifted)):
            st.dataframe(result.shifts[[*_SHIFTS]], column_config=_SHIFTS, hide_index=True)
    else:
        refitted = listing(result.refitted).replace("'", "")
        st.caption(f"The {refitted} were fitted again inside each fold.")
    states = {state: state for state in result.target.states}
    state = widgets.choose("Curves for", states, result.rarest_state, width=260)
    figures = {
        "Right and wrong answers": validation_plots.plot_confusion(result.confusion()),
        "ROC: higher is better": validation_plots.plot_roc(result.roc(state)),
        "Calibration: the diagonal is best": validation_plots.plot_calibration(
            result.calibration(state)
        ),
        "Decision curve: useful above both grey lines": validation_plots.plot_decision_curve(
            result.decision_curve(state)
        ),
    }
    places = *st.columns(2), *st.columns(2)
    for column, (title, figure) in zip(places, figures.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            widgets.chart(figure, f"learn:{title}")
    label = "Sensitivity, specificity and 95% intervals"
    widgets.folded(label, partial(_figures, result), state, key="learn:figures")
    predictions = result.predictions().add_prefix("P(").add_suffix(")").reset_index()
    widgets.download_table("Prediction for each case", predictions, "predictions")


def _name(model: str) -> str:
    return _NAMES.get(model, f"Network, {model} evidence")


def _figures(result: Validation, state: str) -> None:
    label, read = md(f"Call it {state} from (%)"), partial(typed_number, least=0, most=100)
    fields.number(label, *fields.draft("learn:threshold", 50.0), read, width=220)
    with st.spinner("Resampling the cases"):
        figures = result.figures(state, fields.drafted("learn:threshold", 50.0) / 100)
    cells: dict[str, dict[str, str]] = {}
    for model, figure, value, low, high in figures.iloc[:, :5].to_numpy():
        title = _SCORES[figure][0] if figure in _SCORES else figure.replace("_", " ").capitalize()
        text = "" if pd.isna(value) else f"{value:.3f} ({low:.3f} to {high:.3f})"
        cells.setdefault(_name(model), {})[title] = text
    st.dataframe(pd.DataFrame(cells), height="content")
    widgets.download_table("These figures, with the differences between models", figures, "figures")
