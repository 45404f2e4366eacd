"""Learning from the page: the settings, the progress, and a stop that keeps what was reached."""

import inspect
from contextlib import suppress
from typing import Any

import numpy as np
import streamlit as st

from workbench.bayes.columns import ColumnMatch
from workbench.bayes.diagnostics.checks import Diagnostics, diagnose
from workbench.bayes.learning import learn, learning_steps
from workbench.bayes.learning.fit import Fit
from workbench.bayes.model import origin
from workbench.bayes.model.network import Network
from workbench.core.errors import WorkbenchError
from workbench.project.learning import Cases
from workbench.ui import session, widgets
from workbench.ui.learn import settings

_UNFINISHED = "learn:unfinished"
_QUICK_CELLS = 20_000_000


def job(net: Network, cases: Cases) -> session.Job[Diagnostics]:
    return session.Job(
        "learn", network=net, cases=[cases.table, cases.fixes], settings=cases.options
    )


def keep_if_stopped() -> None:
    """A click ends a run of the page, and with it the learning; its tables so far are kept."""
    if unfinished := st.session_state.pop(_UNFINISHED, None):
        fit, cases = unfinished
        if fit.initial == session.project().network:
            _keep(fit, cases)
            st.toast("Stopped. The tables so far are kept; Undo takes them back.")


def controls(net: Network, cases: Cases, match: ColumnMatch) -> None:
    again = bool(origin.learned_nodes(net))
    with st.container(horizontal=True):
        started = st.button(
            "Learn again" if again else "Learn the tables",
            type="primary",
            icon=":material/play_arrow:",
            disabled=not (match.ready and match.columns),
        )
        stop = st.empty()
        with st.popover("Settings", icon=":material/settings:"):
            _options(cases)
    with st.container():
        if started:
            stop.button("Stop here", icon=":material/stop:")
            with widgets.problems_shown():
                _learn(net, cases)
                st.rerun()
            stop.empty()


def _learn(net: Network, cases: Cases) -> None:
    with widgets.progress_bar() as progress:
        try:
            for fit in learning_steps(net, cases.table, fixes=cases.fixes, **cases.options):
                st.session_state[_UNFINISHED] = fit, cases
                progress(fit.share, f"Learning: log-likelihood {fit.log_likelihood:,.1f}")
        except WorkbenchError:
            st.session_state.pop(_UNFINISHED, None)
            raise
    _keep(*st.session_state.pop(_UNFINISHED))


def _keep(fit: Fit, cases: Cases) -> None:
    session.project().save("Learned the tables", network=fit.network)
    job(fit.network, cases).keep(diagnose(fit, cases.table, fixes=cases.fixes))
    if st.session_state.get("learn:tab") != "Cross-validation":
        st.session_state["learn:tab"] = "Checks"


def recall(net: Network, cases: Cases) -> None:
    """After a restart, find the fit behind learned tables again, if that is quick."""
    cells = sum(node.cpt.size for node in net.nodes.values()) * len(cases.table)
    if job(net, cases).result is None and origin.learned_nodes(net) and cells < _QUICK_CELLS:
        with suppress(WorkbenchError):
            fit = session.cached(learn)(net, cases.table, fixes=cases.fixes, **cases.options)
            pairs = zip(fit.network.nodes.values(), net.nodes.values(), strict=True)
            if all(np.allclose(again.cpt, node.cpt) for again, node in pairs):
                job(net, cases).keep(diagnose(fit, cases.table, fixes=cases.fixes))


def _options(cases: Cases) -> None:
    defaults = inspect.signature(learning_steps).parameters

    def number(label: str, name: str, least: float, **looks: Any) -> None:
        def save() -> None:
            chosen = {**cases.options, name: settings.value(name)}
            options = {key: value for key, value in chosen.items() if value is not None}
            session.update("learning", {"options": options})

        current = cases.options.get(name, defaults[name].default)
        st.number_input(
            label, least, value=current, key=settings.key(name), on_change=save, **looks
        )

    number("Smoothing", "smoothing", 0.0, step=0.5, help="Imaginary cases added to every cell.")
    number("Most iterations", "max_iterations", 1, step=50)
    number("Tolerance", "tolerance", 0.0, step=1e-6, format="%g", help="Stop at a smaller gain.")
    number("Starts", "restarts", 1, placeholder="1, or 5 with latent nodes")
    number("Seed", "seed", 0)
