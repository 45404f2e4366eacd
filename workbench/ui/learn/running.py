"""Learning from the page: the settings, the progress, and a stop that keeps what was reached."""

import inspect
from contextlib import suppress
from functools import partial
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
from workbench.project.learning import Cases, learning_inputs
from workbench.ui import session, widgets
from workbench.ui.controls import actions, fields
from workbench.ui.controls.interruptions import uninterrupted
from workbench.ui.controls.numbers import typed_number
from workbench.ui.learn import settings

_WANTED, _UNFINISHED = "learn:wanted", "learn:unfinished"
_OBJECTIVES = {
    "auto": "Tuned if suggested for the target",
    "likelihood": "Counted: rows are frequencies",
    "prediction": "Tuned to predict the target",
}
_QUICK_CELLS = 20_000_000


def job(net: Network, cases: Cases) -> session.Job[Diagnostics]:
    return session.Job("learn", **learning_inputs(net, cases))


def start_on_arrival() -> None:
    """From another page: learn as soon as this one opens."""
    st.session_state[_WANTED] = True


def keep_if_stopped() -> None:
    """A click ends a run of the page, and with it the learning; its tables so far are kept."""
    with uninterrupted():
        fit, cases = st.session_state.pop(_UNFINISHED, (None, None))
        if fit is None or fit.initial != session.project().network:
            return
        _keep(fit, cases)
        session.notify("Stopped. The tables so far are kept; Undo takes them back.")
    st.rerun()


def controls(net: Network, cases: Cases, match: ColumnMatch) -> None:
    again = bool(origin.learned_nodes(net))
    with st.container(horizontal=True):
        st.button(
            "Learn again" if again else "Learn the tables",
            key=actions.once("learn"),
            on_click=st.session_state.update,
            args=({_WANTED: True},),
            type="primary",
            icon=":material/play_arrow:",
            disabled=not (match.ready and match.columns),
        )
        stop = st.empty()
        with st.popover("Settings", key="learn:settings", icon=":material/settings:"):
            _options(cases)
    with st.container():
        if st.session_state.get(_WANTED):
            stop.button("Stop here", icon=":material/stop:")
            with widgets.problems_shown():
                _learn(net, cases)
                st.rerun()
            stop.empty()


def _learn(net: Network, cases: Cases) -> None:
    with widgets.progress_bar() as progress:
        try:
            for fit in learning_steps(net, cases.table, fixes=cases.fixes, **cases.options):
                with uninterrupted():  # A click before the first tables does not cancel the press.
                    st.session_state.update({_WANTED: False, _UNFINISHED: (fit, cases)})
                progress(fit.share, fit.stage)
        except Exception:
            st.session_state[_WANTED] = False
            st.session_state.pop(_UNFINISHED, None)
            raise
    with uninterrupted():
        _keep(*st.session_state.pop(_UNFINISHED))


def _keep(fit: Fit, cases: Cases) -> None:
    session.edit("Learned the tables", network=fit.network)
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

    def number(label: str, name: str, least: int, whole: bool = False, **looks: Any) -> None:
        fields.number(
            label,
            cases.options.get(name, defaults[name].default),
            partial(settings.set_option, label, name),
            f"learn:option:{name}",
            partial(typed_number, least=least, whole=whole),
            optional=True,
            **looks,
        )

    fields.choice(
        "Tables",
        _OBJECTIVES,
        cases.options.get("objective", defaults["objective"].default),
        partial(settings.set_option, "Tables", "objective"),
        "learn:option:objective",
    )
    number("Smoothing", "smoothing", 0, help="Imaginary cases added to every cell.")
    number("Most iterations", "max_iterations", 1, whole=True)
    number("Tolerance", "tolerance", 0, help="Stop at a smaller gain.")
    number("Starts", "restarts", 1, whole=True, placeholder="1, or 5 with latent nodes")
    number("Seed", "seed", 0, whole=True)
