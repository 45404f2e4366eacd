"""Completeness over all the relations of an ontology, and between two versions of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from workbench.completeness.contexts.relations import (
    ALPHA,
    RESTRICTIONS,
    SUBCLASSES,
    TYPES,
    property_names,
    relation_context,
)
from workbench.completeness.report import Report, check_completeness, missing_facts
from workbench.core.progress import Progress, silent
from workbench.core.results import Result
from workbench.ontology.store import Ontology

_FIGURES = ["objects", "attributes", "facts", "likely_missing", "threshold", "indicator"]
_SUGGESTED = ["relation", "object", "attribute", "score", "probability", "statement", "reason"]


@dataclass(frozen=True, eq=False, repr=False)
class Overview(Result):
    """A report for each relation. ``table`` has a row for each, most likely missing first."""

    reports: Mapping[str, Report]

    @cached_property
    def table(self) -> pd.DataFrame:
        rows = [
            (
                name,
                *r.context.shape,
                r.context.crosses.nnz,
                r.likely_missing,
                r.threshold,
                r.indicator,
            )
            for name, r in self.reports.items()
        ]
        table = pd.DataFrame(rows, columns=["relation", *_FIGURES])
        return table.sort_values(
            "likely_missing", ascending=False, kind="stable", ignore_index=True
        )

    @cached_property
    def suggestions(self) -> pd.DataFrame:
        """The suggestions of all relations, the most probable first."""
        tables = [
            report.table.assign(relation=name, statement=_statements(report))
            for name, report in self.reports.items()
        ]
        if not tables:
            return pd.DataFrame(columns=_SUGGESTED)
        table = pd.concat(tables).sort_values("probability", ascending=False, kind="stable")
        return table[[*_SUGGESTED, *table.columns.drop(_SUGGESTED)]].reset_index(drop=True)

    @property
    def likely_missing(self) -> int:
        return sum(report.likely_missing for report in self.reports.values())

    @property
    def indicator(self) -> int:
        """The sum of the paper's Fs over the relations."""
        return int(self.table["indicator"].sum())

    @property
    def summary(self) -> str:
        if not self.reports:
            return "No relation holds any facts, so there is nothing to check."
        count = f"{len(self.reports):,} relation{'s' * (len(self.reports) > 1)}"
        return f"{missing_facts(self.likely_missing)} in {count}."


def check_ontology(
    onto: Ontology,
    relations: Iterable[str] | None = None,
    *,
    top: int = 100,
    alpha: float = ALPHA,
    threshold: float | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Overview:
    """Check several relations, keeping ``top`` suggestions of each.

    By default they are the types, the subclass links, the existential restrictions and the object
    properties, as far as any fact is stated. The other two contexts only regroup those facts.
    """
    if relations is None:
        wanted = {name: name for name in (TYPES, SUBCLASSES, RESTRICTIONS)} | property_names(onto)
    else:
        wanted = {name: name for name in ([relations] if isinstance(relations, str) else relations)}
    reports = {}
    for done, (name, relation) in enumerate(wanted.items()):
        progress(done / len(wanted), f"Checking {name}")
        context = relation_context(onto, relation, alpha=alpha)
        if relations is not None or context.meaning.stated.nnz:
            reports[name] = check_completeness(context, top, threshold=threshold, seed=seed)
    return Overview(reports)


def compare_versions(earlier: Overview, later: Overview) -> pd.DataFrame:
    """A row a relation: facts ``added`` and ``removed``, and both versions' figures.

    ``foreseen`` counts the added facts that were among the earlier version's suggestions.
    """
    rows = []
    for name in {**later.reports, **earlier.reports}:
        before, after = earlier.reports.get(name), later.reports.get(name)
        old, new = _facts(before), _facts(after)
        suggested = set(_suggested(before))
        figures = [
            getattr(report, figure, 0)
            for figure in ("likely_missing", "indicator")
            for report in (before, after)
        ]
        rows.append((name, len(new - old), len(old - new), len((new - old) & suggested), *figures))
    sides = [
        f"{figure}_{side}"
        for figure in ("likely_missing", "indicator")
        for side in ("before", "after")
    ]
    return pd.DataFrame(rows, columns=["relation", "added", "removed", "foreseen", *sides])


def _statements(report: Report) -> list[str]:
    cells = zip(report.table["object"], report.table["attribute"], strict=True)
    return [f"“{name}” {report.context.meaning.phrase(f'“{other}”')}" for name, other in cells]


def _facts(report: Report | None) -> set[tuple[object, object]]:
    if report is None:
        return set()
    (objects, attributes), (rows, columns) = (
        report.context.identities(),
        report.context.crosses.nonzero(),
    )
    return set(zip(objects[rows], attributes[columns], strict=True))


def _suggested(report: Report | None) -> Iterable[tuple[object, object]]:
    if report is None:
        return []
    objects, attributes = report.context.identities()
    return zip(objects[report.rows], attributes[report.columns], strict=True)
