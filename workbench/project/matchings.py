"""What a project keeps for matching its ontology with a second one."""

from typing import Any

import pandas as pd

from workbench.core.errors import WorkbenchError, listing
from workbench.matching.alignment import (
    ACCEPTED,
    REJECTED,
    Alignment,
    Answers,
    Pair,
    pairs_of,
    rival_groups,
)
from workbench.matching.inventory import KINDS, comparable, inventory
from workbench.matching.solvers.solution import Settings
from workbench.project.project import Project
from workbench.project.reviews import Review, Row, Verdict

OTHER, SETTINGS, REFERENCE = "other_ontology", "matching", "reference"
SEED, BACKGROUND = "seed_alignment", "background_ontology"


class MatchingReview(Review):
    """Under "at most one match", accepting a pair takes back the accepted pairs that rival it."""

    def __init__(self, project: Project) -> None:
        super().__init__(project, "matching", ["source", "target", "relation"])

    def keys(self, rows: pd.DataFrame) -> list[str]:
        return super().keys(_related(rows))

    def rows(self, verdict: Verdict) -> pd.DataFrame:
        return _related(super().rows(verdict))

    def title(self, row: Row) -> str:
        source, target = (row.get(f"{end}_label", row[end]) for end in ("source", "target"))
        return f"“{source}” {row.get('relation', '=')} “{target}”"

    def displaced(self, rows: pd.DataFrame) -> pd.DataFrame:
        if not matching_settings(self.project)["one_to_one"]:
            return rows[:0]
        new, old = _equalities(rows), _equalities(self.rows("accepted"))
        for pairs in rival_groups(pairs_of(new)):
            titles = [self.title(row) for _, row in _with_pairs(new, pairs).iterrows()]
            raise WorkbenchError(
                f"{listing(titles)} cannot all be accepted, as each entity may have at most one "
                "match. Accept one of them."
            )
        shared = old.source.isin(new.source) | old.target.isin(new.target)
        return old[shared].drop(_with_pairs(old, pairs_of(new)).index)

    def rivals(self) -> list[pd.DataFrame]:
        """The groups of accepted pairs that break the setting "at most one match"."""
        if not matching_settings(self.project)["one_to_one"]:
            return []
        same = [pair for pair, answer in _answers(self.project).items() if answer]
        accepted = _equalities(self.rows("accepted"))
        return [_with_pairs(accepted, pairs) for pairs in rival_groups(same)]


def matching_settings(project: Project) -> dict[str, Any]:
    defaults = {**vars(Settings()), "kinds": list(KINDS)}
    stored = project.get(SETTINGS, {})
    return {name: stored.get(name, default) for name, default in defaults.items()}


def match_options(project: Project) -> dict[str, Any]:
    """The keyword arguments of ``match`` that repeat the Matching page's result."""
    return matching_settings(project) | {
        "answers": _answers(project),
        "seed": _seed(project),
        "background": project.get(BACKGROUND),
    }


def _answers(project: Project) -> Answers:
    """The verdicts on whether entities that the two ontologies have are the same."""
    sides = inventory(project.get("ontology")), inventory(project.get(OTHER))
    review = MatchingReview(project)
    return {
        pair: same
        for same, rows in ((True, review.rows("accepted")), (False, review.rows("rejected")))
        for pair in pairs_of(_equalities(rows))
        if comparable(sides, *pair)
    }


def _seed(project: Project) -> Alignment | None:
    """The seed under the verdicts, which so reach even rows that the matcher cannot weigh."""
    if (stored := project.get(SEED)) is None:
        return None
    seed, review = Alignment(stored), MatchingReview(project)
    records = seed.records.copy()
    for either_way in (seed.records, seed.reversed().records):
        records.loc[review.among(either_way, "accepted").index, "status"] = ACCEPTED
        records.loc[review.among(either_way, "rejected").index, "status"] = REJECTED
    return Alignment(records)


def _related(rows: pd.DataFrame) -> pd.DataFrame:
    """A pair that names no relation is an equality."""
    return rows.assign(relation=rows["relation"].fillna("=") if "relation" in rows else "=")


def _equalities(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[_related(rows)["relation"] == "="]


def _with_pairs(rows: pd.DataFrame, pairs: list[Pair]) -> pd.DataFrame:
    wanted = set(pairs)
    return rows.loc[[pair in wanted for pair in pairs_of(rows)]]
