"""Evidence from the words that one name has and the other lacks."""

from functools import cached_property

import numpy as np

from workbench.core.sparse import (
    Floats,
    Ints,
    Mask,
    Matrix,
    column_counts,
    from_cells,
    join,
    row_products,
    scaled,
    values_at,
    widths,
)
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import CLASS, CONCEPT
from workbench.matching.names.lexicon import Lexicon
from workbench.matching.names.word_bags import Names
from workbench.matching.tuning import NameLikeness, Trust


class Differences:
    """Judges left-over words of which neither ontology shows the effect.

    A word that names a thing often only says where its class is anyway, as in "ovary follicle".
    Any other is taken to pick out a kind. In a thesaurus every word is, as a label there must be
    clear without its context.
    """

    def __init__(self, source: Names, target: Names, words: list[str], lexicon: Lexicon) -> None:
        self._sides, self._lexicon = (source, target), lexicon
        self._numbers = np.array([word.isdigit() for word in words], bool)

    def measures(
        self, names: tuple[Ints, Ints], spare: tuple[Matrix, Matrix], sharing: Mask
    ) -> dict[str, Floats]:
        """For pairs of names, given the words that each has to itself and whether they are
        ``sharing`` others. ``tuning.py`` explains the measures."""
        owners = [side.entity[own] for side, own in zip(self._sides, names, strict=True)]
        left, right = (widths(words) > 0 for words in spare)
        kinds = [side.listed.kinds[own] for side, own in zip(self._sides, owners, strict=True)]
        concept = (kinds[0] == CONCEPT) | (kinds[1] == CONCEPT)
        open_to_doubt = sharing & ~(self._in_roles[0][owners[0]] & self._in_roles[1][owners[1]])
        qualified = np.zeros(len(sharing), bool)
        for one, side in enumerate(self._sides):
            own, other = names[one], self._sides[1 - one]
            added = scaled(spare[one], left != right) > 0
            unimplied = added > other.lineage[owners[1 - one]]
            numbered = self._numbers[side.last[own]] & (added @ self._numbers)
            qualified |= numbered | concept & (widths(added) > 0)
            rows, words = unimplied.nonzero()
            harmless = self._things[words] | self._numbers[words]
            for place, entities in enumerate(owners):
                harmless &= ~self._names_sibling(place, entities[rows], words)
            qualified[rows[~harmless & (words != side.head[own][rows])]] = True
        return {
            "qualified": (open_to_doubt & qualified).astype(float),
            "exchanged": (open_to_doubt & left & right).astype(float),
        }

    def _names_sibling(self, one: int, entities: Ints, words: Ints) -> Mask:
        """A sibling is no context: "ampere" in "ampere hour", where both are units."""
        parent = structure(self._sides[one].listed.onto).links["parent"]
        return row_products(parent, entities, self._called[one] @ parent, words) > 0

    def implied(self, labels: tuple[Ints, Ints]) -> Floats:
        """For pairs of labels: 1 where the first's head stands for the second's with a modifier
        that the second lacks, as "cancer" does for "malignant tumour"; -1 the other way round."""
        found = np.zeros(len(labels[0]))
        for one, side in enumerate(self._sides):
            other, theirs = self._sides[1 - one], labels[1 - one]
            heads, modifier = self._spelled_out[one]
            pair, at = join(side.head[labels[one]] * len(self._numbers) + other.head[theirs], heads)
            said = values_at(other.lineage, other.entity[theirs[pair]], modifier[at])
            found[np.setdiff1d(pair, pair[said])] += 1 - 2 * one
        return found

    @cached_property
    def _spelled_out(self) -> list[tuple[Ints, Ints]]:
        """Where a synonym has a modifier and another head in place of its label's head: a number
        for the two heads, and the modifier."""
        found = []
        for side in self._sides:
            label = side.preferred[side.entity]
            more, less = side.words > side.words[label], side.words[label] > side.words
            names, words = scaled(more, (widths(more) == 2) & (widths(less) == 1)).nonzero()
            short, long = side.head[label[names]], side.head[names]
            kept = values_at(less, names, short) & values_at(more, names, long)
            kept &= (words != long) & ~self._things[words] & ~self._lexicon.markers[words]
            kept &= side.trust[names] >= Trust.synonym
            triples = np.array([short * len(self._numbers) + long, words])[:, kept]
            heads, modifiers = np.unique(triples, axis=1)
            found.append((heads, modifiers))
        return found

    @cached_property
    def _called(self) -> list[Matrix]:
        """Word by class: the word is its whole label."""
        found = []
        for side in self._sides:
            own = side.preferred[(side.listed.groups == CLASS) & (side.preferred >= 0)]
            own = own[widths(side.words)[own] == 1]
            found.append(from_cells(side.head[own], side.entity[own], side.of_entity.shape[::-1]))
        return found

    @cached_property
    def _things(self) -> Mask:
        """By word: it, or one like it, is a class's whole name or mostly the head of one."""
        heads, uses = np.zeros((2, len(self._numbers)))
        for side in self._sides:
            own = side.preferred[(side.listed.groups == CLASS) & (side.preferred >= 0)]
            heads += np.bincount(side.head[own], minlength=len(heads))
            uses += column_counts(side.words[own])
        alone = widths(self._called[0]) + widths(self._called[1])
        things = (alone > 0) | (heads > NameLikeness.mostly_head * uses)
        return (self._lexicon.alike @ things > 0) & ~self._lexicon.markers

    @cached_property
    def _in_roles(self) -> list[Mask]:
        """The entities that a property leads from or to, whose use says more than their name."""
        links = (structure(side.listed.onto).links for side in self._sides)
        return [column_counts(own["domain"] + own["range"]) > 0 for own in links]
