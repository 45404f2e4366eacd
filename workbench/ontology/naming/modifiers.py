"""Which words of class names exclude each other, and which way a longer name points.

Nothing is known of any word beforehand. "Benign" excludes "malignant" where names that differ in
those words alone keep to separate branches, and "acute" narrows where "acute X" lies under "X".
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.core.sparse import (
    Floats,
    Ints,
    Matrix,
    entries,
    from_cells,
    join,
    ones,
    row_products,
    tally,
    transitive_closure,
    values_at,
    widths,
)
from workbench.core.words import tokens
from workbench.ontology.hierarchy import class_hierarchy
from workbench.ontology.names import label
from workbench.ontology.naming.housekeeping import housekeeping
from workbench.ontology.store import Ontology, per_ontology

Words = tuple[str, ...]

_LONGEST_NAME, _LONGEST_ADDITION = 16, 3
_LARGEST_FAMILY = 40
"""More names than this that differ in one word are a catalogue, and set no two words apart."""
_EXCEPTION = 2
"""How many contrasts one class that joins two words outweighs."""


class Pointing(NamedTuple):
    """The chances of where a class with a longer name stands to the one with the shorter."""

    narrower: float
    broader: float
    same: float
    beside: float


_USUAL = np.array(Pointing(narrower=0.6, broader=0.05, same=0.1, beside=0.25))


class Modifiers:
    """The habits of some names. ``names`` lists each class's: its own first, then exact synonyms.

    ``direct[i, j]`` says that class i is stated to be under j. To learn from two ontologies at
    once, join their lists and put their matrices on a diagonal. Within one, say that
    ``roots_are_siblings``.

    >>> names = ["tumour", "benign tumour", "malignant tumour", "benign skin tumour"]
    >>> direct = from_cells([1, 2, 3], [0, 0, 1], (4, 4))
    >>> learned = Modifiers([[tokens(name)] for name in names], direct)
    >>> learned.opposition(("benign", "cyst"), ("malignant", "cyst"))
    0.5
    >>> learned.pointing(("malignant", "cyst"), ("cyst",)).narrower > 0.8
    True
    """

    def __init__(
        self, names: Sequence[Sequence[Words]], direct: Matrix, *, roots_are_siblings: bool = False
    ) -> None:
        self._sibling_roots = (widths(direct) == 0) & roots_are_siblings
        self._names, self._direct = names, direct
        self._closure = transitive_closure(direct + sparse.eye_array(len(names), dtype=bool))
        self.own = [known[0] if known else () for known in names]
        """Each class's own name."""
        self.places = {word: at for at, word in enumerate(sorted(set().union(*self.own)))}
        """The column of each word in the matrices."""
        cells = [(at, self.places[word]) for at, name in enumerate(self.own) for word in name]
        classes, words = np.reshape(cells, (-1, 2)).T
        self.held = from_cells(classes, words, (len(names), len(self.places)))
        """Class by word: the words of its own name."""

    def opposition(self, one: Words, other: Words) -> float:
        """From 0 to 1: how firmly a word that only one name has excludes one of the other's.

        One contrast in the ontology gives 0.5, two give 0.67, and exceptions lower it.
        """
        left, right = (
            [self.places[word] for word in set(name).difference(rest) if word in self.places]
            for name, rest in ((one, other), (other, one))
        )
        pairs = np.repeat(left, len(right)), np.tile(right, len(left))
        return float(values_at(self.exclusion, *pairs).max(initial=0))

    def tells_apart(self, word: str) -> float:
        """From 0 to 1: how firmly a word marks one kind among others, and so is no mere padding."""
        narrower, _, same, beside = self._additions[0].get(word, np.zeros(4))
        telling = narrower + beside + self._contrasted[word]
        return float(telling / (telling + 1 + _EXCEPTION * same))

    def pointing(self, longer: Words, shorter: Words) -> Pointing:
        """Where a name stands to another whose words it holds, going by the words that it adds.

        A word that was never seen added goes by what additions at that end of a name mean here.
        """
        if not (added := sorted(set(longer).difference(shorter))):
            return Pointing(0, 0, 1, 0)
        by_word, by_end = self._additions
        usual = _shares(by_end[_ends(longer, shorter)], _USUAL)
        each = np.array([_shares(by_word.get(word, np.zeros(4)), usual) for word in added])
        chances = each.mean(axis=0)
        chances[2] = each[:, 2].min()  # One telling word is enough to make a difference.
        return Pointing(*(chances / chances.sum()).tolist())

    @cached_property
    def contrasts(self) -> Matrix:
        """Word by word: the pairs of related classes, neither under the other, whose names differ
        in those words alone."""
        numbers: dict[Words, int] = defaultdict(count().__next__)
        gaps = [
            (at, self.places[run[0]], self.places[run[-1]], numbers[_bag(rest)])
            for at, name in enumerate(self.own)
            for run, rest in _shortenings(name, 2)
        ]
        table, shape = np.array(gaps, np.int64).reshape(-1, 4).T, (len(self.places),) * 2
        lone = table[1] == table[2]
        words = self._apart(table[:, lone], table[:, lone])
        # A word may also stand against two, as "cancer" against "benign growth", if that recurs.
        phrases, counts = np.unique(
            self._apart(table[:, lone], table[:, ~lone]), axis=1, return_counts=True
        )
        word, first, second = np.repeat(phrases[:, counts > 1], counts[counts > 1], axis=1)
        against = tally(word, first, shape) + tally(word, second, shape)
        return tally(words[0], words[1], shape).maximum(against + against.T).tocsr()

    def _apart(self, left: Ints, right: Ints) -> Ints:
        """Given columns of (class, first word, last word, rest of the name): the left word and
        both right ones, wherever the rest is the same and the classes lie side by side."""
        i, j = join(left[3], right[3], _LARGEST_FAMILY**2)
        one, other, words = left[0, i], right[0, j], np.array([left[1, i], *right[1:3, j]])
        apart = (words[0] != words[1:]).all(axis=0)
        apart &= ~self._under(one, other) & ~self._under(other, one)
        apart[apart] = self._related(one[apart], other[apart])
        return words[:, apart]

    @cached_property
    def exceptions(self) -> Matrix:
        """For the words in ``contrasts``: in how many places the two meet, in one name or in the
        names of a class and those above it."""
        contrasted = widths(self.contrasts + self.contrasts.T) > 0
        lineage = ones(self._closure @ ones(self.held.multiply(contrasted)))
        # Those that merely inherit the meeting from their first parent are taken off again.
        below, above, _ = entries(self._direct)
        first = np.unique(below, return_index=True)[1]
        handed_down = lineage[above[first]]
        one, other, _ = entries(self.contrasts)
        both = (lineage.T @ lineage - handed_down.T @ handed_down).tocsr()
        return Matrix((values_at(both, one, other).clip(0), (one, other)), self.contrasts.shape)

    @cached_property
    def exclusion(self) -> Matrix:
        """Word by word, from 0 to 1: how firmly the two exclude each other."""
        one, other, times = entries(self.contrasts)
        firmness = times / (times + 1 + _EXCEPTION * values_at(self.exceptions, one, other))
        return Matrix((firmness, (one, other)), self.contrasts.shape)

    @cached_property
    def _contrasted(self) -> Counter[str]:
        """For each word, its contrasts with the word that it is most often set against."""
        most = np.zeros(len(self.places), int)
        word, _, times = entries(self.contrasts)
        np.maximum.at(most, word, times)
        return Counter(dict(zip(self.places, most.tolist(), strict=True)))

    @cached_property
    def _additions(self) -> tuple[dict[str, Floats], dict[tuple[bool, bool], Floats]]:
        """How often a longer name pointed each way: by the word added, and by the ends kept."""
        called: dict[Words, list[int]] = defaultdict(list)
        for at, known in enumerate(self._names):
            for bag in set(map(_bag, known)):
                called[bag].append(at)
        found = [
            (at, other, added, _ends(name, rest))
            for at, known in enumerate(self._names)
            for name in set(known)
            for added, rest in _shortenings(name, _LONGEST_ADDITION)
            for other in called.get(_bag(rest), ())[:_LARGEST_FAMILY]
        ]
        longer, shorter = np.array([pair[:2] for pair in found], int).reshape(-1, 2).T
        down, up = self._under(longer, shorter), self._under(shorter, longer)
        related = self._related(longer, shorter)
        ways = np.select([down & up, down, up, related], [2, 0, 1, 3], -1)
        by_word: dict[str, Floats] = defaultdict(lambda: np.zeros(4))
        by_end: dict[tuple[bool, bool], Floats] = defaultdict(lambda: np.zeros(4))
        for (_, _, added, ends), way in zip(found, ways.tolist(), strict=True):
            if way >= 0:
                by_end[ends][way] += 1
                for word in added:
                    by_word[word][way] += 1 / len(added)
        return by_word, by_end

    def _related(self, one: Ints, other: Ints) -> np.ndarray:
        """A class without a place is not beside one that has a place: it may belong under it."""
        joined = row_products(self._closure, one, self._closure, other) > 0
        return joined | self._sibling_roots[one] & self._sibling_roots[other]

    def _under(self, lower: Ints, upper: Ints) -> np.ndarray:
        return values_at(self._closure, lower, upper)


