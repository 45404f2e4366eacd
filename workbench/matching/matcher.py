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
from workbench.core.errors import UnknownName, WorkbenchError
from workbench.core.progress import Progress, silent
from workbench.core.sparse import Ints, Mask
from workbench.matching.alignment import (
    COLUMNS,
    REJECTED,
    UNREVIEWED,
    Alignment,
    Answers,
    Claim,
    Pair,
    claims_of,
    pairs_of,
    rival_groups,
    with_provenance,
)
from workbench.matching.evidence.candidates import Candidates
from workbench.matching.evidence.embeddings import embed_labels
from workbench.matching.inventory import KINDS, comparable, inventory
from workbench.matching.names.synonyms import background_names, load_wordnet
from workbench.matching.narrower.choice import Placer, coherence_of
from workbench.matching.reasons import explain
from workbench.matching.solvers.model import information, logistic
from workbench.matching.solvers.solution import Settings, Solution, solve
from workbench.matching.soundness import vet_rows
from workbench.matching.verdicts import Verdicts, links, resolved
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
        self._coherent: set[Claim] = set()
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
        subsumption: bool = Settings.subsumption,
        answers: Answers | None = None,
        seed: Alignment | None = None,
        progress: Progress = silent,
    ) -> Matching:
        """Weigh the candidates and choose among them. Returns an alignment, as ``wb.match`` does.

        ``method``, ``threshold``, ``one_to_one``, ``subsumption``, ``answers``, ``seed``,
        ``progress``: as in ``wb.match``.
        """
        settings = Settings(method, threshold, one_to_one, subsumption)
        progress(0.8, "Weighing the candidates")
        seed = self.oriented(Alignment() if seed is None else seed)
        verdicts = Verdicts(self.sides, answers or {}, seed, one_to_one)
        evidence = self.candidates.evidence(verdicts.given)
        solution = solve(self.sides, evidence, settings, progress=progress)
        return Matching(self, solution, settings, verdicts, progress)

    @cached_property
    def _placer(self) -> Placer:
        return Placer(self.candidates)

    def resolve(self, source: str, target: str) -> Pair:
        """Returns the IRIs of ``source`` and ``target``, each a label, a local name or an IRI."""
        return resolved(self.sides, source, target)[:2]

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
        verdicts: Verdicts,
        progress: Progress = silent,
    ) -> None:
        self.matcher, self.settings, self._verdicts = matcher, settings, verdicts
        self.answers, self.seed = verdicts.answers, verdicts.seed
        self.held_back: dict[Pair, str] = {}
        self._solution, given = solution, solution.evidence.given.to_numpy()
        found = self._equalities(self._likeliest(solution.chosen))
        final = given[found.index] == 1
        granted = pd.concat([found[final], verdicts.granted])
        sound = self._sound(found[~final], granted, progress)
        chosen = np.isin(np.arange(len(given)), [*found.index[final], *sound.index])
        self._solution = replace(solution, chosen=chosen)
        found = self._described(self._likeliest(chosen | (given == 0)))
        found = found[chosen[found.index] | (found.status == REJECTED)]
        if settings.subsumption:
            progress(0.9, "Placing the classes that have no equal")
            found = pd.concat([found, self._narrower(sound, granted, progress)])
        source, target = matcher.sides
        super().__init__(
            pd.concat([with_provenance(found, self.seed), verdicts.stated]),
            source_ontology=source.onto.iri or "",
            target_ontology=target.onto.iri or "",
            metadata=self.seed.metadata,
        )

    def _likeliest(self, among: Mask) -> Ints:
        rows = np.flatnonzero(among)
        return rows[np.argsort(-self._solution.probability[rows], kind="stable")]

    def _narrower(
        self, equal: pd.DataFrame, granted: pd.DataFrame, progress: Progress
    ) -> pd.DataFrame:
        """The narrower and broader rows that go with these."""
        sides = self.matcher.sides
        held, denied = (
            links(sides, rows) for rows in (pd.concat([equal, granted]), self._verdicts.stated)
        )
        new = self.matcher._placer.propose(held, denied, self.settings.threshold)
        rows = self._named(new.i.to_numpy(), new.j.to_numpy()).assign(
            status=UNREVIEWED,
            **{name: new[name].to_numpy() for name in ("relation", "probability", "reasons")},
        )
        return self._sound(rows, granted, progress, equal)

    def _sound(
        self,
        rows: pd.DataFrame,
        granted: pd.DataFrame,
        progress: Progress,
        vetted: pd.DataFrame | None = None,
    ) -> pd.DataFrame:
        """Without the rows that the full reasoner refuses, which ``held_back`` lists.

        Rows that come after others were ``vetted`` give way to those, and if time runs short.
        """
        base = pd.concat([granted, vetted])
        if rows.empty or self.matcher._coherent.issuperset(claims_of(base) + claims_of(rows)):
            return rows
        source, target = (side.onto for side in self.matcher.sides)
        vetting = vet_rows(source, target, rows, base, progress, strict=vetted is not None)
        pairs = pairs_of(rows)
        self.held_back |= {pairs[place]: objection(why) for place, why in vetting.held.items()}
        Vetting(doubt=vetting.doubt).warn(5)
        rows = rows.drop(rows.index[list(vetting.held)])
        if granted.empty and not vetting.doubt:
            self.matcher._coherent = {*claims_of(base), *claims_of(rows)}
        return rows

    @property
    def summary(self) -> str:
        if not (unproven := self._solution.unproven):
            return super().summary
        return (
            f"{super().summary} The search stopped at its time limit, so among {unproven:,} linked "
            "candidates a better choice may exist."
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
    def answer(self, source: str, target: str, same: bool, relation: str = "=") -> Matching:
        """Returns a new alignment, in which a reviewer's verdict has updated every probability.

        ``source``, ``target``: an entity of each ontology, by label, local name or IRI.
        ``same``: whether they mean the same, or stand in that ``relation``: "<" if the source is
        the narrower, or ">". A yes takes back an earlier yes to another relation of the pair.
        """
        answers = self._verdicts.followed_by(source, target, relation, same)
        return self.matcher.align(**vars(self.settings), answers=answers, seed=self.seed)

    @cached_property
    def conflicts(self) -> list[list[Pair]]:
        """Sets of accepted or seeded pairs that together break a disjointness axiom."""
        equal = self._equalities(np.flatnonzero(self._solution.evidence.given == 1))
        final = links(self.matcher.sides, pd.concat([equal, self._verdicts.granted]))
        coherence, every = coherence_of(self.matcher.sides, final), np.ones(len(final), bool)
        sets = coherence.conflicts(every, coherence.emptied(~every))
        return [pairs_of(final.iloc[rows]) for rows in sets]

    @cached_property
    def rivals(self) -> list[list[Pair]]:
        """Sets of pairs that share an entity despite ``one_to_one``, as the seed demands."""
        equal = self.table[self.table.relation == "="]
        return rival_groups(pairs_of(equal)) if self.settings.one_to_one else []

    def _named(self, i: Ints, j: Ints) -> pd.DataFrame:
        source, target = self.matcher.sides
        kinds = np.where(source.kinds[i] == target.kinds[j], np.array(KINDS)[source.kinds[i]], "")
        ends = {"source": source.iris[i], "target": target.iris[j], "kind": kinds}
        return pd.DataFrame(ends).assign(
            source_label=source.labels[i], target_label=target.labels[j]
        )

    def _equalities(self, rows: Ints) -> pd.DataFrame:
        solution, statuses = self._solution, self._verdicts.statuses
        named = self._named(*(solution.evidence[end].to_numpy()[rows] for end in "ij"))
        return named.set_axis(rows).assign(
            relation="=",
            probability=solution.probability[rows],
            status=[statuses.get(pair, UNREVIEWED) for pair in pairs_of(named)],
        )

    def _described(self, rows: Ints) -> pd.DataFrame:
        solution = self._solution
        return self._equalities(rows).assign(
            reasons=explain(self.matcher.candidates, solution, rows),
            prior=logistic(solution.model.log_odds[rows]),
            chosen=solution.chosen[rows],
        )[[*COLUMNS, "prior", "chosen"]]


@checked
def match(
    source: Ontology,
    target: Ontology,
    *,
    method: str = Settings.method,
    threshold: float = Settings.threshold,
    one_to_one: bool = Settings.one_to_one,
    subsumption: bool = Settings.subsumption,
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
    ``subsumption``: also give each class without an equal its nearest broader class on the other
    side, in rows whose relation is "<" (the source is the narrower) or ">".
    ``answers``: a reviewer's final verdicts, as {(source name, target name): True or False}. A
    third member, "<" or ">", makes it a verdict on that relation.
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
    settings = Settings(method, threshold, one_to_one, subsumption)  # A slip shows at once.
    matcher = Matcher(
        source,
        target,
        kinds=kinds,
        embeddings=embeddings,
        wordnet=wordnet,
        background=background,
        progress=progress,
    )
    return matcher.align(**vars(settings), answers=answers, seed=seed, progress=progress)
