"""What the names of two classes say against the one being a kind of the other."""

from functools import cache

import numpy as np
from scipy import sparse

from workbench.completeness.contexts.claims import Claims
from workbench.completeness.contexts.precedents import Precedents
from workbench.completeness.ranking.tuning import TUNING
from workbench.core.kernels import kernel
from workbench.core.sparse import (
    Floats,
    Floats32,
    Indices,
    Lists,
    Mask,
    Matrix,
    best_of_each,
    column_counts,
    entries,
    from_cells,
    from_values,
    join,
    lists,
    off_diagonal,
    ones,
    row_products,
    scaled,
    values_at,
    widths,
)
from workbench.core.sparse_kernels import has
from workbench.core.words import PREPOSITIONS
from workbench.ontology.naming.modifiers import Pointing, Words, modifiers
from workbench.ontology.store import Ontology, per_ontology

_FAINT = 0.2
_BRANCH = 3
"""A modifier marks a branch of so many classes by half."""


class Wording:
    """An ontology's habits of naming, applied to many pairs of classes, given by position."""

    def __init__(self, onto: Ontology) -> None:
        self._learned = learned = modifiers(onto)
        self.held = ones(learned.held)
        """Class by word."""
        heads = [learned.places[_head(name)] if name else -1 for name in learned.own]
        self._heads = np.array(heads, int)
        named = np.flatnonzero(self._heads >= 0)
        headed = from_cells(named, self._heads[named], self.held.shape)
        self._parts = ones(sparse.hstack([headed, self.held > headed], "csr"))
        """As ``held``, with a word as the head of a name apart from the same word as a modifier."""
        self._pointing = cache(learned.pointing)
        self._claims, self.precedents = Claims(learned.own), Precedents(learned.own)
        fronts = [(at, learned.places[w]) for at, n in enumerate(learned.own) for w in _front(n)]
        classes, words = np.reshape(fronts, (-1, 2)).T
        self._fronts = ones(from_cells(classes, words, self.held.shape))

    def plausibility(self, above: Matrix, lower: Indices, upper: Indices) -> Floats:
        """From 0 to 1, for each link. ``above`` gives each class with its superclasses.

        A class bears the words of those above it too: a tuberculosis is bacterial.
        """
        lineage = ones(above @ self.held)
        firmness = self.opposition(lineage, lower, upper)
        factors = np.where(firmness < TUNING.opposed, (1.0 - firmness) ** 2, 0)
        longer, ways = self.pointing(upper, lower)
        factors[longer] *= ways.broader >= TUNING.pointed
        # Nor is "viral rash" under "Nile rash", if that is viral by its place.
        alike = np.flatnonzero((self._heads[lower] == self._heads[upper]) & ~longer)
        below, over = lower[alike], upper[alike]
        factors[alike] *= ~self._within(lineage, below, over) | self._within(lineage, over, below)
        longer, ways = self.pointing(lower, upper)
        factors[longer] *= np.minimum(ways.narrower / TUNING.pointed, 1) ** 2
        factors *= ~self._claims.clash(above, lower, upper)
        linked, beside = self.precedents.count(above, lower, upper)
        factors *= np.minimum((TUNING.precedent * linked + 1) / beside.clip(1), 1) ** 2
        # "Fear of pain" is about pain and is no pain, unless like names are linked.
        about = np.flatnonzero(longer & (linked == 0))
        about = about[row_products(self._fronts, lower[about], self.held, upper[about]) == 0]
        factors[about] *= TUNING.unusual
        unnamed = np.flatnonzero(column_counts(above)[lower] > 1)
        unnamed = unnamed[~self._within(self.held, upper[unnamed], lower[unnamed])]
        factors[unnamed] *= _movable(ones(above), lower[unnamed], upper[unnamed])
        return factors

    def opposition(self, words: Matrix, one: Indices, other: Indices) -> Floats32:
        """For pairs of rows of ``words``, as :meth:`Modifiers.opposition`."""
        order, found = np.argsort(one, kind="stable"), np.empty(len(one), np.float32)
        exclusion = self._learned.exclusion
        firmness = lists(exclusion), exclusion.data.astype(np.float32)
        pairs = (side[order].astype(np.int32) for side in (one, other))
        found[order] = _oppositions(lists(words), *firmness, *pairs)
        return found

    def pointing(self, one: Indices, other: Indices) -> tuple[Mask, Pointing]:
        """Where the first name is the second with more words; and arrays of how those point."""
        sizes, names = widths(self.held), self._learned.own
        longer = (sizes[one] > sizes[other]) & (sizes[other] > 0)
        longer[longer] = self._within(self.held, other[longer], one[longer])
        pairs = zip(one[longer].tolist(), other[longer].tolist(), strict=True)
        ways = np.reshape([self._pointing(names[a], names[b]) for a, b in pairs], (-1, 4))
        return longer, Pointing(*ways.T)

    def kinds_by_name(self, classes: Indices) -> tuple[Indices, Indices]:
        """The pairs of these classes of which the first, by its longer name, is the narrower."""
        rows, words, _ = entries(self.held[classes])
        rarest = best_of_each(rows, -column_counts(self.held[classes])[words])
        i, j = join(words, words[rarest])
        one, other = classes[rows[i]], classes[rows[rarest][j]]
        longer, ways = self.pointing(one, other)
        longer[longer] = ways.narrower > 0.5
        return one[longer], other[longer]

    def dropped(self, links: Matrix, lower: Indices, upper: Indices) -> tuple[Floats, Floats]:
        """How seldom, among ``links``, a subclass goes without the words that each of these lacks:
        as a negative logarithm, and the part of that which is more than usual for a word.

        Whatever is under "left lung" is called left, but little under "viral disease" viral.
        """
        children, parents = links.nonzero()
        offered = column_counts(self.held[parents])
        lost = column_counts(self.held[parents] > self.held[children])
        usual = (lost.sum() + 1) / (offered.sum() + 2)
        surprise = -np.log((lost + usual) / (offered + 1))
        lacking = self.held[upper] > self.held[lower]
        return lacking @ surprise, lacking @ (surprise + np.log(usual)).clip(0)

    def markers(self, above: Matrix) -> Matrix:
        """Class by class, from 0 to 1: the first bears the words that mark the second's branch.

        Those are the words that a class adds to the ones above it, as far as they are used nowhere
        else under its roots. So "viral rash" may be a "viral disease".
        """
        above = ones(above)
        inherited = off_diagonal(above) @ self.held
        added = ones(self._parts > sparse.hstack([inherited, inherited], "csr"))
        bearers = (above.T @ self._parts).tocsr()
        classes, words, _ = entries(added)
        at_roots = scaled(above, columns=widths(above) == 1)
        everywhere = row_products(at_roots, classes, bearers.T.tocsr(), words)
        own = values_at(bearers, classes, words)
        shares = own / (np.maximum(everywhere, own) + 0.5) / widths(added)[classes]
        sizes = column_counts(above)[classes]
        shares *= np.where(words < self.held.shape[1], 1, sizes / (sizes + _BRANCH))
        kept = shares > _FAINT
        return self._parts @ from_values(words[kept], classes[kept], added.T.shape, shares[kept])

    def _within(self, words: Matrix, one: Indices, other: Indices) -> Mask:
        """Whether the first's whole name is among the second's ``words``."""
        return row_products(self.held, one, words, other) == widths(self.held)[one]


