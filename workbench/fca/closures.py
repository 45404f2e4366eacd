"""Implications as a closure operator. A set of attributes is the bits of a whole number."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Rule(NamedTuple):
    premise: int
    conclusion: int


def members(bits: int) -> list[int]:
    """The places of the set bits.

    >>> members(0b1010)
    [1, 3]
    """
    return [place for place, digit in enumerate(reversed(f"{bits:b}")) if digit == "1"]


def set_of(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


class Closure:
    """Rules over ``size`` attributes. One more, at place ``size``, stands for the impossible.

    All rules are tried at once, as bits (Wild, 1995), so that their number hardly matters.
    """

    def __init__(self, size: int, rules: Iterable[Rule] = ()) -> None:
        self.size, self.never = size, 1 << size
        self.everything = 2 * self.never - 1
        self.rules: list[Rule] = []
        self._needing, self._giving = [0] * (size + 1), [0] * (size + 1)
        for rule in rules:
            self.add(rule)

    def copy(self) -> "Closure":
        other = Closure(self.size)
        other.rules, other._needing, other._giving = (
            self.rules[:],
            self._needing[:],
            self._giving[:],
        )
        return other

    def add(self, rule: Rule) -> None:
        for side, index in zip(rule, (self._needing, self._giving), strict=True):
            for attribute in members(side):
                index[attribute] |= 1 << len(self.rules)
        self.rules.append(rule)

    def __call__(self, held: int, without: int = 0) -> int:
        """All that follows from some attributes, by the rules that are not among ``without``."""
        missing = [place for place in range(self.size + 1) if not held >> place & 1]
        while not held & self.never:
            blocked = without
            for attribute in missing:
                blocked |= self._needing[attribute]
            fired = ~blocked
            if not (gained := [place for place in missing if self._giving[place] & fired]):
                return held
            held |= set_of(gained)
            missing = [place for place in missing if not held >> place & 1]
        return self.everything

    def shortened(self, held: int) -> int:
        """A subset from which all the rest follows, and from which nothing more can go."""
        for attribute in sorted(members(held), key=lambda a: (self(1 << a).bit_count(), -a)):
            if self(fewer := held & ~(1 << attribute)) >> attribute & 1:
                held = fewer
        return held

    def reasons(self, held: int, goal: int) -> list[Rule]:
        """Rules that lead from ``held`` to one of ``goal``, with none to spare."""
        spare = 0
        for number in reversed(range(len(self.rules))):
            if self(held, spare | 1 << number) & goal:
                spare |= 1 << number
        return [rule for number, rule in enumerate(self.rules) if not spare >> number & 1]

    def basis(self, among: int, granted: Sequence[Rule] = ()) -> list[Rule]:
        """The canonical basis of what follows ``among`` some attributes, by Day's reduction.

        What is impossible implies them all. The rules that are ``granted`` go without saying.
        """
        rules = set(self.rules)
        for other in (1 << place for place in members(self.never - 1 & ~among)):
            giving = [rule for rule in rules if rule.conclusion & other]
            needing = {rule for rule in rules if rule.premise & other}
            rules = (rules - needing) | {
                Rule(first.premise | second.premise & ~other, second.conclusion)
                for first in giving
                for second in needing
                if not first.premise & other
            }
        candidates = [Rule(p, self(p) & among) for p in sorted({p for p, _ in rules})]
        full = Closure(self.size, [*candidates, *granted])
        basis, spare = [], 0
        for number, (premise, conclusion) in enumerate(candidates):
            if (widened := full(premise, spare | 1 << number)) == conclusion:
                spare |= 1 << number
            else:
                basis.append(Rule(widened, conclusion & ~widened))
        return sorted(basis, key=lambda rule: (rule.premise.bit_count(), rule.premise))
