"""What a reviewer's answers and a seed alignment settle, before anything is weighed."""

from functools import cached_property

import numpy as np
import pandas as pd

from workbench.core.errors import Remedy, UnknownName, WorkbenchError, listing
from workbench.matching.alignment import (
    ACCEPTED,
    REJECTED,
    RELATIONS,
    Alignment,
    Answers,
    Claim,
    Pair,
    claims_of,
    pairs_of,
    rival_groups,
)
from workbench.matching.inventory import INDIVIDUAL, Sides, comparable
from workbench.matching.soundness import with_kinds
from workbench.ontology.names import label


class Verdicts:
    """``answers`` has pairs of IRIs as its keys, with a relation where that is not "="."""

    def __init__(self, sides: Sides, answers: Answers, seed: Alignment, one_to_one: bool) -> None:
        self._sides, self.seed = sides, seed
        self._claims = {resolved(sides, *key): yes for key, yes in answers.items()}
        self.answers = {c[:2] if c[2] == "=" else c: yes for c, yes in self._claims.items()}
        accepted = [claim for claim, yes in self._claims.items() if yes]
        relations: dict[Pair, Claim] = {}
        for claim in accepted:
            if (other := relations.setdefault(claim[:2], claim)) != claim:
                both = self._listed([other, claim])
                raise WorkbenchError(f"The answers accept both {both}. Accept one of them.")
        for pairs in rival_groups(c[:2] for c in accepted if one_to_one and c[2] == "="):
            listed = self._listed([(*pair, "=") for pair in pairs])
            raise WorkbenchError(
                f"The accepted pairs {listed} share an entity, which may have at most one match."
            ).offering(Remedy("Allow several matches", "one_to_one", False))
        known = np.array([comparable(sides, *pair) for pair in pairs_of(seed.records)], bool)
        self._weighed = known & (seed.records.relation == "=").to_numpy(bool)

    def followed_by(self, source: str, target: str, relation: str, yes: bool) -> Answers:
        """The answers with one more. A yes takes back any other yes on its pair."""
        new = resolved(self._sides, source, target, relation)
        kept = {c: old for c, old in self._claims.items() if not (yes and old and c[:2] == new[:2])}
        return kept | {new: yes}

    @cached_property
    def given(self) -> dict[tuple[int, int], float]:
        """The probability that two entities are the same, by their positions. What is settled to
        be narrower or broader is not the same."""
        rows, unequal = self.seed.records[self._weighed], links(self._sides, self.granted)
        certain = rows.status.map({ACCEPTED: 1.0, REJECTED: 0.0}).fillna(rows.probability)
        given = dict(zip(pairs_of(rows), certain, strict=True))
        given |= dict.fromkeys(pairs_of(unequal[unequal.status == ACCEPTED]), 0.0)
        given |= {c[:2]: float(yes) for c, yes in self._claims.items() if c[2] == "="}
        left, right = (side.position for side in self._sides)
        return {(left[a], right[b]): p for (a, b), p in given.items()}

    @cached_property
    def statuses(self) -> dict[Pair, str]:
        """Of the claims that two entities are the same."""
        rows = self.seed.records[self._weighed]
        answered = {c[:2]: _status(yes) for c, yes in self._claims.items() if c[2] == "="}
        return dict(zip(pairs_of(rows), rows.status, strict=True)) | answered

    @cached_property
    def stated(self) -> pd.DataFrame:
        """The rows that are not weighed: the seed's, and the answers on narrower and broader."""
        rows, (source, target) = self.seed.records[~self._weighed], self._sides
        answered = {claim: yes for claim, yes in self._claims.items() if claim[2] != "="}
        if not answered and rows.empty:
            return rows
        seeded = set(claims_of(rows))
        new = Alignment(claim for claim in answered if claim not in seeded).records
        new["source_label"] = source.labels[[source.position[iri] for iri in new.source]]
        new["target_label"] = target.labels[[target.position[iri] for iri in new.target]]
        rows = pd.concat([rows, with_kinds(source.onto, target.onto, new)], ignore_index=True)
        for place, claim in enumerate(claims_of(rows)):
            if claim in answered:
                rows.loc[place, ["status", "probability"]] = (
                    _status(yes := answered[claim]),
                    1.0 * yes,
                )
        return rows

    @cached_property
    def granted(self) -> pd.DataFrame:
        """The narrower and broader rows that stand whatever is found."""
        rows = self.stated[self.stated.relation.isin(["<", ">"]) & (self.stated.status != REJECTED)]
        return with_kinds(self._sides[0].onto, self._sides[1].onto, rows) if len(rows) else rows

    def _listed(self, claims: list[Claim]) -> str:
        source, target = (side.onto for side in self._sides)
        return listing(f"{label(source, a)} {sign} {label(target, b)}" for a, b, sign in claims)


def resolved(sides: Sides, source: str, target: str, relation: str = "=") -> Claim:
    """The IRIs of two entities that can correspond, each named in any of the usual ways."""
    if relation not in RELATIONS:
        raise UnknownName("relation", relation, RELATIONS)
    pair = sides[0].find(source), sides[1].find(target)
    if not comparable(sides, *pair):
        raise WorkbenchError(f"{source!r} and {target!r} are different kinds of entity.")
    if not can_hold(sides, claim := (*pair, relation)):
        raise WorkbenchError(f"Of {source!r} and {target!r} one is an individual, never narrower.")
    return claim


def can_hold(sides: Sides, claim: Claim) -> bool:
    """Whether a verdict can be given on it. Individuals are never narrower or broader."""
    if claim[2] not in RELATIONS or not comparable(sides, *claim[:2]):
        return False
    kinds = [side.kinds[side.position[iri]] for side, iri in zip(sides, claim[:2], strict=True)]
    return claim[2] == "=" or INDIVIDUAL not in kinds


def links(sides: Sides, rows: pd.DataFrame) -> pd.DataFrame:
    """The rows between entities of the two sides, with their positions ``i`` and ``j``."""
    rows = rows.loc[np.array([comparable(sides, *pair) for pair in pairs_of(rows)], bool)]
    return rows.assign(
        i=np.array([sides[0].position[iri] for iri in rows.source], int),
        j=np.array([sides[1].position[iri] for iri in rows.target], int),
    )


def _status(yes: bool) -> str:
    return ACCEPTED if yes else REJECTED
