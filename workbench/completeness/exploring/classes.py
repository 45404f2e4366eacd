"""An ontology as the subject of an exploration: its classes are the attributes."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count

import numpy as np

from workbench.completeness.contexts.assertions import names
from workbench.completeness.exploring.answers import NO, YES, Answer
from workbench.completeness.exploring.subjects import Subject, together
from workbench.core.errors import TooLarge, UnknownName, WorkbenchError, joined
from workbench.core.progress import Clock, Progress
from workbench.core.sparse import Mask
from workbench.core.words import as_one, split_name, with_article
from workbench.fca.closures import Closure, Rule, members
from workbench.fca.exploration import as_bits
from workbench.fuzzy.labels import fuzzy_layer
from workbench.ontology.axioms import model as ax
from workbench.ontology.axioms.text import predicate
from workbench.ontology.axioms.triples import axiom_triples, with_axioms
from workbench.ontology.entities import entities
from workbench.ontology.expressions import And, Expression, Not
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label, resolve
from workbench.ontology.schema import disjointness
from workbench.ontology.store import Ontology
from workbench.ontology.syntaxes.manchester import parse_expression, write_expression
from workbench.ontology.terms import OWL, RDF, RDFS, Triple, is_blank, literal, namespace_of
from workbench.reasoning.conflicts import conflicts
from workbench.reasoning.entailment import Entailment, restrictions_met
from workbench.reasoning.full.changes import objection, vet, with_sound_changes
from workbench.reasoning.full.inferred import crisp_empty_classes
from workbench.reasoning.full.rustdl_calls import Undecided
from workbench.reasoning.full.theory import Theory, signature, theory_of
from workbench.reasoning.full.verdicts import has_fault
from workbench.reasoning.reasoner import Reasoner

_SUGGESTED, _TRIED = 12, 50
_QUESTION_SECONDS, _ANSWER_SECONDS = 2, 5
_EXCEPTION = "urn:example:exception"


def first_choice(onto: Ontology, about: str | None = None) -> tuple[str | None, list[str]]:
    """A class and its largest subclasses.

    By default it is the class with most subclasses, of those that are not all disjoint. For
    ``owl:Thing``, or if no class has any, it is None and the topmost classes.
    """
    hierarchy = class_hierarchy(onto)
    if about is None and (widths := hierarchy.direct.sum(axis=0)).any():
        widest = np.lexsort((hierarchy.iris, -widths))[:_TRIED]
        choices = (first_choice(onto, hierarchy.iris[at]) for at in widest)
        overlapping = (choice for choice in choices if _may_overlap(onto, choice[1]))
        return next(overlapping, None) or first_choice(onto, hierarchy.iris[widest[0]])
    if about is None or about == OWL.Thing:
        tops = np.flatnonzero(hierarchy.direct.sum(axis=1) == 0)
        about, below = None, [hierarchy.iris[at] for at in tops]
    else:
        below = hierarchy.children(about)
    below.sort(key=lambda iri: (-len(hierarchy.descendants(iri)), label(onto, iri), iri))
    return about, below[:_SUGGESTED]


def _may_overlap(onto: Ontology, iris: Sequence[str]) -> bool:
    hierarchy = class_hierarchy(onto)
    above = hierarchy.closure[np.array([hierarchy.position[iri] for iri in iris], int)]
    return bool(np.triu(disjointness(onto).between(above, above).toarray() == 0, 1).any())


def attribute_key(onto: Ontology, name: str) -> str:
    """The IRI of a class, or the text of a class expression."""
    with suppress(UnknownName):
        return resolve(onto, name, "classes")
    found = parse_expression(onto, name)
    return found if isinstance(found, str) else write_expression(onto, found)


def _is_plain_fact(axiom: ax.Axiom) -> bool:
    """Whether one triple states it, so that two answers can both bring it."""
    return isinstance(axiom, ax.ClassAssertion) and isinstance(axiom.expression, str)


class OntologySubject(Subject):
    """The examples are the individuals, and a typical member of each class that can have one."""

    source = "The ontology"

    def __init__(
        self,
        onto: Ontology,
        attributes: Sequence[str] | None,
        about: str | None,
        answers: Sequence[Answer],
    ) -> None:
        self.onto, self._classes = onto, class_hierarchy(onto)
        about = None if about is None else resolve(onto, about, "classes")
        if attributes is None:
            about, attributes = first_choice(onto, about)
        keys = (attribute_key(onto, name) for name in attributes)
        about = None if about == OWL.Thing else about
        super().__init__([k for k in keys if k not in (OWL.Thing, OWL.Nothing)], about, answers)
        self._expressions = [self._expression(key) for key in self.keys]
        self.titles = [
            label(onto, e) if isinstance(e, str) else write_expression(onto, e, labels=True)
            for e in self._expressions
        ]
        self.absent = set(self.keys) - {self.keys[at] for at in self._present}
        has, lacks = self._of_classes()
        self.rules = self._told_rules(has, lacks)
        empty = crisp_empty_classes(onto)
        typical = ~np.isin(self._classes.iris, list(empty)) & ~(has & lacks).any(axis=1)
        if about in empty:
            raise WorkbenchError(f"{label(onto, about)} can have no members. Mend that first.")
        ids, kinds = entities(onto).individuals, self._classes.ids[typical]
        self.examples = [*onto.terms[ids], *(f"{_EXCEPTION}:{iri}" for iri in onto.terms[kinds])]
        self.names = [*names(onto, ids), *(with_article(as_one(n)) for n in names(onto, kinds))]
        individual = np.arange(len(self.examples)) < len(ids)
        self.nameable = individual & np.array([not is_blank(key) for key in self.examples], bool)
        sides = zip(self._of_individuals(), (has[typical], lacks[typical]), strict=True)
        self.has, self.lacks = (np.vstack(side) for side in sides)
        for row, place in np.argwhere(self.has & self.lacks):
            raise WorkbenchError(
                f"By the ontology, {self.names[row]} both is and is not "
                f"{self._words(1 << int(place))[0]}. Mend that first."
            )
        self.presumable = np.broadcast_to(individual[:, None], self.has.shape)

    def _expression(self, key: str) -> Expression:
        """What the ontology has lost since an answer mentioned it stands as a bare name."""
        with suppress(WorkbenchError):
            return key if key in self._classes.position else parse_expression(self.onto, key)
        return key

    @cached_property
    def _present(self) -> list[int]:
        """The places of the attributes that the ontology can speak of."""
        known = self._classes.position
        return [
            at for at, e in enumerate(self._expressions) if e in known or not isinstance(e, str)
        ]

    def _of_classes(self) -> tuple[Mask, Mask]:
        classes, asked = self._classes, [self._expressions[at] for at in self._present]
        has, lacks = np.zeros((2, len(classes), len(self.keys)), bool)
        met = restrictions_met(self.onto, [*asked, *map(Not, asked)], 1).toarray()
        has[:, self._present], lacks[:, self._present] = np.hsplit(met, 2)
        places = [at for at, key in enumerate(self.keys) if key in classes.position]
        rows = np.array([classes.position[self.keys[at]] for at in places], int)
        has[rows, places] = True
        apart = disjointness(self.onto).between(classes.closure, classes.closure[rows])
        lacks[:, places] |= apart.toarray()
        return has, lacks

    def _told_rules(self, has: Mask, lacks: Mask) -> list[Rule]:
        rules: dict[Rule, None] = {}
        for place, key in enumerate(self.keys):
            if (row := self._classes.position.get(key)) is not None:
                own, (above, apart) = 1 << place, as_bits(np.column_stack([has[row], lacks[row]]))
                rules |= {Rule(own, 1 << other): None for other in members(above & ~own)}
                rules |= {Rule(own | 1 << other, self.never): None for other in members(apart)}
        return list(rules)

    def _of_individuals(self) -> tuple[Mask, Mask]:
        """Degrees are split at a half, the most that two disjoint classes can share."""
        has, lacks = np.zeros((2, len(entities(self.onto).individuals), len(self.keys)), bool)
        if len(has):
            reasoner = Reasoner(self.onto)
            for place in self._present:
                least, most = reasoner.bounds(self._expressions[place])
                has[:, place], lacks[:, place] = least > 0.5, most <= 0.5
        return has, lacks

    def attribute(self, name: str) -> str:
        with suppress(WorkbenchError):
            if (key := attribute_key(self.onto, name)) in self.chosen:
                return key
        return super().attribute(name)

    def example(self, name: str) -> str | None:
        with suppress(UnknownName):
            return resolve(self.onto, name, "individuals")
        return super().example(name)

    def new_example(self, name: str, taken: Sequence[str]) -> str:
        individuals = (key for key, own in zip(self.examples, self.nameable, strict=True) if own)
        neighbour = min(individuals, default=None) or min(self._classes.iris, default=_EXCEPTION)
        words = split_name("".join(c if c.isalnum() else " " for c in name))
        stem = namespace_of(neighbour) + ("_".join(words) or "example")
        iris = (f"{stem}_{number}" if number > 1 else stem for number in count(1))
        return next(iri for iri in iris if self.onto.id(iri) < 0 and iri not in taken)

    def _parts(self, bits: int) -> tuple[Expression, ...]:
        """Named classes first, since a sentence begins with one."""
        parts = [self._expressions[place] for place in members(bits & ~self.never)]
        return tuple(sorted(parts, key=lambda part: not isinstance(part, str)))

    def _inclusion(self, rule: Rule) -> ax.Axiom:
        parts = self._parts(rule.premise)
        if rule.conclusion == self.never and len(parts) == 2:
            return ax.DisjointClasses(parts)
        sub = And(parts) if len(parts) > 1 else (*parts, OWL.Thing)[0]
        return ax.SubClassOf(sub, (*self._parts(rule.conclusion), OWL.Nothing)[0])

    @cached_property
    def _told(self) -> Closure:
        return Closure(len(self.keys), self.rules)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.examples)}

    def axioms(self, answer: Answer) -> list[ax.Axiom]:
        """What an answer states, without the facts that are entailed already.

        What is known of a new individual rests on other answers, which may be taken back.
        """
        if answer.verdict != NO:
            return [self._inclusion(self.rule(answer))] * (answer.verdict == YES)
        has = lacks = 0
        if not answer.new and (row := self._rows.get(answer.example)) is not None:
            has, lacks = as_bits(np.column_stack([self.has[row], self.lacks[row]]))
        new, denied = self._told.shortened(self.bits(answer.has)) & ~has, self.bits(answer.lacks)
        for place in members(denied):
            others = denied & ~(1 << place)
            if self._told(has | new | 1 << place) & (others | lacks | self.never):
                denied = others
        kinds = [*self._parts(new), *map(Not, self._parts(denied))]
        return [ax.ClassAssertion(answer.example, kind) for kind in kinds]

    def triples(self, answer: Answer) -> list[Triple]:
        """What to add to the ontology for an answer."""
        axioms = [a for a in self.axioms(answer) if a not in self._stated or _is_plain_fact(a)]
        triples = [triple for axiom in axioms for triple in axiom_triples(self.onto, axiom)]
        if answer.new:
            triples.append((answer.example, RDF.type, OWL.NamedIndividual))
            triples.append((answer.example, RDFS.label, literal(answer.name)))
        return triples

    def applied(self, answers: Sequence[Answer]) -> Ontology:
        return with_sound_changes(self.onto, [self.triples(answer) for answer in answers])

    @cached_property
    def _stated(self) -> set[ax.Axiom]:
        return set(theory_of(self.onto).axioms)

    @cached_property
    def _module(self) -> Theory:
        return theory_of(self.onto).module(signature(tuple(self._expressions)), facts=False)

    @cached_property
    def _by_degrees(self) -> Entailment | None:
        layer = fuzzy_layer(self.onto)
        fuzzy = layer.concepts or layer.roles or layer.degrees or layer.datatypes
        return Entailment(self.onto) if fuzzy else None

    def follows(self, rule: Rule, answers: Sequence[Answer], clock: Clock) -> bool:
        """What the reasoner cannot settle in time is asked, which does no harm."""
        if self._by_degrees and self._by_degrees.holds([self._inclusion(rule)])[0]:
            return True
        confirmed = (self._inclusion(self.rule(a)) for a in answers if a.verdict == YES)
        kinds = [*self._parts(rule.premise), *map(Not, self._parts(rule.conclusion))]
        exception = (ax.SubClassOf(_EXCEPTION, kind) for kind in kinds)
        theory = self._module.of([*self._module.axioms, *confirmed, *exception])
        with suppress(Undecided):
            return has_fault(
                theory, _EXCEPTION, Clock(_QUESTION_SECONDS, lambda _, step: clock.report(step))
            )
        return False

    def vet(self, answer: Answer, earlier: Sequence[Answer], progress: Progress) -> str:
        if not (axioms := self.axioms(answer)):
            return ""
        before = [axiom for each in earlier for axiom in self.axioms(each)]
        theory = theory_of(self.onto)
        base = theory.of(dict.fromkeys([*theory.axioms, *before]))

        def named() -> Ontology:
            new = (each for each in (*earlier, answer) if each.new)
            return self.onto.edit(add=[(a.example, RDFS.label, literal(a.name)) for a in new])

        vetting = vet(base, [axioms], named, Clock(_ANSWER_SECONDS, progress), strict=False)
        for why in vetting.held.values():
            raise WorkbenchError(f"That cannot be so. {objection(why)}")
        if not self._by_degrees:
            return vetting.doubt
        progress(0, "Checking the degrees")
        try:
            clashes = conflicts(with_axioms(self.onto, before) if before else self.onto, axioms)
        except TooLarge as error:
            return f"{vetting.doubt} {error.cause}".strip()
        for clash in clashes:
            raise WorkbenchError(
                f"That cannot be so, because of {label(named(), clash.individual)}. {clash.reason}"
            )
        return vetting.doubt

    def _words(self, bits: int) -> list[str]:
        return [predicate(self.onto, part) for part in self._parts(bits)]

    def _noun(self, premise: int) -> tuple[str, list[str]]:
        """What follows "every" or "no", and what else is said of it."""
        parts, words = self._parts(premise), self._words(premise)
        if parts and isinstance(parts[0], str):
            return f" {as_one(label(self.onto, parts[0]))}", words[1:]
        return "thing", words

    def _every(self, premise: int) -> str:
        noun, rest = self._noun(premise)
        return noun + (f" that is {joined(rest)}" if rest else "")

    def question(self, rule: Rule) -> str:
        if rule.conclusion == self.never:
            statement = self.statement(rule)
            return f"Is it true that {statement[0].lower()}{statement[1:-1]}?"
        conclusion = "also " * bool(rule.premise) + joined(self._words(rule.conclusion))
        return f"Is every{self._every(rule.premise)} {conclusion}?"

    def statement(self, rule: Rule) -> str:
        if rule.conclusion != self.never:
            return f"Every{self._every(rule.premise)} is {joined(self._words(rule.conclusion))}."
        noun, rest = self._noun(rule.premise)
        return f"No{noun} is {together(rest)}." if rest else f"No{noun} exists."

    def description(self, name: str, has: int, lacks: int) -> str:
        said, denied = self._words(has), self._words(lacks)
        clauses = [joined(said)] if said else []
        clauses += [f"not {joined(denied, 'or')}"] if denied else []
        return f"{name} is {', but '.join(clauses)}." if clauses else f"{name} exists."
