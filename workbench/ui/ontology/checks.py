"""The verdict on an ontology, and the way from each fault to its reasons and its repairs."""

from functools import partial

import pandas as pd
import streamlit as st

from workbench.core.errors import WorkbenchError, listing
from workbench.core.progress import Progress
from workbench.core.words import counted
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.reasoning.full.justifications import fault_sentence
from workbench.reasoning.full.repairs import Repair
from workbench.reasoning.full.soundness import Soundness, check_logic
from workbench.ui import session, widgets
from workbench.ui.ontology import choices
from workbench.ui.text import md

_SECONDS = "ontology:seconds"
_AT_FIRST, _LONGER = 5, 120
_CHECK_AT_ONCE = 200_000
_SHOWN = 5


@session.cached
def _checked(onto: Ontology, seconds: int, _progress: Progress) -> Soundness:
    return check_logic(onto, seconds=seconds, progress=_progress)


def soundness(onto: Ontology) -> Soundness | None:
    """The check of the ontology in view. A large one is checked only on request."""
    seconds = st.session_state.get(_SECONDS, _AT_FIRST * (len(onto) < _CHECK_AT_ONCE))
    if not seconds:
        return None
    with widgets.progress_bar() as progress:
        return _checked(onto, seconds, _progress=progress)


def verdict_button(onto: Ontology) -> None:
    """The verdict in a few words, which leads to the checks."""
    if st.session_state.get(_SECONDS) == _LONGER:
        stop = st.empty()
        stop.button("Stop checking", on_click=_allow, args=(None,), icon=":material/stop:")
        logic = soundness(onto)
        stop.empty()
    else:
        logic = soundness(onto)
    if logic is None or (logic.doubts and not logic.faults):
        colour, icon = "orange", "help"
    else:
        colour, icon = ("red", "error") if logic.faults else ("green", "check_circle")
    st.button(
        f":{colour}[:material/{icon}: {logic.verdict if logic else 'Not checked'}]",
        key="ontology:verdict",
        on_click=st.session_state.update,
        args=({"ontology:tab": "Checks"},),
    )


def _allow(seconds: int | None) -> None:
    st.session_state.pop(_SECONDS, None)
    st.session_state.update({_SECONDS: seconds} if seconds else {})


def checks_panel(onto: Ontology) -> list[str]:
    """Gives the Python for the verdict and the tables."""
    if (logic := soundness(onto)) is None:
        st.info("This ontology is large, so its logic is checked only when you ask.")
    else:
        _verdict(logic)
    if (logic is None or logic.doubts) and st.session_state.get(_SECONDS) != _LONGER:
        st.button("Check for up to two minutes", on_click=_allow, args=(_LONGER,))
    if logic and logic.faults:
        _faults(logic)
    if logic and logic.equivalences:
        groups = [" = ".join(label(onto, iri) for iri in group) for group in logic.equivalences]
        _section(onto, "Classes that turn out to be equivalent", pd.DataFrame({"classes": groups}))
    if logic:
        _section(onto, "Axioms that the verdict leaves out", logic.unused)
    _section(onto, "Problems in the files", onto.problems)
    reasoner = choices.reasoner(onto)
    about = "Found while working out degrees, where different names are different individuals."
    _section(onto, "Clashes", reasoner.clashes, about)
    _section(onto, "Axioms that the degrees do not use in full", reasoner.unused, opened=False)
    return [
        "logic = wb.check_logic(project.ontology)",
        f"reasoner = wb.Reasoner(project.ontology, logic={choices.chosen('logic')!r})",
        "logic.table, logic.repairs, project.ontology.problems, reasoner.clashes",
    ]


def _verdict(logic: Soundness) -> None:
    show = st.error if logic.faults else st.warning if logic.doubts else st.success
    show(md(logic.summary))
    if logic.meaning:
        st.caption(logic.meaning)


def _faults(logic: Soundness) -> None:
    onto, fault = logic.ontology, logic.faults[0]
    if len(logic.faults) > 1:
        titles = {iri: fault_sentence(onto, iri) for iri in logic.faults}
        fault = widgets.choose(f"Root causes ({len(titles):,})", titles, key="ontology:fault")
    else:
        st.subheader(md(fault_sentence(onto, fault)), anchor=False)
    if heirs := [label(onto, iri) for iri, roots in logic.causes.items() if fault in roots]:
        st.caption(f"It also empties {counted(len(heirs), 'class')}: {md(listing(heirs))}.")
    why, how = st.columns(2, gap="medium", border=True)
    with why, widgets.problems_shown():
        st.markdown("**Why**")
        with widgets.progress_bar() as progress:
            reasons = logic.explain(fault, progress=progress)
        for said, written in reasons.lines:
            st.markdown(f"{md(said)}  \n:gray[:small[{md(written)}]]")
        with how, widgets.problems_shown():
            st.markdown("**Any one of these mends it**")
            with widgets.progress_bar() as progress:
                repairs = logic.repairs_for(fault, progress=progress)
            for place, repair in enumerate(repairs[:_SHOWN]):
                _offer(repair, place)


def _offer(repair: Repair, place: int) -> None:
    def mend() -> None:
        if session.project().get("ontology").fingerprint != repair.ontology.fingerprint:
            raise WorkbenchError("The ontology has changed. Look at its repairs again.")
        session.revise(f"Remove: {repair.text}", ontology=repair.apply())
        session.notify(f"Removed: {repair.text}")

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        loss = f"Loses about {counted(repair.loses, 'statement')}."
        st.markdown(f"{md(repair.text)}  \n:gray[:small[{loss}]]", width="stretch")
        action = partial(widgets.action, "Remove", mend, f"repair:{place}")
        action(type="secondary" if place else "primary")


def _section(
    onto: Ontology, title: str, table: pd.DataFrame, about: str = "", opened: bool = True
) -> None:
    if table.empty:
        return
    with st.expander(f"{title} ({len(table):,})", expanded=opened):
        if about:
            st.caption(about)
        shown = table.head(choices.SHOWN_ROWS).copy()
        for column in {"entity", "individual"} & set(shown):
            shown[column] = [label(onto, term) for term in shown[column]]
        st.dataframe(shown.rename(columns=str.capitalize), hide_index=True)
        widgets.download_table("Download", table, f"{onto.name} {title}", f"ontology:{title}")
