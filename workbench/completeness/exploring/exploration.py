"""An exploration as its user meets it: a question, the ways to answer, and what has come of it."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from workbench.completeness.exploring.answers import NO, UNKNOWN, YES, Answer, answer_from
from workbench.completeness.exploring.classes import OntologySubject
from workbench.completeness.exploring.subjects import Subject, TableSubject
from workbench.core.arguments import Name, checked
from workbench.core.errors import TooLarge, WorkbenchError, listing
from workbench.core.progress import Clock, Progress, silent
from workbench.core.results import Result
from workbench.core.words import counted
from workbench.fca.closures import Rule, members
from workbench.fca.context import Context, as_context
from workbench.fca.exploration import Inquiry, as_bits
from workbench.ontology.store import Ontology
from workbench.reasoning.full.changes import HeldBack


@dataclass(frozen=True, repr=False)
class Question:
    """Does the ``premise`` always bring the ``conclusion``? Without one: does it never occur?

    Of the known examples with the premise, some are ``agreeing``. The ``undecided`` are either
    exceptions, or gaps that a yes would fill.
    """

    text: str
    premise: tuple[str, ...]
    conclusion: str | None
    agreeing: tuple[str, ...]
    undecided: tuple[str, ...]

    def __repr__(self) -> str:
        return self.text


@checked
class Exploration(Result):
    """Questions for an expert, until every rule between some attributes is confirmed or refuted.

    - ``subject``: an ontology, a ``wb.Context``, or a table to make one from.
    - ``attributes``: what to ask about: classes or class expressions, or a table's attributes. By
      default the subclasses of ``about``, or all that a table has.
    - ``about``: a class or an attribute to which all questions are confined. For an ontology
      without ``attributes``, it is by default the class with the most subclasses.
    - ``closed``: whether an empty cell means no. By default it does in a table, and in an ontology
      it means unknown.
    - ``answers``: the ``.answers`` of an earlier exploration, to go on from. JSON can hold them.

    ``.question`` is the next question, or None at the end. Each answer gives a new exploration.
    ``.table`` lists the answers, and ``.basis`` is the canonical basis of all that is known to
    hold. ``.doubt`` says why the last answer was not checked in full, if so.

    >>> import workbench as wb
    >>> pets = wb.Context({"name": ["Rex", "Tom", "Nemo"], "barks": [1, 0, 0], "furry": [1, 1, 0]})
    >>> asking = wb.Exploration(pets)
    >>> asking.next_question()
    Does everything that has “barks” also have “furry”?
    >>> asking.confirm().basis[["premise", "conclusion"]]
        premise conclusion
    0  (barks,)   (furry,)
    >>> asking.refute("Walrus").apply()
    <Context: 4 objects, 2 attributes, 4 crosses.>
    >>> unsure = asking.skip()
    >>> unsure.take_back().resume(unsure.answers)
    <Exploration: 1 answer. No question is left but the 1 that could not be answered.>
    """

    def __init__(
        self,
        subject: Ontology | Context | Any,
        attributes: Sequence[Name] | None = None,
        *,
        about: Name | None = None,
        closed: bool | None = None,
        answers: Sequence[Mapping[str, Any]] = (),
    ) -> None:
        self._given = subject if isinstance(subject, Ontology) else as_context(subject)
        self.closed = not isinstance(subject, Ontology) if closed is None else closed
        given = tuple(map(answer_from, answers))
        self.subject = self._subject(attributes, about, given)
        self._start(given)

    def _subject(
        self, attributes: Sequence[str] | None, about: str | None, answers: Sequence[Answer]
    ) -> Subject:
        if isinstance(self._given, Ontology):
            return OntologySubject(self._given, attributes, about, answers)
        return TableSubject(self._given, attributes, about, answers)

    def _start(self, answers: Sequence[Answer]) -> None:
        subject = self.subject
        asked, given = subject.bits(subject.chosen), subject.bits([*filter(None, [subject.about])])
        self._inquiry = Inquiry(subject.has, subject.lacks, asked, given)
        self._inquiry.hold(subject.rules)
        self._rows: dict[str, int] = {key: row for row, key in enumerate(subject.examples)}
        self._names, self._answers, self.doubt = list(subject.names), tuple[Answer, ...](), ""
        self._found: list[Rule | None] = []
        for answer in answers:
            self._take(answer)
        if self.closed:
            cells, added = subject.presumable.copy(), {a.example for a in answers if a.new}
            cells[[row for row, key in enumerate(subject.examples) if key in added]] = False
            self._inquiry.presume(cells)

    def _take(self, answer: Answer) -> None:
        subject, inquiry = self.subject, self._inquiry
        self._answers += (answer,)
        if answer.verdict == YES:
            inquiry.hold([subject.rule(answer)])
        elif answer.verdict == UNKNOWN:
            inquiry.put_off(subject.rule(answer))
        else:
            row = self._rows.setdefault(answer.example, inquiry.count)
            self._names += [answer.name] * (row == inquiry.count)
            inquiry.show(row, subject.bits(answer.has), subject.bits(answer.lacks))

    def _after(self, answers: Sequence[Answer]) -> Exploration:
        later = copy(self)
        later._inquiry, later._found, later.doubt = self._inquiry.copy(), [], ""
        later._rows, later._names = dict(self._rows), self._names[:]
        for answer in answers:
            later._take(answer)
        return later

    def _answered(self, answer: Answer, progress: Progress) -> Exploration:
        later = self._after([answer])
        if clash := later._clash():
            raise WorkbenchError(f"That cannot be so. {clash}")
        later.doubt = self.subject.vet(answer, self._answers, progress)
        return later

    def _clash(self) -> str:
        """How what is said of some example contradicts the rest, or nothing."""
        if not (clashing := self._inquiry.clashing()):
            return ""
        subject, closure, row = self.subject, self._inquiry.closure, members(clashing)[0]
        name, told = self._names[row], [a for a in self._answers if a.verdict == NO]
        sources = [
            (
                "You say" if a is self._answers[-1] else "You said",
                subject.bits(a.has),
                subject.bits(a.lacks),
            )
            for a in told
            if self._rows[a.example] == row
        ]
        lacks = self._inquiry.row(row)[1]
        if row < len(subject.examples):
            (own,) = as_bits(subject.has[[row]].T)
            sources.append((f"{subject.source} says", own, lacks))
        stated = 0
        for _, some, _ in sources:
            stated |= some
        for place in members(stated):
            if closure(fewer := stated & ~(1 << place)) & lacks:
                stated = fewer
        rules = closure.reasons(stated, lacks)
        denied = lacks & (stated | sum({rule.conclusion for rule in rules})) & ~subject.never
        sentences = []
        for source, some, none in sources:
            if stated & some or denied & none:
                said = subject.description(name, stated & some, denied & none)
                sentences.append(f"{source}: {said}")
                stated, denied = stated & ~some, denied & ~none
        confirmed = {subject.rule(answer) for answer in self._answers if answer.verdict == YES}
        for rule in rules:
            source = "You confirmed" if rule in confirmed else "It is known"
            sentences.append(f"{source}: {subject.statement(rule)}")
        return " ".join(sentences)

    def _open(self, progress: Progress = silent) -> Rule | None:
        if self._found:
            return self._found[0]
        if clash := self._clash():
            raise WorkbenchError(f"These contradict each other, so one must go. {clash}")
        clock = Clock(progress=progress)

        def tick() -> None:
            clock.report("Looking for the next question")
            if clock.left <= 0:
                raise TooLarge(
                    f"No next question was found in {clock.seconds:g} seconds "
                    "(limits.REASONING_SECONDS). Ask again to go on, or explore fewer attributes."
                )

        def follows(rule: Rule) -> bool:
            return self.subject.follows(rule, self._answers, clock)

        self._found.append(self._inquiry.question(follows, tick))
        return self._found[0]

    def _answer(self, verdict: str) -> Answer:
        if (rule := self._open()) is None:
            raise WorkbenchError("There is no question left to answer.")
        premise, conclusion = map(self.subject.keys_in, rule)
        return Answer(verdict, premise, next(iter(conclusion), ""))

    @property
    def question(self) -> Question | None:
        return self.next_question()

    def next_question(self, progress: Progress = silent) -> Question | None:
        """Returns ``.question``, and tells ``progress`` how the search for it goes."""
        if (rule := self._open(progress)) is None:
            return None
        subject, inquiry = self.subject, self._inquiry
        nameable = as_bits(subject.nameable[:, None])[0] | -1 << len(subject.examples)
        having, both = (inquiry.extent(side) & nameable for side in (rule[0], rule[0] | rule[1]))
        return Question(
            subject.question(rule),
            subject.titles_in(rule.premise),
            next(iter(subject.titles_in(rule.conclusion)), None),
            *(tuple(sorted(self._names[r] for r in members(s))) for s in (both, having & ~both)),
        )

    def confirm(self, progress: Progress = silent) -> Exploration:
        """Returns the exploration after a yes. One that would harm the ontology is refused.

        ``progress`` is told how that check goes.
        """
        return self._answered(self._answer(YES), progress)

    def refute(
        self,
        name: str | int,
        has: Sequence[Name] = (),
        lacks: Sequence[Name] = (),
        *,
        only: bool = False,
        progress: Progress = silent,
    ) -> Exploration:
        """Returns the exploration after a no, with a counter-example.

        - ``name``: of a known object or individual, or of a new one. It has the question's premise
          and lacks its conclusion.
        - ``has``, ``lacks``: what else you know of it. The more you say, the less is asked.
        - ``only``: it lacks every attribute that it is not said or known to have.
        - ``progress``: is told how the check of the answer goes.

        One that contradicts an earlier answer or the subject is refused, with the reason.
        """
        subject, answer, name = self.subject, self._answer(NO), " ".join(str(name).split())
        if not name:
            raise WorkbenchError("Give the exception a name.")
        added = {a.name.casefold(): a for a in self._answers if a.new}
        if earlier := added.get(name.casefold()):
            key, name, new = earlier.example, earlier.name, True
        elif known := subject.example(name):
            key, name, new = known, self._names[self._rows[known]], False
        else:
            key, new = subject.new_example(name, list(self._rows)), True
        yes, no = (subject.bits([subject.attribute(str(a)) for a in side]) for side in (has, lacks))
        yes, no = yes | subject.rule(answer).premise, no | subject.rule(answer).conclusion
        if only:
            known_of_it = self._inquiry.row(self._rows[key])[0] if key in self._rows else 0
            no |= subject.bits(subject.chosen) & ~self._inquiry.closure(yes | known_of_it)
        has, lacks = subject.keys_in(yes), subject.keys_in(no)
        return self._answered(
            replace(answer, example=key, name=name, new=new, has=has, lacks=lacks), progress
        )

    def skip(self) -> Exploration:
        """Returns the exploration after "I don't know". No special case of that is asked either."""
        return self._after([self._answer(UNKNOWN)])

    def take_back(self, number: int = -1) -> Exploration:
        """Returns the exploration without row ``number`` of ``.table``: by default the last."""
        if not -len(answers := self.answers) <= number < len(answers):
            raise WorkbenchError(f"There is no answer {number} among the {len(answers):,} given.")
        del answers[number]
        return self.resume(answers)

    def resume(self, answers: Sequence[Mapping[str, Any]]) -> Exploration:
        """Returns the exploration of the same attributes, with these ``answers`` instead."""
        given, subject, done = tuple(map(answer_from, answers)), self.subject, len(self._answers)
        if given == self._answers:
            return self
        other = copy(self)
        if any(key not in subject.place for answer in given for key in answer.attributes):
            other.subject = self._subject(subject.chosen, subject.about, given)
        elif given[:done] == self._answers and not self.closed:
            return self._after(given[done:])
        other._start(given)
        return other

    def apply(self) -> Ontology | Context:
        """Returns the ontology with the answers as axioms and facts, or the context with them.

        What would harm the ontology, or names what it does not have, is held back, with a
        ``wb.HeldBack`` warning. In a context, a cell that a counter-example left open is empty.
        """
        absent = self.subject.absent
        fitting = [answer for answer in self._answers if absent.isdisjoint(answer.attributes)]
        if left := len(self._answers) - len(fitting):
            held = f"{counted(left, 'answer was', 'answers were')} held back."
            lost = listing(self.subject.titles_in(self.subject.bits(list(absent))), "or")
            warnings.warn(HeldBack(f"{held} {self.subject.source} has no {lost}."), stacklevel=3)
        return self.subject.applied(fitting)

    @property
    def answers(self) -> list[dict[str, Any]]:
        return [answer.to_json() for answer in self._answers]

    @property
    def table(self) -> pd.DataFrame:
        """A row an answer: the ``question``, the ``answer`` and its ``statement``."""
        rows = [self.subject.in_words(answer) for answer in self._answers]
        return pd.DataFrame(rows, columns=["question", "answer", "statement"])

    @property
    def basis(self) -> pd.DataFrame:
        """``premise`` and ``conclusion``. A premise that is not ``possible`` implies everything."""
        subject, closure = self.subject, self._inquiry.closure
        asked = subject.bits(subject.chosen)
        granted = [rule for rule in subject.granted if not sum(rule) & ~asked]
        rows = [
            (
                *(subject.titles_in(subject.highest(side)) for side in rule),
                not closure(rule.premise) & subject.never,
            )
            for rule in closure.basis(asked, granted)
        ]
        return pd.DataFrame(rows, columns=["premise", "conclusion", "possible"])

    @property
    def summary(self) -> str:
        done = f"{counted(len(self._answers), 'answer')}."
        try:
            rule = self._open()
        except WorkbenchError as error:
            return f"{done} {error.cause}"
        if rule:
            return f"{done} Next: {self.subject.question(rule)}"
        if left := len(self._inquiry.unanswered()):
            return f"{done} No question is left but the {left:,} that could not be answered."
        return f"{done} Every rule between these attributes is now either known or refuted."
