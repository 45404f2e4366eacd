"""Cross-validation from the page."""

from functools import partial

import streamlit as st

from workbench.bayes import validation_plots
from workbench.bayes.columns import ColumnMatch
from workbench.bayes.diagnostics.held_out import CRISP, MAJORITY, Validation
from workbench.bayes.diagnostics.validation import cross_validate
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network
from workbench.core.errors import listing
from workbench.project.learning import Cases
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.numbers import typed_number
from workbench.ui.controls.starting import Start
from workbench.ui.learn import settings
from workbench.ui.text import md

_NAMES = {CRISP: "Crisp bins", MAJORITY: "Commonest answer"}
_SCORES = {
    "accuracy": (
        "Accuracy",
        "percent",
        "The share of cases in which the likeliest state was true.",
    ),
    "log_loss": ("Log-loss", "%.3f", "Lower is better. It punishes being sure and wrong."),
    "brier": ("Brier score", "%.3f", "The squared error of the probabilities. Lower is better."),
    "auc": ("Area under ROC", "%.3f", "1 ranks every case correctly; 0.5 is chance."),
}


def validation(net: Network, cases: Cases, match: ColumnMatch) -> None:
    names, stored = widgets.node_titles(net, match.columns), settings.stored()
    target = next((name for name in (stored.get("target"), net.target) if name in names), None)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        folds = stored.get("folds", 10)
        fields.choice("Predict", names, target, *settings.saving("target"), width=260)
        read = partial(typed_number, least=2, most=100, whole=True)
        fields.number("Folds", folds, *settings.saving("folds"), read, width=130)
        start = Start("Cross-validate", disabled=not (target and match.ready))
    job: session.Job[Validation] = session.Job(
        "cross-validate",
        network=origin.unlearned(net),
        cases=[cases.table, cases.fixes],
        settings=[cases.options, target, folds],
    )
    options = {**cases.options, "folds": folds, "fixes": cases.fixes}
    start.run(
        lambda progress: cross_validate(net, cases.table, target, progress=progress, **options),
        job.keep,
    )
    if job.result is None:
        st.caption(
            "Each case is predicted by a network that was learned without it, which shows how well "
            "the network will do on new cases."
        )
    else:
        job.mark_if_outdated()
        _result(job.result)


def _result(result: Validation) -> None:
    st.markdown(f"**{md(result.summary)}**")
    table = result.table.drop(columns="unscored" if not result.table["unscored"].any() else [])
    names = [_NAMES.get(model, f"Network, {model} evidence") for model in table["model"]]
    config = {
        name: st.column_config.NumberColumn(label, format=look, help=meaning)
        for name, (label, look, meaning) in _SCORES.items()
    }
    st.dataframe(table.assign(model=names), column_config={**config, "model": ""}, hide_index=True)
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
    }
    for column, (title, figure) in zip(st.columns(3), figures.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            widgets.chart(figure, f"learn:{title}")
    predictions = result.predictions().add_prefix("P(").add_suffix(")").reset_index()
    widgets.download_table("Prediction for each case", predictions, "predictions")