wording = per_ontology(Wording)


def _movable(above: Matrix, lower: Indices, upper: Indices) -> Floats:
    """From 0 to 1: how readily a whole branch goes under a class that its name does not point to.

    Likeness goes both ways, so a large branch does not go under a twig. One that has a place
    already goes only as far as its classes have gone there one by one.
    """
    sizes = column_counts(above)
    gone = values_at(above.T @ above, lower, upper) + 1
    placed = np.where(widths(above)[lower] > 1, gone / sizes[lower], 1)
    return np.minimum(sizes[upper] / sizes[lower], placed)


def _front(name: Words) -> Words:
    """The words before the first preposition that has words on both sides."""
    return next((name[:at] for at in range(1, len(name) - 1) if name[at] in PREPOSITIONS), name)


def _head(name: Words) -> str:
    """The word that says what a thing is: the last, or the last before "of"."""
    return name[name.index("of", 1) - 1] if "of" in name[1:] else name[-1]


@kernel
def _oppositions(
    words: Lists, enemies: Lists, firmness: Floats32, rows: Indices, others: Indices
) -> Floats32:
    """Each row marks the enemies of its words once, for all of its pairs."""
    found, size = np.zeros(len(rows), np.float32), len(enemies.starts) - 1
    marked_by, marks = np.full(size, -1, np.int32), np.zeros(size, np.float32)
    because = np.zeros(size, np.int32)
    for pair, row in enumerate(rows):
        if pair == 0 or row != rows[pair - 1]:
            own = words.items[words.starts[row] : words.starts[row + 1]]
            for word in own:
                for item in range(enemies.starts[word], enemies.starts[word + 1]):
                    enemy = enemies.items[item]
                    if marked_by[enemy] != row or firmness[item] > marks[enemy]:
                        marked_by[enemy], marks[enemy], because[enemy] = row, firmness[item], word
            for word in own:
                marks[word] = 0
        other = others[pair]
        for word in words.items[words.starts[other] : words.starts[other + 1]]:
            if marked_by[word] == row and not has(words, other, because[word]):
                found[pair] = max(found[pair], marks[word])
    return found
