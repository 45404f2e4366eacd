"""What a project keeps for its completeness check, and the check that follows from it."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import pandas as pd

from workbench.completeness.contexts.relations import ALPHA
from workbench.completeness.overview import Overview, check_ontology
from workbench.completeness.report import check_completeness
from workbench.completeness.verdicts import after_review, facts_of
from workbench.core.progress import Progress, silent
from workbench.fca.context import Context
from workbench.fca.scaling import DEGREES, degree_columns, measured_columns
from workbench.ontology.store import Ontology
from workbench.project.project import Project
from workbench.project.reviews import Review, Row

SETTINGS, TABLE, EARLIER_TABLE, EARLIER_ONTOLOGY = (
    "completeness",
    "context",
    "earlier_context",
    "earlier_ontology",
)
TABLE_RELATION = "Table"

Subject: TypeAlias = Ontology | pd.DataFrame

_DEFAULTS = {
    "prefer_table": False,
    "relation": "",
    "alpha": ALPHA,
    "threshold": None,
    "scale": "bins",
    "top": 100,
}


class GapReview(Review):
    """The verdicts on the gaps of an ontology or a table. A fact has one in all relations."""

    def __init__(self, project: Project, subject: Subject) -> None:
        topic = "completeness" if isinstance(subject, Ontology) else "completeness of the table"
        super().__init__(project, topic, ["relation", "object", "attribute"])

    def keys(self, rows: pd.DataFrame) -> list[str]:
        return list(map("\t".join, facts_of(rows)))

    def title(self, row: Row) -> str:
        return row["statement"]

    def terms(self, row: Row) -> Iterable[str]:
        return row["object_iri"], row["attribute_iri"]

    def options(self) -> dict[str, Any]:
        """The keyword arguments of ``after_review`` that give what the project shows."""
        accepted, rejected = facts_of(self.rows("accepted")), facts_of(self.rows("rejected"))
        top = completeness_settings(self.project)["top"]
        return {"accepted": accepted, "rejected": rejected, "top": top}


def completeness_settings(project: Project) -> dict[str, Any]:
    return _DEFAULTS | project.get(SETTINGS, {})


def checked_subject(project: Project) -> Subject | None:
    """The ontology or the table, whichever the project has or prefers."""
    table = project.get(TABLE)
    if table is not None and completeness_settings(project)["prefer_table"]:
        return table
    return table if project.ontology is None else project.ontology


def subject_title(subject: Subject) -> str:
    """What to call the thing that is checked."""
    if isinstance(subject, Ontology):
        return f"the ontology “{subject.name}”"
    name = subject.attrs.get("name")
    return f"the cross table “{name}”" if name else "the cross table"


def check_options(project: Project) -> dict[str, Any]:
    """The settings that bear on the result, as keyword arguments of :func:`check_subject`."""
    settings = completeness_settings(project)
    return {name: settings[name] for name in ("alpha", "threshold", "scale")}


def check_subject(
    subject: Subject,
    relations: list[str] | None = None,
    *,
    alpha: float,
    threshold: float | None,
    scale: str,
    progress: Progress = silent,
) -> Overview:
    """Check an ontology's relations, or a table as one relation."""
    if isinstance(subject, Ontology):
        return check_ontology(
            subject, relations, alpha=alpha, threshold=threshold, progress=progress
        )
    context = scaled(subject, scale)
    return Overview({TABLE_RELATION: check_completeness(context, threshold=threshold)})


def scaled(table: pd.DataFrame, scale: str) -> Context:
    """The context in which to look for gaps, where degrees are numbers like any others."""
    scales = dict.fromkeys(degree_columns(table), "nominal")
    return Context(table, scales | dict.fromkeys(measured_columns(table), scale))


def with_degrees(table: pd.DataFrame, scale: str, digits: int | None) -> Context:
    """The context that keeps a table's degrees, as they are or rounded."""
    graded = degree_columns(table)
    scales = dict.fromkeys(measured_columns(table), scale) | dict.fromkeys(graded, DEGREES)
    return Context(table if digits is None else table.round(dict.fromkeys(graded, digits)), scales)


def project_overview(project: Project) -> Overview | None:
    """What the Completeness page shows, or None for a project with nothing to check."""
    if (subject := checked_subject(project)) is None:
        return None
    overview = check_subject(subject, **check_options(project))
    return after_review(overview, **GapReview(project, subject).options())
