"""What a project keeps for its completeness check, and the check that follows from it."""

from typing import Any, TypeAlias

import pandas as pd

from workbench.completeness.contexts.relations import ALPHA
from workbench.completeness.overview import Overview, check_ontology
from workbench.completeness.report import check_completeness
from workbench.core.progress import Progress, silent
from workbench.fca.context import Context
from workbench.fca.scaling import measured_columns
from workbench.ontology.store import Ontology
from workbench.project.project import Project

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
}


def completeness_settings(project: Project) -> dict[str, Any]:
    return _DEFAULTS | project.get(SETTINGS, {})


def checked_subject(project: Project) -> Subject | None:
    """The ontology or the table, whichever the project has or prefers."""
    table = project.get(TABLE)
    if table is not None and completeness_settings(project)["prefer_table"]:
        return table
    return table if project.ontology is None else project.ontology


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
    context = Context(subject, dict.fromkeys(measured_columns(subject), scale))
    return Overview({TABLE_RELATION: check_completeness(context, threshold=threshold)})


def project_overview(project: Project) -> Overview | None:
    """What the Completeness page shows, or None for a project with nothing to check."""
    subject = checked_subject(project)
    return None if subject is None else check_subject(subject, **check_options(project))
