"""Adding a class, and adding, changing or removing an axiom in Manchester syntax."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from workbench.core.errors import WorkbenchError
from workbench.ontology.axioms.model import Axiom
from workbench.ontology.axioms.text import manchester
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import write_name
from workbench.reasoning.editing import axioms_about, with_axiom, with_class, without_axiom
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.actions import once
from workbench.ui.text import md

_NAME, _AXIOM = "ontology:new-class", "ontology:axiom"
_LISTED = 500


def new_class(onto: Ontology, parent: str | None, select: Callable[[str], None]) -> None:
    """A button that opens the form for a class, by default under ``parent``."""

    def add() -> None:
        under = parent if fields.drafted(f"{_NAME}:under", True) else None
        name = fields.drafted(_NAME, "")
        edited, iri = with_class(session.project().get("ontology"), name, under)
        session.revise(f"Add the class {name}", ontology=edited)
        fields.forget(_NAME)
        select(iri)

    with st.popover("New class", icon=":material/add:"):
        fields.text("Name of the class", *fields.draft(_NAME, ""))
        if parent:
            fields.checkbox(
                f"Under {md(label(onto, parent))}", *fields.draft(f"{_NAME}:under", True)
            )
        widgets.action("Add the class", add, type="primary")


def axiom_editor(onto: Ontology, iri: str) -> None:
    """Choose one of an entity's axioms to change or remove, or none to add another."""
    known = axioms_about(onto, iri)[:_LISTED]
    texts = {manchester(onto, axiom): axiom for axiom in known}
    key = f"{_AXIOM}:{iri}"
    chosen, choose, _ = fields.draft(f"{key}:chosen", None)
    chosen = chosen if chosen in texts else None
    titles: dict[str | None, str] = {text: text or "A new axiom" for text in (None, *texts)}
    fields.choice("Axiom", titles, chosen, choose, f"{key}:chosen")
    draft, old = f"{key}:text:{chosen}", texts.get(chosen or "")
    fields.text(
        "In Manchester syntax",
        *fields.draft(draft, chosen or ""),
        placeholder=f"{write_name(onto, iri, 'classes')} SubClassOf …",
        help="Use SubClassOf, EquivalentTo, DisjointWith, Domain, Range or Type, with and, or, "
        "not, some, only, value, min, max and exactly. Put a name with spaces in single quotes.",
    )
    with st.container(horizontal=True):
        save = partial(_save, key, draft, chosen or "", old)
        st.button(
            "Change the axiom" if old else "Add the axiom",
            key=once("axiom"),
            type="primary",
            on_click=save,
        )
        if old:
            widgets.action("Remove the axiom", partial(_remove, key, old))
    if refusal := st.session_state.pop(f"{_AXIOM}:refusal", None):
        st.error("\n- ".join(map(md, refusal.splitlines())))


def _save(key: str, draft: str, first: str, old: Axiom | None) -> None:
    text = fields.drafted(draft, first)
    try:
        edited, doubt = with_axiom(session.project().get("ontology"), text, old)
    except WorkbenchError as error:
        st.session_state[f"{_AXIOM}:refusal"] = error.cause
        return
    session.revise(f"{'Change an axiom to' if old else 'Add'} {text}", ontology=edited)
    session.notify(f"Saved, but not checked in full. {doubt}" if doubt else f"Saved: {text}")
    fields.forget(key)


def _remove(key: str, axiom: Axiom) -> None:
    onto = session.project().get("ontology")
    session.revise(f"Remove {manchester(onto, axiom)}", ontology=without_axiom(onto, axiom))
    session.notify(f"Removed: {manchester(onto, axiom)}")
    fields.forget(key)
