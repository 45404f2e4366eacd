"""Matching two ontologies: candidates once, then any method, setting or set of answers."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.core.arguments import Whole, checked
from workbench.core.errors import Remedy, UnknownName, WorkbenchError, listing
from workbench.core.progress import Progress, silent
from workbench.core.sparse import Ints, Mask
from workbench.matching.alignment import (
    ACCEPTED,
    REJECTED,
    UNREVIEWED,
    Alignment,
    Answers,
    Pair,
    pairs_of,
    rival_groups,
    with_provenance,
)
from workbench.matching.evidence.candidates import Candidates
from workbench.matching.evidence.embeddings import embed_labels
from workbench.matching.inventory import KINDS, comparable, inventory
from workbench.matching.names.synonyms import background_names, load_wordnet
from workbench.matching.reasons import explain
from workbench.matching.solvers.model import information, logistic
from workbench.matching.solvers.solution import Settings, Solution, solve
from workbench.matching.soundness import vet_rows
from workbench.ontology.names import label
from workbench.ontology.store import Ontology
from workbench.reasoning.full.changes import Vetting, objection


@checked
class Matcher:
    """The candidate pairs between two ontologies, found once to be aligned in several ways.

    ``source``, ``target``: the two ontologies.
    ``kinds``, ``embeddings``, ``wordnet``, ``background``, ``progress``: as in ``wb.match``.

    >>> import workbench as wb
    >>> clinics = wb.load_example("clinics")
    >>> matcher = wb.Matcher(clinics.ontology, clinics.other_ontology)
    >>> len(matcher.align(threshold=0.9)) < len(matcher.align(threshold=0.2))
    True
    >>> matcher.resolve("GeneralPractitioner", "GP")
    ('http://example.org/hospital#GeneralPractitioner', 'http://example.org/clinic#C06')
    >>> backwards = wb.Alignment(clinics.reference).reversed()
    >>> matcher.oriented(backwards).table.source[0]
    'http://example.org/hospital#Person'
    """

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
        for kind in set(kinds) - set(KINDS):
            raise UnknownName("kind of entity", kind, KINDS)
        progress(0, "Listing entities")
        self._coherent: set[Pair] = set()
        self.sides = inventory(source), inventory(target)
        dictionary = load_wordnet(wordnet) if wordnet else None
        borrowed = dictionary.names_for(self.sides[0]) if dictionary else []
        if background is not None:
            borrowed += background_names(inventory(background), self.sides[0])
        self.candidates = Candidates(
            self.sides,
            kinds=[KINDS.index(kind) for kind in kinds],
            borrowed=borrowed,
            thesaurus=dictionary.alike if dictionary else None,
            embeddings=embed_labels(self.sides, embeddings, progress) if embeddings else None,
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
        """Weigh the candidates and choose among them. Returns an alignment, as ``wb.match`` does.

        ``method``, ``threshold``, ``one_to_one``, ``answers``, ``seed``: as in ``wb.match``.
        """
        settings = Settings(method, threshold, one_to_one)
        answers = {self.resolve(*pair): same for pair, same in (answers or {}).items()}
        if one_to_one:
            self._refuse_rivals([pair for pair, same in answers.items() if same])
        seed = self.oriented(Alignment() if seed is None else seed)
        rows = seed.records[self._can_weigh(seed.records)]
        certain = rows.status.map({ACCEPTED: 1.0, REJECTED: 0.0}).fillna(rows.probability)
        given = dict(zip(pairs_of(rows), certain, strict=True)) | answers
        left, right = (side.position for side in self.sides)
        evidence = self.candidates.evidence({(left[a], right[b]): p for (a, b), p in given.items()})
        return Matching(self, solve(self.sides, evidence, settings), settings, answers, seed)

    def resolve(self, source: str, target: str) -> Pair:
        """Returns the IRIs of ``source`` and ``target``, each a label, a local name or an IRI."""
        pair = self.sides[0].find(source), self.sides[1].find(target)
        if not comparable(self.sides, *pair):
            raise WorkbenchError(f"{source!r} and {target!r} are different kinds of entity.")
        return pair

    def _refuse_rivals(self, accepted: list[Pair]) -> None:
        source, target = (side.onto for side in self.sides)
        for pairs in rival_groups(accepted):
            listed = listing(f"{label(source, a)} = {label(target, b)}" for a, b in pairs)
            raise WorkbenchError(
                f"The accepted pairs {listed} share an entity, which may have at most one match."
            ).offering(Remedy("Allow several matches", "one_to_one", False))

    def _can_weigh(self, rows: pd.DataFrame) -> Mask:
        """Which rows claim that an entity of the source equals a like one of the target."""
        known = np.array([comparable(self.sides, *pair) for pair in pairs_of(rows)], bool)
        return known & (rows.relation == "=").to_numpy(bool)

    def oriented(self, alignment: Alignment) -> Alignment:
        """Returns ``alignment`` with these ontologies' labels, turned to run from the source."""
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