@per_ontology
def modifiers(onto: Ontology) -> Modifiers:
    """What the labels of an ontology's classes teach. Rows follow ``class_hierarchy``."""
    classes = class_hierarchy(onto)
    pairs = zip(classes.iris, housekeeping(onto)[classes.ids], strict=True)
    names = [[] if aside else [tokens(label(onto, iri))] for iri, aside in pairs]
    return Modifiers(names, classes.direct, roots_are_siblings=True)


def _bag(name: Words) -> Words:
    return tuple(sorted(name))


def _ends(longer: Words, shorter: Words) -> tuple[bool, bool]:
    """Whether two names begin alike, and whether they end alike."""
    return longer[:1] == shorter[:1], longer[-1:] == shorter[-1:]


def _shortenings(name: Words, most: int) -> Iterator[tuple[Words, Words]]:
    """Each run of up to ``most`` words that a name can lose, with what is then left."""
    if len(name) <= _LONGEST_NAME:
        for size in range(1, min(most, len(name) - 1) + 1):
            for at in range(len(name) - size + 1):
                yield name[at : at + size], name[:at] + name[at + size :]


def _shares(counts: Floats, expected: Floats) -> Floats:
    """Counts as shares, with one imagined case that is spread as expected."""
    return (counts + expected) / (counts.sum() + 1)
