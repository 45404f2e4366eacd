"""Validation from the page: in folds of the project's cases, or on an outside cohort."""

from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from workbench.bayes.columns import ColumnMatch
from workbench.bayes.diagnostics.evaluation import evaluate
from workbench.bayes.diagnostics.held_out import Validation
from workbench.bayes.diagnostics.validation import cross_validate
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network
from workbench.project.learning import TO_SCORE, Cases, cases_from
from workbench.tables import load_to_score
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.numbers import typed_number
from workbench.ui.controls.starting import Start
from workbench.ui.files.reading_report import show_reading
from workbench.ui.learn import settings
from workbench.ui.learn.validated import validated
from workbench.ui.table_input import table_file

_COHORT_NAME = f"{TO_SCORE}_name"
_WAYS = {"folds": "These cases, in folds", "cohort": "An outside cohort"}


def validation(net: Network, cases: Cases, match: ColumnMatch) -> None:
    names, stored = widgets.node_titles(net, match.columns), settings.stored()
    target = next((name for name in (stored.get("target"), net.target) if name in names), None)
    row = st.container(horizontal=True, vertical_alignment="bottom")
    with row:
        fields.choice("Predict", names, target, *settings.saving("target"), width=220)
        fields.choice("Test on", _WAYS, *fields.draft("learn:test on", "folds"), width=220)
    if fields.drafted("learn:test on", "folds") == "cohort":
        _cohort(net, target)
    else:
        _folds(net, cases, target if match.ready else None, row)


def _folds(net: Network, cases: Cases, target: str | None, row: DeltaGenerator) -> None:
    stored = settings.stored()
    columns = {str(column): column for column in cases.table}
    folds, repeats = stored.get("folds", 10), stored.get("repeats", 1)
    groups = stored["groups"] if stored.get("groups") in columns else None
    baselines = stored.get("baselines", True)
    with row:
        read = partial(typed_number, least=2, most=100, whole=True)
        fields.number("Folds", folds, *settings.saving("folds"), read, width=90)
        start = Start("Cross-validate", disabled=not target)
    with st.expander("Baselines, repeats and groups"):
        label = "Compare with logistic regression and gradient boosting"
        fields.checkbox(label, baselines, *settings.saving("baselines"))
        with st.container(horizontal=True):
            read = partial(typed_number, least=1, most=20, whole=True)
            fields.number("Repeats", repeats, *settings.saving("repeats"), read, width=130)
            label, nothing = "Keep together the rows that share", "An id, if one repeats"
            saving = settings.saving("groups")
            fields.choice(label, list(columns), groups, *saving, placeholder=nothing, width=300)
    options = {**cases.options, "folds": folds, "repeats": repeats, "baselines": baselines}
    options["groups"] = None if groups is None else columns[groups]
    job: session.Job[Validation] = session.Job(
        "cross-validate",
        network=origin.unlearned(net),
        cases=[cases.table, cases.fixes],
        settings=[options, target],
    )
    validate = partial(cross_validate, net, cases.table, target, fixes=cases.fixes, **options)
    start.run(lambda progress: validate(progress=progress), job.keep)
    if job.result is None:
        st.caption(
            "Each case is predicted by a network that was learned without it, which shows how well "
            "the network will do on new cases."
        )
    else:
        job.mark_if_outdated()
        validated(job.result)


def _cohort(net: Network, target: str | None) -> None:
    """The cohort is the table that What if scores, so its columns are matched only once."""
    project = session.project()
    name = project.get(_COHORT_NAME, "")
    table_file("The cohort's table", "learn:cohort", _keep_cohort, name, load_to_score)
    if TO_SCORE not in project.parts or not target:
        st.caption("The network is scored as it stands. Nothing is learned from the cohort.")
        return
    cohort = cases_from(project, net, TO_SCORE)
    show_reading(cohort.table)
    with widgets.problems_shown("learn:cohort", fixes=partial(settings.fix, cohort)):
        validated(session.cached(evaluate)(net, cohort.table, target, fixes=cohort.fixes))


def _keep_cohort(table: pd.DataFrame, name: str, again: bool) -> None:
    save = session.revise if again else session.edit
    save(f"Load the cohort {name}", **{TO_SCORE: table, _COHORT_NAME: name})
