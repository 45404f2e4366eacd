"""Ganter's attribute exploration, with examples that are known only in part.

An example has some attributes and lacks others, and the rest are open (Baader, Ganter, Sattler and
Sertkaya, 2007). Premises are taken smallest first, which like the lectic order puts subsets before
supersets, and lets an expert who stops early have answered the plainest questions. A rule that
few examples speak for waits for a second round, by when the answers have refuted most such rules.
"""

from collections.abc import Callable, Sequence
from copy import copy
from heapq import heappop, heappush

import numpy as np

from workbench import limits
from workbench.core.errors import TooLarge
from workbench.core.sparse import Mask
from workbench.fca.closures import Closure, Rule, members, set_of


def as_bits(cells: Mask) -> list[int]:
    """Each column of booleans as the bits of a number."""
    return [int.from_bytes(np.packbits(column, bitorder="little"), "little") for column in cells.T]


class Inquiry:
    """What is known so far, and how far the search for open questions has come.

    ``has`` and ``lacks`` are examples by attributes. Questions are about the attributes ``asked``,
    and about things that have all of ``given``.
    """

    def __init__(self, has: Mask, lacks: Mask, asked: int, given: int = 0) -> None:
        self.count, size = has.shape
        self.closure, self._asked, self._given = Closure(size), asked, given
        self._has, self._lacks = [*as_bits(has), 0], [*as_bits(lacks), (1 << self.count) - 1]
        self._put_off: list[Rule] = []
        self._first_round, self._long_shots = True, False
        self._passed_over: set[Rule] = set()
        self._restart()

    def _restart(self) -> None:
        self._waiting, self._seen = [(0, self._given)], {self._given}

    def copy(self) -> "Inquiry":
        other = copy(self)
        vars(other).update({k: v.copy() for k, v in vars(self).items() if not isinstance(v, int)})
        return other

    def hold(self, rules: Sequence[Rule]) -> None:
        """Take some rules as true, of the examples too."""
        for rule in rules:
            self.closure.add(rule)
        self._spread(self._has, rules)

    def show(self, example: int, has: int, lacks: int) -> None:
        """Learn more of an example, or of a new one, whose number is ``count``."""
        self.count = max(self.count, example + 1)
        has = self.closure(has | self.row(example)[0])
        for side, columns in ((has, self._has), (lacks | self.closure.never, self._lacks)):
            for attribute in members(side):
                columns[attribute] |= 1 << example

    def presume(self, cells: Mask) -> None:
        """Take it that the examples lack whatever they are not known to have, in these cells."""
        for attribute, examples in enumerate(as_bits(cells)):
            self._lacks[attribute] |= examples & ~self._has[attribute]

    def put_off(self, question: Rule) -> None:
        """Ask neither this nor a special case of it, as long as it is open."""
        self._put_off.append(question)

    def row(self, example: int) -> tuple[int, int]:
        """What an example has, and what it lacks."""
        has, lacks = (
            set_of(place for place, column in enumerate(side) if column >> example & 1)
            for side in (self._has, self._lacks)
        )
        return has, lacks

    def extent(self, attributes: int) -> int:
        """The examples that are known to have them all."""
        return self._extent(self._has, attributes)

    def clashing(self) -> int:
        """The examples that would have something that they lack."""
        return self._clashing(self._has)

    def unanswered(self) -> list[Rule]:
        """The questions that were put off, and that nothing has settled since."""
        return [
            question
            for question in self._put_off
            if not (question.premise | question.conclusion) & ~(self._asked | self.closure.never)
            and not self.closure(question.premise) & question.conclusion
            and not self._refuted(question)
        ]

    def question(self, follows: Callable[[Rule], bool], tick: Callable[[], None]) -> Rule | None:
        """The next rule that is neither refuted nor ``follows``, or None if there is none.

        Its conclusion is one attribute, or the impossible. If ``tick`` raises, a later call goes on
        from the same place.
        """
        unanswered = self.unanswered()
        if not self._passed_over <= set(unanswered):
            self._restart()
        self._passed_over = set(unanswered)
        while self._waiting or self._long_shots:
            tick()
            if not self._waiting:
                self._first_round = self._long_shots = False
                self._restart()
            premise, larger = self._waiting[0][1], []
            if (closed := self._closed(premise)) != premise:
                larger = [closed]
            elif (conclusion := self._open(premise, unanswered)) is None:
                larger = [self._closed(premise | 1 << a) for a in members(self._asked & ~premise)]
            elif follows(question := Rule(self.closure.shortened(premise), conclusion)):
                self.hold([question])
                continue
            else:
                return question
            self._move_on(larger)
        return None

    def _closed(self, attributes: int) -> int:
        return self.closure(attributes) & (self._asked | self.closure.never)

    def _move_on(self, larger: list[int]) -> None:
        if len(self._seen) > limits.EXPLORED_SETS:
            raise TooLarge(
                f"These attributes occur in more than {limits.EXPLORED_SETS:,} combinations "
                "(limits.EXPLORED_SETS). Explore fewer at a time: the answers so far are kept."
            )
        heappop(self._waiting)
        for attributes in set(larger) - self._seen:
            if not attributes & self.closure.never:
                self._seen.add(attributes)
                heappush(self._waiting, (attributes.bit_count(), attributes))

    def _open(self, premise: int, unanswered: list[Rule]) -> int | None:
        """Whether the premise occurs at all, or else the likeliest conclusion that is open."""
        examples, barred = self.extent(premise), premise
        for question in unanswered:
            barred |= 0 if question.premise & ~premise else question.conclusion
        if (barred | premise) & self.closure.never:
            return None
        if not examples:
            return self.closure.never
        places = [a for a in members(self._asked & ~barred) if not examples & self._lacks[a]]
        support = {a: (examples & self._has[a]).bit_count() for a in places}
        if self._first_round:
            places = [a for a in places if 2 * support[a] > examples.bit_count()]
            self._long_shots |= len(places) < len(support)
        places.sort(key=lambda a: (-support[a], -self.closure(1 << a).bit_count()))
        return next((1 << a for a in places if not self._refuted(Rule(premise, 1 << a))), None)

    def _refuted(self, rule: Rule) -> bool:
        """Whether some example could not obey it, if only by way of the other rules."""
        self._spread(has := self._has[:], [rule])
        return bool(self._clashing(has))

    def _spread(self, has: list[int], rules: Sequence[Rule]) -> None:
        """Apply some rules to examples that obey all the others."""
        while rules:
            before = has[:]
            for premise, conclusion in rules:
                if examples := self._extent(has, premise):
                    for attribute in members(conclusion):
                        has[attribute] |= examples
            grown = set_of(a for a, column in enumerate(has) if column != before[a])
            rules = [rule for rule in self.closure.rules if rule.premise & grown] if grown else []

    def _extent(self, has: list[int], attributes: int) -> int:
        examples = self._lacks[-1]
        for attribute in members(attributes):
            examples &= has[attribute]
        return examples

    def _clashing(self, has: list[int]) -> int:
        examples = 0
        for having, lacking in zip(has, self._lacks, strict=True):
            examples |= having & lacking
        return examples
