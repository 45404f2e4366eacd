"""Completeness over all the relations of an ontology, and between two versions of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from workbench.completeness.contexts.links import Links
from workbench.completeness.contexts.relations import (
    ALPHA,
    RESTRICTIONS,
    SUBCLASSES,
    TYPES,
    property_names,
    relation_context,
)
from workbench.completeness.gap_rules import gap_rules
from workbench.completeness.report import Report, cells_of, check_completeness, missing_facts
from workbench.core.arguments import Share, Whole, checked
from workbench.core.errors import WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.core.results import Result
from workbench.core.sparse import Indices
from workbench.core.words import counted
from workbench.ontology.store import Ontology
from workbench.reasoning.full.changes import with_sound_changes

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
        """The suggestions of all relations, the most probable first. A fact that inverse or
        equivalent properties both suggest is listed once."""
        tables = [
            report.table.assign(
                relation=name, statement=_statements(report), fact=_facts(name, report)
            )
            for name, report in self.reports.items()
        ]
        if not tables:
            return pd.DataFrame(columns=_SUGGESTED)
        table = pd.concat(tables).sort_values("probability", ascending=False, kind="stable")
        table = table[~table.pop("fact").duplicated()]
        return table[[*_SUGGESTED, *table.columns.drop(_SUGGESTED)]].reset_index(drop=True)

    @checked
    def apply(self, rows: pd.DataFrame) -> Ontology:
        """Returns the ontology with these ``rows`` of ``suggestions`` added.

        One that would empty a class or bring a contradiction, alone or with those before it, is
        left out, and a ``wb.HeldBack`` warning says why.
        """
        cells = cells_of(rows, "relation", "object", "attribute")
        if not self.reports or any(cell[0] not in self.reports for cell in cells):
            raise WorkbenchError("These rows are not among the suggestions of this check.")
        changes = [self.reports[str(relation)].triples(*cell) for relation, *cell in cells]
        return with_sound_changes(next(iter(self.reports.values()))._meaning.onto, changes)

    @property
    def likely_missing(self) -> int:
        return sum(report.likely_missing for report in self._counted)

    @property
    def _counted(self) -> list[Report]:
        """Of the relations that hold the same facts, the one that misses most."""
        reports = sorted(self.reports.items(), key=lambda named: named[1]._expected)
        return list({_reading(*named)[0]: named[1] for named in reports}.values())

    @property
    def left_out(self) -> int:
        """How many likely suggestions did not fit among the top of their relation."""
        return sum(report.left_out for report in self.reports.values())

    @property
    def indicator(self) -> int:
        """The sum of the paper's Fs over the relations."""
        return int(self.table["indicator"].sum())

    @property
    def summary(self) -> str:
        if not self.reports:
            return "No relation holds any facts, so there is nothing to check."
        return f"{missing_facts(self._counted)} in {counted(len(self.reports), 'relation')}."


@checked
def check_ontology(
    onto: Ontology,
    relations: Iterable[str] | None = None,
    *,
    top: Whole | None = 100,
    alpha: Share = ALPHA,
    threshold: float | None = None,
    seed: Whole = 0,
    progress: Progress = silent,
) -> Overview:
    """Look for missing facts in several relations of an ontology.

    - ``onto``: the ontology.
    - ``relations``: names that ``wb.relation_context`` takes. By default they are the types, the
      subclass links, the existential restrictions and each object property, where any fact is
      stated.
    - ``top``: how many suggestions to keep for each relation.
    - ``alpha``: the degree, above 0, from which a fuzzy fact counts as a cross.
    - ``threshold``: the paper's p, the least importance that counts towards ``.indicator``. By
      default it is the mean.
    - ``seed``: picks the facts that are hidden while the ranking calibrates itself.
    - ``progress``: a function that is told the share done and the current step.

    Returns an overview. Its ``.table`` has a row a relation, ``.suggestions`` joins the suggestions
    of all, and ``.reports`` holds each relation's result of ``wb.check_completeness``.

    >>> import workbench as wb
    >>> onto = wb.load_example("wildlife").ontology
    >>> list(wb.check_ontology(onto, ["rdf:type"]).reports)
    ['rdf:type']
    """
    if relations is None:
        wanted = {name: name for name in (TYPES, SUBCLASSES, RESTRICTIONS)} | property_names(onto)
    else:
        wanted = {name: name for name in relations}
    reports = {}
    for done, (name, relation) in enumerate(wanted.items()):
        progress(done / len(wanted), f"Checking {name}")
        context = relation_context(onto, relation, alpha=alpha)
        if relations is not None or context.meaning.stated.nnz:
            reports[name] = check_completeness(context, top, threshold=threshold, seed=seed)
    return Overview(reports)


@checked
def compare_versions(earlier: Overview, later: Overview) -> pd.DataFrame:
    """Compare the results of ``wb.check_ontology`` for an ``earlier`` and a ``later`` version.

    Returns a table with a row a relation: the facts ``added`` and ``removed``, how many of the
    added ones were ``foreseen`` among the earlier suggestions, and both versions' figures.

    >>> import workbench as wb
    >>> onto = wb.load_example("wildlife").ontology
    >>> earlier = wb.check_ontology(onto, ["rdf:type"])
    >>> richer = onto.edit(add=earlier.reports["rdf:type"].triples("Jaguar", "Predator"))
    >>> wb.compare_versions(earlier, wb.check_ontology(richer, ["rdf:type"])).foreseen.tolist()
    [1]
    """
    rows, figures = [], ("likely_missing", "indicator")
    for name in {**later.reports, **earlier.reports}:
        before, after = earlier.reports.get(name), later.reports.get(name)
        old, new = (
            _cells(r, *r.context.crosses.nonzero()) if r else set() for r in (before, after)
        )
        suggested = _cells(before, before.rows, before.columns) if before else set()
        values = [getattr(report, figure, 0) for figure in figures for report in (before, after)]
        rows.append((name, len(new - old), len(old - new), len((new - old) & suggested), *values))
    sides = [f"{figure}_{side}" for figure in figures for side in ("before", "after")]
    return pd.DataFrame(rows, columns=["relation", "added", "removed", "foreseen", *sides])


def _reading(name: str, report: Report) -> tuple[str, bool]:
    """What stands for all the relations with this one's facts, and whether it runs backwards."""
    meaning = report.context.meaning
    return meaning.reading if isinstance(meaning, Links) else (name, False)


def _facts(name: str, report: Report) -> list[tuple[object, ...]]:
    relation, backwards = _reading(name, report)
    objects, attributes = report.context.identities()
    ends = [objects[report.rows], attributes[report.columns]][:: -1 if backwards else 1]
    return [(relation, *cell) for cell in zip(*ends, strict=True)]


def _statements(report: Report) -> list[str]:
    cells = zip(report.table["object"], report.table["attribute"], strict=True)
    phrase = gap_rules(report.context).phrase
    return [f"“{name}” {phrase(f'“{other}”')}" for name, other in cells]


def _cells(report: Report, rows: Indices, columns: Indices) -> set[tuple[object, object]]:
    """Cells in the terms that stay the same between versions."""
    objects, attributes = report.context.identities()
    return set(zip(objects[rows], attributes[columns], strict=True))