class Matching(Alignment):
    """An alignment that knows the candidates behind it, and so can ask and take answers.

    >>> import workbench as wb
    >>> clinics = wb.load_example("clinics")
    >>> found = wb.match(clinics.ontology, clinics.other_ontology)
    >>> len(found.questions(3))
    3
    >>> found.answer("GeneralPractitioner", "GP", False).rejected.target_label.tolist()
    ['GP']
    """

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
        solution = self._solution = self._coherent_part(solution)
        rows = np.flatnonzero(solution.chosen | (solution.evidence.given == 0))
        found = self._described(rows[np.argsort(-solution.probability[rows], kind="stable")])
        found = found[solution.chosen[found.index] | (found.status == REJECTED)]
        source, target = matcher.sides
        super().__init__(
            pd.concat(
                [with_provenance(found, seed), seed.records[~matcher._can_weigh(seed.records)]]
            ),
            source_ontology=source.onto.iri or "",
            target_ontology=target.onto.iri or "",
            metadata=seed.metadata,
        )

    def _coherent_part(self, solution: Solution) -> Solution:
        """Without the chosen pairs that the full reasoner refuses, which ``held_back`` lists."""
        self.held_back: dict[Pair, str] = {}
        rows = np.flatnonzero(solution.chosen)
        found = self._described(rows[np.argsort(-solution.probability[rows], kind="stable")])
        if self.matcher._coherent.issuperset(pairs_of(found)):
            return solution
        final = solution.evidence.given.to_numpy()[found.index] == 1
        source, target = (side.onto for side in self.matcher.sides)
        vetting = vet_rows(source, target, free := found[~final], found[final])
        pairs, chosen = pairs_of(free), solution.chosen.copy()
        self.held_back = {pairs[place]: objection(why) for place, why in vetting.held.items()}
        chosen[free.index[list(vetting.held)]] = False
        Vetting(doubt=vetting.doubt).warn()
        if not final.any():
            self.matcher._coherent = set(pairs) - self.held_back.keys()
        return replace(solution, chosen=chosen)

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

    @checked
    def questions(self, count: Whole = 20) -> pd.DataFrame:
        """Returns the ``count`` open candidates whose answers would settle most, as a table.

        Its column ``information`` says how much, in bits.
        """
        solution = self._solution
        bits = information(solution.model, solution.probability)
        rows = np.flatnonzero(bits > 0)
        rows = rows[np.argsort(-bits[rows], kind="stable")[:count]]
        return self._described(rows).assign(information=bits[rows]).reset_index(drop=True)

    @cached_property
    def reviewable(self) -> pd.DataFrame:
        """Every question, in their order, and then every other correspondence."""
        questions = self.questions(len(self._solution.probability))
        rows = pd.concat([questions, self.table.assign(chosen=True)], ignore_index=True)
        return rows.drop_duplicates(["source", "target", "relation"], ignore_index=True)

    @checked
    def answer(self, source: str, target: str, same: bool) -> Matching:
        """Returns a new alignment, in which a reviewer's verdict has updated every probability.

        ``source``, ``target``: an entity of each ontology, by label, local name or IRI.
        ``same``: whether they mean the same.
        """
        answers = {**self.answers, self.matcher.resolve(source, target): same}
        return self.matcher.align(**vars(self.settings), answers=answers, seed=self.seed)

    @cached_property
    def conflicts(self) -> list[list[Pair]]:
        """Sets of accepted or seeded pairs that together break a disjointness axiom."""
        coherence, given = self._solution.coherence, self._solution.evidence.given.to_numpy() == 1
        sets = coherence.conflicts(given, coherence.emptied(np.zeros_like(given)))
        return [pairs_of(self._described(rows)) for rows in sets]

    @cached_property
    def rivals(self) -> list[list[Pair]]:
        """Sets of pairs that share an entity despite ``one_to_one``, as the seed demands."""
        equal = self.table[self.table.relation == "="]
        return rival_groups(pairs_of(equal)) if self.settings.one_to_one else []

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


@checked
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

    ``source``, ``target``: the two ontologies.
    ``method``: "markov_logic", "markov_network" or "bayesian_network".
    ``threshold``: between 0 and 1. Higher gives fewer, surer matches.
    ``one_to_one``: False lets an entity have several matches, and lets ``answers`` accept several.
    ``answers``: a reviewer's final verdicts, as {(source name, target name): True or False}.
    ``seed``: a partial alignment to start from, in either direction.
    ``kinds``: any of "class", "concept", "object property", "data property" and "individual".
    ``embeddings``: also compare names by a language model. True downloads the default one; or
    give a model's folder, or its name on the Hugging Face hub.
    ``wordnet``: the folder of a WordNet dictionary, for synonyms.
    ``background``: a third ontology, whose synonyms can join the two.
    ``progress``: called now and then with the share done and the name of the step.

    Returns an alignment whose ``table`` has each correspondence with its probability and reasons,
    the most probable first. Beyond any ``wb.Alignment`` it has ``questions()`` and ``answer()``
    for a review, ``candidates`` (every pair that was weighed), ``conflicts``, and
    ``held_back``: the pairs that would have made the two ontologies unsound, with the reasons.

    >>> import workbench as wb
    >>> clinics = wb.load_example("clinics")
    >>> found = wb.match(clinics.ontology, clinics.other_ontology)
    >>> found.equivalents()["http://example.org/hospital#hasAge"]
    'http://example.org/clinic#age'
    """
    settings = Settings(method, threshold, one_to_one)  # A slip shows before the long search.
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
    return matcher.align(**vars(settings), answers=answers, seed=seed)
