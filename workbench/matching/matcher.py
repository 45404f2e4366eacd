"""Matching two ontologies: candidates once, then any method, setting or set of answers."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.core.arguments import require
from workbench.core.errors import UnknownName, WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.core.sparse import Mask
from workbench.matching.alignment import ACCEPTED, REJECTED, Alignment, Answers, Pair, pairs_of
from workbench.matching.evidence.candidates import Candidates
from workbench.matching.evidence.embeddings import meanings
from workbench.matching.inventory import KINDS, Inventory, comparable, inventory
from workbench.matching.names.background import names_from
from workbench.matching.names.wordnet import load_wordnet
from workbench.matching.outcome import Matching
from workbench.matching.solvers.solution import Settings, solve
from workbench.ontology.names import label, resolve
from workbench.ontology.store import Ontology


class Matcher:
    """The candidates between two ontologies. :func:`match` describes the arguments."""

    def __init__(
        self,
        source: Ontology,
        target: Ontology,
        *,
        kinds: Collection[str] = KINDS,
        embeddings: bool | str | Path = False,
        wordnet: str | Path | None = None,
        background: Ontology | None = None,
        progress: Progress = silent,
    ) -> None:
        for given in (source, target, source if background is None else background):
            require(given, Ontology)
        kinds = [kinds] if isinstance(kinds, str) else kinds
        for kind in set(kinds) - set(KINDS):
            raise UnknownName("kind of entity", kind, KINDS)
        progress(0, "Listing entities")
        self.sides = inventory(source), inventory(target)
        dictionary = load_wordnet(wordnet) if wordnet else None
        borrowed = dictionary.names_for(self.sides[0]) if dictionary else []
        if background is not None:
            borrowed += names_from(inventory(background), self.sides[0])
        self.candidates = Candidates(
            self.sides,
            kinds=[KINDS.index(kind) for kind in kinds],
            borrowed=borrowed,
            thesaurus=dictionary.alike if dictionary else None,
            meanings=meanings(self.sides, embeddings, progress) if embeddings else None,
            progress=progress,
        )

    def align(
        self,
        *,
        method: str = Settings.method,
        threshold: float = Settings.threshold,
        one_to_one: bool = Settings.one_to_one,
        answers: Answers | None = None,
        seed: Alignment | None = None,
    ) -> Matching:
        """Weigh the candidates and choose among them."""
        settings = Settings(method, threshold, one_to_one)
        answers = {self.resolve(*pair): bool(same) for pair, same in (answers or {}).items()}
        seed = self.oriented(Alignment() if seed is None else seed)
        rows = seed.records[self.can_weigh(seed.records)]
        certain = rows.status.map({ACCEPTED: 1.0, REJECTED: 0.0}).fillna(rows.probability)
        given = dict(zip(pairs_of(rows), certain, strict=True)) | answers
        left, right = (side.position for side in self.sides)
        evidence = self.candidates.evidence({(left[a], right[b]): p for (a, b), p in given.items()})
        return Matching(self, solve(self.sides, evidence, settings), settings, answers, seed)

    def resolve(self, source: str, target: str) -> Pair:
        """The IRIs of two entities that are named in any of the usual ways."""
        pair = _entity(self.sides[0], source), _entity(self.sides[1], target)
        if not comparable(self.sides, *pair):
            raise WorkbenchError(f"{source!r} and {target!r} are different kinds of entity.")
        return pair

    def can_weigh(self, rows: pd.DataFrame) -> Mask:
        """Which rows claim that an entity of the source equals a like one of the target."""
        known = np.array([comparable(self.sides, *pair) for pair in pairs_of(rows)], bool)
        return known & (rows.relation == "=").to_numpy(bool)

    def oriented(self, alignment: Alignment) -> Alignment:
        """An alignment between these ontologies, with their labels, running from the source."""
        pairs = pairs_of(alignment.records)
        forward = sum(comparable(self.sides, source, target) for source, target in pairs)
        backward = sum(comparable(self.sides, target, source) for source, target in pairs)
        if pairs and not forward + backward:
            names = " and ".join(side.onto.name for side in self.sides)
            raise WorkbenchError(f"The alignment links no entities of {names}. Choose another.")
        alignment = alignment.reversed() if backward > forward else alignment
        records = alignment.records.copy()
        for end, side in zip(("source", "target"), self.sides, strict=True):
            records[f"{end}_label"] = [label(side.onto, iri) for iri in records[end]]
        return Alignment(records)


def _entity(side: Inventory, name: str) -> str:
    iri = name if name in side.position else resolve(side.onto, name)
    if iri not in side.position:
        raise WorkbenchError(f"{name!r} is not a class, concept, property or individual in use.")
    return iri


def match(
    source: Ontology,
    target: Ontology,
    *,
    method: str = Settings.method,
    threshold: float = Settings.threshold,
    one_to_one: bool = Settings.one_to_one,
    answers: Answers | None = None,
    seed: Alignment | None = None,
    kinds: Collection[str] = KINDS,
    embeddings: bool | str | Path = False,
    wordnet: str | Path | None = None,
    background: Ontology | None = None,
    progress: Progress = silent,
) -> Matching:
    """Find the entities of two ontologies that mean the same.

    ``method`` is ``markov_logic``, ``markov_network`` or ``bayesian_network``. ``answers`` maps
    (source, target) to a reviewer's yes or no, and ``seed`` is a partial alignment to start from.
    Three options add knowledge: ``embeddings`` (True, a hub model's name, or a model folder),
    ``wordnet`` (a dictionary folder) and ``background`` (a third ontology, rich in synonyms).
    """
    matcher = Matcher(
        source,
        target,
        kinds=kinds,
        embeddings=embeddings,
        wordnet=wordnet,
        background=background,
        progress=progress,
    )
    progress(0.8, "Weighing the candidates")
    return matcher.align(
        method=method, threshold=threshold, one_to_one=one_to_one, answers=answers, seed=seed
    )
