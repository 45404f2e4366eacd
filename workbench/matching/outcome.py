"""What ``match`` gives: an alignment that knows its candidates and can take answers."""

from __future__ import annotations

import hashlib
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from workbench.core.sparse import Ints
from workbench.matching.alignment import (
    ACCEPTED,
    REJECTED,
    UNREVIEWED,
    Alignment,
    Answers,
    Pair,
    pairs_of,
)
from workbench.matching.evidence.reasons import explain
from workbench.matching.inventory import KINDS
from workbench.matching.solvers.model import logistic
from workbench.matching.solvers.solution import Settings, Solution

if TYPE_CHECKING:
    from workbench.matching.matcher import Matcher


class Matching(Alignment):
    """An alignment found by a :class:`Matcher`, most probable first."""

    def __init__(
        self,
        matcher: Matcher,
        solution: Solution,
        settings: Settings,
        answers: Answers,
        seed: Alignment,
    ) -> None:
        self.matcher, self.settings, self.answers, self.seed = matcher, settings, answers, seed
        self._solution = solution
        rows = np.flatnonzero(solution.chosen | (solution.evidence.given == 0))
        found = self._described(rows[np.argsort(-solution.probability[rows], kind="stable")])
        found = found[solution.chosen[found.index] | (found.status == REJECTED)]
        source, target = matcher.sides
        super().__init__(
            pd.concat([found, seed.records[~matcher.can_weigh(seed.records)]]),
            source_ontology=source.onto.iri or "",
            target_ontology=target.onto.iri or "",
        )

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of the ontologies, the candidates' probabilities and the records."""
        ontologies = "".join(side.onto.fingerprint for side in self.matcher.sides)
        content = (
            f"{ontologies}{super().fingerprint}".encode() + self._solution.probability.tobytes()
        )
        return hashlib.blake2b(content, digest_size=8).hexdigest()

    @cached_property
    def candidates(self) -> pd.DataFrame:
        """Every pair that was weighed, with its ``prior`` and whether it was ``chosen``."""
        rows = np.argsort(-self._solution.probability, kind="stable")
        return self._described(rows).reset_index(drop=True)

    def questions(self, count: int = 20) -> pd.DataFrame:
        """The open candidates whose answers would settle most, with ``information`` in bits."""
        from workbench.matching.solvers.questions import information

        solution = self._solution
        bits = information(solution.model, solution.probability)
        rows = np.flatnonzero(bits > 0)
        rows = rows[np.argsort(-bits[rows], kind="stable")[:count]]
        return self._described(rows).assign(information=bits[rows]).reset_index(drop=True)

    def answer(self, source: str, target: str, same: bool) -> Matching:
        """The alignment once a reviewer has said whether two entities are the same."""
        answers = {**self.answers, self.matcher.resolve(source, target): same}
        return self.matcher.align(**vars(self.settings), answers=answers, seed=self.seed)

    @cached_property
    def conflicts(self) -> list[list[Pair]]:
        """Sets of accepted or seeded pairs that together break a disjointness axiom."""
        coherence, given = self._solution.coherence, self._solution.evidence.given.to_numpy() == 1
        sets = coherence.conflicts(given, coherence.emptied(np.zeros_like(given)))
        return [pairs_of(self._described(rows)) for rows in sets]

    def _described(self, rows: Ints) -> pd.DataFrame:
        solution, (source, target) = self._solution, self.matcher.sides
        i, j = solution.evidence.i.to_numpy()[rows], solution.evidence.j.to_numpy()[rows]
        statuses = dict(zip(pairs_of(self.seed.records), self.seed.records.status, strict=True))
        statuses |= {pair: ACCEPTED if same else REJECTED for pair, same in self.answers.items()}
        pairs = zip(source.iris[i], target.iris[j], strict=True)
        kinds = np.where(source.kinds[i] == target.kinds[j], np.array(KINDS)[source.kinds[i]], "")
        columns = {
            "source": source.iris[i],
            "target": target.iris[j],
            "relation": "=",
            "probability": solution.probability[rows],
            "status": [statuses.get(pair, UNREVIEWED) for pair in pairs],
            "kind": kinds,
            "source_label": source.labels[i],
            "target_label": target.labels[j],
            "reasons": explain(self.matcher.candidates, solution, rows),
            "prior": logistic(solution.model.log_odds[rows]),
            "chosen": solution.chosen[rows],
        }
        return pd.DataFrame(columns, index=rows)
