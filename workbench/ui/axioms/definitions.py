"""Reading the definitions that were learned, and accepting one."""

from functools import partial

import pandas as pd
import streamlit as st

from workbench.axioms.classes.definitions import Definitions
from workbench.core.errors import WorkbenchError
from workbench.drawing.shapes import percent
from workbench.ontology.store import Ontology
from workbench.project.axioms import definitions
from workbench.ui import session, widgets
from workbench.ui.axioms import examples
from workbench.ui.controls import fields
from workbench.ui.controls.actions import once
from workbench.ui.review.listing import Action, Column
from workbench.ui.review.step import apply_step, reject, review_step
from workbench.ui.text import md

_CASES_SHOWN = 8
_NAME = "definitions:name"
_COLUMNS = {
    "sentence": Column("Definition"),
    "f1": Column("F1", "score", "How well it fits these examples: 1 if it makes no error."),
}


def definitions_step(onto: Ontology) -> None:
    """From the choice of examples to an accepted definition."""
    if (found := examples.current_definitions(onto)) is None:
        return
    st.markdown(f"**{md(found.sentence)}** {md(found.fit())} {md(found.outlook)}")
    st.caption(md(" ".join(found.notes)))
    _review(onto, found)
    given = "".join(f", {name}={value!r}" for name, value in examples.arguments(onto).items())
    widgets.python_lines([f"found = wb.learn_class(project.ontology{given})", "found.table"])


def _review(onto: Ontology, found: Definitions) -> None:
    review = definitions.DefinitionReview(session.project())

    def as_class(rows: pd.DataFrame, members: bool = False) -> list[str]:
        return review.accept_as_class(found, fields.drafted(_NAME, ""), rows, members)

    def name_field(rows: pd.DataFrame) -> pd.DataFrame:
        hint = definitions.suggested_name(found)
        fields.text("Name it", *fields.draft(_NAME, ""), placeholder=hint, width=220)
        return rows

    review_step(
        review,
        definitions.proposals(found),
        columns=_COLUMNS,
        question=lambda row: row.sentence,
        explain=partial(_explain, onto, found),
        actions=[
            Action("Accept as a class", as_class, primary=True),
            Action(
                "Accept with its members",
                partial(as_class, members=True),
                lambda row: "Accept with its members" if row.closed_world else None,
            ),
            Action(
                "Accept as probable",
                lambda rows: review.accept_as_probable(found, fields.drafted(_NAME, ""), rows),
                lambda row: f"Accept as {percent(row.probability)} probable",
            ),
            reject(review),
        ],
        narrow=name_field,
        also_search=["expression"],
    )
    apply_step(review)


def _explain(onto: Ontology, found: Definitions, row: pd.Series) -> None:
    st.code(row.expression, language=None, wrap_lines=True)
    st.caption(found.fit(row.place))
    if row.closed_world:
        st.info(
            f"{md(found.assumption(row.place))} OWL does not, so a reasoner may leave the class "
            "empty. **Accept with its members** also states who is in it today.",
            icon=":material/info:",
        )
    errors = found.errors(row.place)
    for column, kind in zip(st.columns(2), ("missed", "wrongly taken"), strict=True):
        names = errors.label[errors.error == kind].tolist()
        column.caption(
            f"**{kind.capitalize()}**"
            + f" (the first {_CASES_SHOWN})" * (len(names) > _CASES_SHOWN)
        )
        column.text("\n".join(names[:_CASES_SHOWN]) or "None")
    with st.container(horizontal=True):
        st.button(
            "Add as a node",
            key=once(f"definitions:node:{row.expression}"),
            icon=":material/add_circle:",
            help="Adds a node for this definition to the network on the Design page.",
            on_click=_add_node,
            args=(onto, found, row.place),
        )
        if len(errors):
            widgets.download_table("Errors, as CSV", errors, "errors of a definition")


def _add_node(onto: Ontology, found: Definitions, row: int) -> None:
    try:
        name = fields.drafted(_NAME, "")
        parts = definitions.with_definition_node(onto, session.project().network, found, row, name)
    except WorkbenchError as error:
        session.notify(f"No node was added. {error.cause}")
        return
    session.revise("Add a node for a learned definition", **parts)
    session.notify(
        "The node is now in Design. It has seen these examples, so a network's cross-validated "
        "figures for them will be optimistic."
    )
