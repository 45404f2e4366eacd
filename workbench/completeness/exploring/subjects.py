"""What is explored: its attributes and examples, what it says already, and its way of speaking."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import permutations
from typing import Any

import numpy as np
import pandas as pd

from workbench.completeness.exploring.answers import NO, YES, Answer
from workbench.core.errors import UnknownName, WorkbenchError, joined
from workbench.core.progress import Clock, Progress
from workbench.core.sparse import Mask
from workbench.fca.closures import Rule, members, set_of
from workbench.fca.context import Context, Meaning, context_of
from workbench.fca.exploration import as_bits

MOST_ATTRIBUTES = 200


class Subject(ABC):
    """Attributes and examples go by *keys*, which answers store, and are shown by their titles.

    The ``keys`` are those ``chosen``, then any others that earlier answers mention. ``has`` and
    ``lacks`` have a row for each of the ``examples``. An empty cell may be read as a no where it is
    ``presumable``, and only those that are ``nameable`` can be given as a counter-example. The
    subject has lost the attributes that are ``absent``. The ``granted`` among its ``rules``
    only say that a degree implies a lower one.
    """

    source: str
    titles: list[str]
    examples: list[str]
    names: list[str]
    nameable: Mask
    has: Mask
    lacks: Mask
    presumable: Mask
    absent: set[str]
    rules: list[Rule]
    granted: Sequence[Rule] = ()

    def __init__(self, chosen: Sequence[str], about: str | None, answers: Sequence[Answer]) -> None:
        self.about, self.chosen = about, list(dict.fromkeys([*filter(None, [about]), *chosen]))
        if not set(chosen) - {about}:
            raise WorkbenchError("Choose at least one attribute to ask about.")
        if len(self.chosen) > MOST_ATTRIBUTES:
            raise WorkbenchError(
                f"{len(self.chosen):,} attributes are too many to ask about. Choose up to "
                f"{MOST_ATTRIBUTES}; a dozen make a good sitting."
            )
        mentioned = (key for answer in answers for key in answer.attributes)
        self.keys = list(dict.fromkeys([*self.chosen, *mentioned]))
        self.place = {key: place for place, key in enumerate(self.keys)}
        self.never = 1 << len(self.keys)

    def bits(self, keys: Sequence[str]) -> int:
        return set_of(self.place[key] for key in keys)

    def keys_in(self, bits: int) -> tuple[str, ...]:
        return tuple(self.keys[place] for place in members(bits & ~self.never))

    def titles_in(self, bits: int) -> tuple[str, ...]:
        return tuple(self.titles[place] for place in members(bits & ~self.never))

    def highest(self, bits: int) -> int:
        """Some attributes, without the degrees that others among them imply."""
        implied = (rule for rule in self.granted if rule.premise & bits)
        return bits & ~sum({rule.conclusion for rule in implied})

    def rule(self, answer: Answer) -> Rule:
        conclusion = self.bits([answer.conclusion]) if answer.conclusion else self.never
        return Rule(self.bits(answer.premise), conclusion)

    def attribute(self, name: str) -> str:
        """The key of a chosen attribute, from that or its title."""
        known = dict(zip(self.titles, self.chosen, strict=False)) | {k: k for k in self.chosen}
        if name not in known:
            raise UnknownName("explored attribute", name, self.titles[: len(self.chosen)])
        return known[name]

    def example(self, name: str) -> str | None:
        """The key of the example with this name, if there is one."""
        places = np.flatnonzero(self.nameable).tolist()
        exact = (at for at in places if name in (self.names[at], self.examples[at]))
        loose = (at for at in places if name.casefold() == self.names[at].casefold())
        return next((self.examples[at] for found in (exact, loose) for at in found), None)

    def new_example(self, name: str, taken: Sequence[str]) -> str:
        """A key for an example that is not yet known."""
        return name

    def follows(self, rule: Rule, answers: Sequence[Answer], clock: Clock) -> bool:
        """Whether a rule is entailed, though not by way of the ``rules`` and answers alone."""
        return False

    def vet(self, answer: Answer, earlier: Sequence[Answer], progress: Progress) -> str:
        """Refuse an answer that does harm which the rules do not show. Gives any doubt."""
        return ""

    def in_words(self, answer: Answer) -> dict[str, str]:
        """The ``question``, the ``answer`` and what it states."""
        rule = self.rule(answer)
        statement = self.statement(rule)
        if answer.verdict == NO:
            statement = self.description(answer.name, *map(self.bits, (answer.has, answer.lacks)))
        elif answer.verdict != YES:
            statement = f"Left open: {self.question(rule)}"
        return {"question": self.question(rule), "answer": answer.verdict, "statement": statement}

    @abstractmethod
    def question(self, rule: Rule) -> str: ...

    @abstractmethod
    def statement(self, rule: Rule) -> str: ...

    @abstractmethod
    def description(self, name: str, has: int, lacks: int) -> str: ...

    @abstractmethod
    def applied(self, answers: Sequence[Answer]) -> Any: ...


def together(words: Sequence[str]) -> str:
    return {1: "{}", 2: "both {}"}.get(len(words), "{} all at once").format(joined(words))


class TableSubject(Subject):
    source = "The table"

    def __init__(
        self,
        context: Context,
        attributes: Sequence[str] | None,
        about: str | None,
        answers: Sequence[Answer],
    ) -> None:
        self.context, known = context, pd.Index(map(str, context.attributes))
        if known.has_duplicates or "" in known:
            raise WorkbenchError("Give each attribute a name of its own, for the questions to use.")
        chosen = list(known) if attributes is None else list(map(str, attributes))
        about = None if about is None else str(about)
        for name in [*chosen, *filter(None, [about])]:
            if name not in known:
                raise UnknownName("attribute", name, known)
        super().__init__(chosen, about, answers)
        self.titles, self._columns = self.keys, known.get_indexer(self.keys)
        self.examples = self.names = list(map(str, context.objects))
        self.nameable, present = np.ones(len(self.names), bool), self._columns >= 0
        self.has = context.crosses[:, self._columns].toarray() & present
        self.lacks, self.presumable = np.zeros_like(self.has), self.nameable[:, None] & present
        self.rules, self.absent = [], set(self.keys).difference(known)
        if context.meaning.sources is not None:
            self._scales(np.where(present, context.meaning.sources[self._columns], -1))

    def _scales(self, sources: np.ndarray) -> None:
        """Nobody is asked whether a red thing is blue, and an unknown colour is not "not red"."""
        meaning, holders = self.context.meaning, as_bits(self.has)
        graded, lowering = np.zeros(len(sources), bool), []
        if cuts := meaning.cuts:
            graded = np.bincount(cuts.owners)[cuts.owners[self._columns]] > 1
        for a, b in permutations(range(len(sources)), 2):
            if sources[a] != sources[b] or sources[a] < 0:
                continue
            if graded[a]:
                lowering += [Rule(1 << a, 1 << b)] * bool(self._columns[a] > self._columns[b])
            elif not holders[a] & holders[b]:
                self.rules += [Rule(1 << a | 1 << b, self.never)] * (a < b)
            elif not holders[a] & ~holders[b]:
                self.rules.append(Rule(1 << a, 1 << b))
        self.rules, self.granted = self.rules + lowering, lowering
        for source in set(sources[(sources >= 0) & ~graded]):
            if (own := meaning.sources == source).sum() > 1:
                valued = self.context.crosses @ own
                self.presumable[:, sources == source] &= valued[:, None]

    def _quoted(self, bits: int) -> list[str]:
        return [f"“{title}”" for title in self.titles_in(self.highest(bits))]

    def question(self, rule: Rule) -> str:
        premise = self._quoted(rule.premise)
        if rule.conclusion == self.never:
            return f"Is it true that n{self.statement(rule)[1:-1]}?"
        narrowed = f" that has {joined(premise)} also" if premise else ""
        return f"Does everything{narrowed} have {joined(self._quoted(rule.conclusion))}?"

    def statement(self, rule: Rule) -> str:
        premise = self._quoted(rule.premise)
        if rule.conclusion == self.never:
            return f"Nothing has {together(premise)}." if premise else "Nothing exists."
        narrowed = f" that has {joined(premise)} also" if premise else ""
        return f"Everything{narrowed} has {joined(self._quoted(rule.conclusion))}."

    def description(self, name: str, has: int, lacks: int) -> str:
        lacks &= ~sum({rule.premise for rule in self.granted if rule.conclusion & lacks})
        sides = ("has", self._quoted(has)), ("lacks", self._quoted(lacks))
        said = [f"{verb} {joined(words)}" for verb, words in sides if words]
        return f"{name} {', but '.join(said) or 'exists'}."

    def applied(self, answers: Sequence[Answer]) -> Context:
        """The table with the counter-examples, and with the crosses that the rules add."""
        context, told = self.context, [answer for answer in answers if answer.verdict == NO]
        names = list(dict.fromkeys([*self.examples, *(answer.example for answer in told)]))
        crosses, row = context.crosses.copy(), {name: at for at, name in enumerate(names)}
        crosses.resize((len(names), context.shape[1]))
        meaning = Meaning(crosses, context.meaning.sources, context.meaning.cuts)
        objects = [*context.objects, *names[len(self.examples) :]]
        context = context_of(objects, context.attributes, meaning, context.name)
        pairs = zip(self.keys, self._columns, strict=True)
        own = {key: context.attributes[column] for key, column in pairs if column >= 0}
        cells = [(objects[row[a.example]], own[key]) for a in told for key in a.has if key in own]
        rules = [
            ([own[key] for key in answer.premise], own[answer.conclusion])
            for answer in answers
            if answer.verdict == YES and {*answer.premise, answer.conclusion} <= own.keys()
        ]
        context = context.with_crosses(cells)
        while cells := [
            (name, conclusion)
            for premise, conclusion in rules
            for name in set(context.extent(premise)) - set(context.extent([conclusion]))
        ]:
            context = context.with_crosses(cells)
        return context
