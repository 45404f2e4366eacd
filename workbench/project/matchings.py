"""What a project keeps for matching its ontology with a second one."""

from typing import Any

import numpy as np
import pandas as pd

from workbench.core.errors import WorkbenchError, listing
from workbench.matching.alignment import (
    ACCEPTED,
    REJECTED,
    RELATIONS,
    Alignment,
    Claim,
    Pair,
    claims_of,
    pairs_of,
    rival_groups,
)
from workbench.matching.inventory import KINDS, inventory
from workbench.matching.solvers.solution import Settings
from workbench.matching.verdicts import can_hold
from workbench.project.project import Project
from workbench.project.reviews import Review, Row, Verdict

OTHER, SETTINGS, REFERENCE = "other_ontology", "matching", "reference"
SEED, BACKGROUND = "seed_alignment", "background_ontology"


class MatchingReview(Review):
    """Accepting a pair takes back its other accepted relation, and under "at most one match" the
    accepted equalities that rival it. An entity may be narrower than any number of others."""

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
        rows, old = _related(rows), self.rows("accepted")
        one_to_one, new = matching_settings(self.project)["one_to_one"], _equalities(rows)
        for pairs in rival_groups(pairs_of(new)) if one_to_one else ():
            self._refuse(_with_pairs(new, pairs), "each entity may have at most one match")
        distinct = rows[rows.relation.isin(list(RELATIONS))].drop_duplicates(self.identity)
        for pair in pairs_of(distinct[distinct.duplicated(["source", "target"])]):
            self._refuse(_with_pairs(distinct, [pair]), "a pair has only one relation")
        rival = old.source.isin(new.source) | old.target.isin(new.target)
        rival &= (old.relation == "=") & one_to_one
        restated = _with_pairs(old[old.relation.isin(list(RELATIONS))], pairs_of(distinct))
        again = np.isin(self.keys(old), self.keys(rows))
        return old[(rival | old.index.isin(restated.index)) & ~again]

    def _refuse(self, rows: pd.DataFrame, reason: str) -> None:
        titles = listing(self.title(row) for _, row in rows.iterrows())
        raise WorkbenchError(f"{titles} cannot all be accepted, as {reason}. Accept one of them.")

    def rivals(self) -> list[pd.DataFrame]:
        """The groups of accepted pairs that break the setting "at most one match"."""
        if not matching_settings(self.project)["one_to_one"]:
            return []
        same = [key for key, yes in _answers(self.project).items() if yes and len(key) == 2]
        accepted = _equalities(self.rows("accepted"))
        return [_with_pairs(accepted, pairs) for pairs in rival_groups(same)]


def matching_settings(project: Project) -> dict[str, Any]:
    defaults = {**vars(Settings()), "subsumption": True, "kinds": list(KINDS)}
    stored = project.get(SETTINGS, {})
    return {name: stored.get(name, default) for name, default in defaults.items()}


def match_options(project: Project) -> dict[str, Any]:
    """The keyword arguments of ``match`` that repeat the Matching page's result."""
    return matching_settings(project) | {
        "answers": _answers(project),
        "seed": _seed(project),
        "background": project.get(BACKGROUND),
    }


def _answers(project: Project) -> dict[Pair | Claim, bool]:
    """The verdicts on entities that the two ontologies have. Of a pair's accepted relations,
    which an older project may hold several of, the last counts."""
    sides = inventory(project.get("ontology")), inventory(project.get(OTHER))
    review = MatchingReview(project)
    accepted, rejected = (
        [claim for claim in claims_of(review.rows(verdict)) if can_hold(sides, claim)]
        for verdict in ("accepted", "rejected")
    )
    last = {claim[:2]: claim for claim in accepted}
    verdicts = dict.fromkeys(last.values(), True) | dict.fromkeys(rejected, False)
    return {claim[:2] if claim[2] == "=" else claim: yes for claim, yes in verdicts.items()}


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
