"""What is checked and how: the table or the ontology, the settings, and the relation in view."""

from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

import workbench as wb
from workbench.completeness.contexts.relations import KINDS, TITLES, USES
from workbench.completeness.degrees import is_graded
from workbench.completeness.overview import Overview
from workbench.completeness.report import Report
from workbench.completeness.verdicts import after_review
from workbench.core.files import Source, file_name
from workbench.core.progress import Progress
from workbench.fca.formats import context_table
from workbench.fca.scaling import measured_columns
from workbench.project import completeness as stored
from workbench.ui import session, widgets
from workbench.ui.controls import fields
from workbench.ui.controls.numbers import typed_number
from workbench.ui.files.reading_report import show_reading
from workbench.ui.text import md

_kept = partial(widgets.setting, stored.SETTINGS)
_SCALES = {"bins": "Four ranges", "ordinal": "At least", "interordinal": "At least, and below"}


class View(NamedTuple):
    """What every panel works on: all relations, and the ``chosen`` ones."""

    subject: stored.Subject
    overview: Overview
    chosen: Overview

    @property
    def relation(self) -> str:
        """The chosen relation; of several, the one with the most facts."""
        reports = self.chosen.reports
        return max(reports, key=lambda name: reports[name].context.crosses.nnz)

    @property
    def report(self) -> Report:
        return self.chosen.reports[self.relation]

    def name_relation(self) -> None:
        """For a panel that shows one relation although all are chosen."""
        if len(self.chosen.reports) > 1:
            title = md(TITLES.get(self.relation, self.relation))
            st.markdown(f"**{title}.** Choose another relation above.")

    def name_cut(self) -> None:
        """For a panel that takes facts as true or not, although some have degrees."""
        onto, alpha = self.subject, stored.completeness_settings(session.project())["alpha"]
        graded = session.cached(_any_graded)
        if isinstance(onto, wb.Ontology) and graded(onto, list(self.chosen.reports)):
            st.caption(
                f"Here a fuzzy fact counts as true from the degree {alpha:g}, and as not stated "
                "below it. **Files and settings** changes that."
            )

    @property
    def review(self) -> stored.GapReview:
        return stored.GapReview(session.project(), self.subject)

    @property
    def key(self) -> str:
        """For widgets whose values mean nothing in another context."""
        return self.report.context.fingerprint


def _any_graded(onto: wb.Ontology, relations: list[str]) -> bool:
    return any(is_graded(onto, relation) for relation in relations)


def read_table(source: Source) -> pd.DataFrame:
    """A context file, once it is sure to give a context."""
    table = context_table(source)
    stored.scaled(table, "bins")
    table.attrs["name"] = file_name(source)
    return table


def choose_table() -> None:
    project = session.project()

    def take(source: Source) -> None:
        settings = project.get(stored.SETTINGS, {}) | {"prefer_table": True}
        parts = {stored.TABLE: read_table(source), stored.SETTINGS: settings}
        session.edit(f"Load {file_name(source)}", **parts)

    hint = "A .cxt, .cex or .slf file, or a CSV or Excel table with a row for each object."
    name = "" if (table := project.get(stored.TABLE)) is None else table.attrs.get("name", "")
    widgets.upload("Cross table", stored.TABLE, take, in_view=name, hint=hint)


def name_subject(subject: stored.Subject) -> None:
    st.markdown(f"Checking **{md(stored.subject_title(subject))}**.")
    if not isinstance(subject, wb.Ontology):
        show_reading(subject)


def settings_panel(subject: stored.Subject) -> None:
    project = session.project()
    settings = stored.completeness_settings(project)
    files, numbers = st.columns(2, gap="medium")
    with files:
        choose_table()
    with numbers:
        if isinstance(subject, wb.Ontology):
            st.slider(
                "A fuzzy fact counts from the degree",
                0.05,
                1.0,
                settings["alpha"],
                0.05,
                **_kept("alpha"),
            )
        elif measured_columns(subject):
            widgets.choose("Numbers become", _SCALES, settings["scale"], **_kept("scale"))
        fields.number(
            "Least importance F that counts towards Fs",
            settings["threshold"],
            partial(change_setting, "threshold"),
            "completeness:threshold",
            partial(typed_number, least=0),
            optional=True,
            placeholder="the mean",
        )
        fields.number(
            "Most suggestions for each relation",
            settings["top"],
            partial(change_setting, "top"),
            "completeness:top",
            partial(typed_number, least=1, whole=True),
        )


def change_setting(name: str, value: object) -> None:
    session.update(stored.SETTINGS, {name: value})


def subject_switch() -> None:
    project = session.project()
    if project.ontology is not None and stored.TABLE in project.parts:
        chosen = stored.completeness_settings(project)["prefer_table"]
        st.toggle("Check the cross table instead of the ontology", chosen, **_kept("prefer_table"))


def checked(subject: stored.Subject, relations: list[str] | None = None) -> Overview:
    """The check as the verdicts leave it. A verdict does not rank anything again."""
    project = session.project()
    options, verdicts = stored.check_options(project), stored.GapReview(project, subject).options()
    with widgets.progress_bar() as progress:
        return _reviewed(subject, relations, options, verdicts, _progress=progress)


@session.cached
def _reviewed(
    subject: stored.Subject,
    relations: list[str] | None,
    options: dict[str, Any],
    verdicts: dict[str, Any],
    _progress: Progress,
) -> Overview:
    return after_review(_check(subject, relations, options, _progress=_progress), **verdicts)


@session.cached
def _check(
    subject: stored.Subject,
    relations: list[str] | None,
    options: dict[str, Any],
    _progress: Progress,
) -> Overview:
    return stored.check_subject(subject, relations, **options, progress=_progress)


def choose_relation(subject: stored.Subject, overview: Overview) -> View:
    if not isinstance(subject, wb.Ontology):
        return View(subject, overview, overview)
    titles = {"": "All relations"} | {n: TITLES.get(n, n) for n in [*overview.reports, KINDS, USES]}
    last = stored.completeness_settings(session.project())["relation"]
    name = last if last in titles else ""
    save = partial(change_setting, "relation")
    fields.choice("Relation", titles, name, save, "completeness:relation")
    if not name:
        return View(subject, overview, overview)
    reports = overview.reports if name in overview.reports else checked(subject, [name]).reports
    return View(subject, overview, Overview({name: reports[name]}))
