"""Evidence that two names mean different kinds of one thing, or a kind and its whole family."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from workbench.core.sparse import (
    Floats,
    Ints,
    Mask,
    Matrix,
    column_counts,
    from_cells,
    greatest,
    join,
    row_products,
    scaled,
    stacked,
    values_at,
    widths,
)
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import CLASS
from workbench.matching.names.word_bags import Names
from workbench.matching.tuning import NameLikeness, Search
from workbench.ontology.naming.modifiers import Modifiers, Words


class _Added(NamedTuple):
    """Each ``word`` that one name of a ``pair`` adds, with the key of the ``rest`` of that name,
    its ``head``, its ``entity``, and the ``other`` entity."""

    pair: Ints
    word: Ints
    rest: np.ndarray
    head: Ints
    entity: Ints
    other: Ints


class Kinds:
    """What both ontologies' class names teach about modifiers, by the columns of ``words``."""

    def __init__(self, source: Names, target: Names, words: list[str], markers: Mask) -> None:
        self._sides, self._markers = (source, target), markers
        self._shapes = [structure(side.listed.onto) for side in self._sides]
        parents = sparse.block_diag([shape.links["parent"] for shape in self._shapes], "csr")
        learned = Modifiers([*_class_names(source), *_class_names(target)], parents)
        known = [column for column, word in enumerate(words) if word in learned.places]
        places = [learned.places[words[column]] for column in known]
        columns = from_cells(known, places, (len(words), len(learned.places)))
        self.exclusion: Matrix = (columns @ learned.exclusion @ columns.T).tocsr()
        self._telling = np.zeros(len(words))
        self._telling[known] = [learned.tells_apart(words[column]) for column in known]

    def opposed(self, left: Matrix, right: Matrix) -> Floats:
        """Given the words that each pair's names have to themselves: how firmly they clash."""
        return greatest((left @ self.exclusion).multiply(right)).clip(max=1)

    def narrowed(self, names: tuple[Ints, Ints], spare: tuple[Matrix, Matrix]) -> dict[str, Floats]:
        """Two measures for pairs of names of which one adds modifiers, given their own words."""
        several, marked = np.zeros((2, len(names[0])))
        for one in (0, 1):
            added = self._added(one, names[one], names[1 - one], spare[one], spare[1 - one])
            several[added.pair[self._has_rival(one, added)]] = 1
            several[added.pair[self._has_opposite(1 - one, added)]] = 1
            np.maximum.at(marked, added.pair, self._known_to_narrow(one, added))
        return {"one_of_several": several, "marked": _settled(marked)}

    def _added(self, one: int, own: Ints, theirs: Ints, spare: Matrix, rest: Matrix) -> _Added:
        """A synonym may hide one, as "bone tumour" does for "malignant bone tumour"."""
        side, other = self._sides[one], self._sides[1 - one]
        said, said_word = scaled(spare, widths(rest) == 0).nonzero()
        names, words, rests = side.gaps
        owners = side.entity.astype(np.uint64) << 32
        hid, gap = join((side.keys + owners)[own], rests + owners[names])
        kept = ~values_at(other.lineage, other.entity[theirs[hid]], words[gap])
        kept &= side.head[names[gap]] == side.head[own[hid]]
        kept &= side.preferred[side.entity[own[hid]]] != own[hid]
        pair, word = stacked([(said, said_word), (hid[kept], words[gap][kept])])
        keys = side.keys[own[pair]]
        keys[: len(said)] -= side.codes[said_word]
        head = side.head[own[pair]]
        modifies = self._markers[word] | (head == other.head[theirs[pair]])
        columns = pair, word, keys, head, side.entity[own[pair]], other.entity[theirs[pair]]
        return _Added(*(column[modifies] for column in columns))

    def _has_rival(self, one: int, added: _Added) -> Ints:
        """Where a relative's name lacks the word, or has another in its place."""
        side, shape = self._sides[one], self._shapes[one]
        names, _, rests = side.gaps
        at, gap = join(added.rest, np.r_[rests, side.keys], Search.namesakes)
        name = np.r_[names, np.arange(len(side.keys))][gap]
        entity, rival = added.entity[at], side.entity[name]
        akin = row_products(shape.higher, entity, shape.ancestors, rival) > 0
        akin &= self._markers[added.word[at]] | (added.head[at] == side.head[name])
        return at[akin & ~values_at(shape.kinds_below, entity, rival)]

    def _has_opposite(self, other: int, added: _Added) -> Ints:
        """Where the other entity has a kind with the word's opposite."""
        names, words, rests = self._sides[other].gaps
        at, gap = join(added.rest, rests, Search.namesakes)
        kinds = self._sides[other].entity[names[gap]]
        opposite = values_at(self.exclusion, added.word[at], words[gap]) >= NameLikeness.opposite
        return at[opposite & values_at(self._shapes[other].higher, kinds, added.other[at])]

    def _known_to_narrow(self, one: int, added: _Added) -> Floats:
        """The other ontology may use a word for its own kinds: it says "malignant" where it means
        that. Or the word comes down from a class above, where it stands against another.

        A number, or the name of a class, often only says where the thing is anyway.
        """
        word, uses = added.word, column_counts(self._dividing[1 - one])[added.word]
        by_word = self._dividing[one].T.tocsr()
        inherited = row_products(self._shapes[one].higher, added.entity, by_word, word) > 0
        used = np.maximum(self._telling, self._firmest)[word] * (uses > 0)
        side = self._sides[one]
        thing = np.isin(side.codes[word] + np.uint64(CLASS), side.keys)
        return np.maximum(used, inherited * self._firmest[word]) * ~(self._markers[word] | thing)

    @cached_property
    def _firmest(self) -> Floats:
        return greatest(self.exclusion)

    @cached_property
    def _dividing(self) -> list[Matrix]:
        """Entity by word: a name of the entity is that word and a name of a class above."""
        found = []
        for side, shape in zip(self._sides, self._shapes, strict=True):
            names, words, rests = side.gaps
            gap, whole = join(rests, side.keys, Search.namesakes)
            gap = gap[values_at(shape.higher, side.entity[names[gap]], side.entity[whole])]
            found.append(from_cells(side.entity[names[gap]], words[gap], side.of_entity.shape))
        return found

    def divided(self, sources: Ints, targets: Ints) -> Floats:
        """How firmly one entity bears a word by which the other's children are told apart, as
        "malignant" where the other has a benign kind and a malignant one."""
        found = []
        for (one, own), (other, theirs) in (
            ((0, sources), (1, targets)),
            ((1, targets), (0, sources)),
        ):
            lineage = self._sides[one].lineage[own]
            marks = lineage > self._sides[other].lineage[theirs]
            divisions = self._divisions[other][theirs] > self._divisions[one][own]
            shared = marks.multiply(divisions)
            found.append(self.opposed(shared, divisions > lineage))
        return _settled(np.maximum(*found))

    @cached_property
    def _divisions(self) -> list[Matrix]:
        """Entity by word: the words of its children's names that its own lack."""
        pairs = zip(self._sides, self._shapes, strict=True)
        return [
            ((shape.links["parent"].T @ side.of_entity > 0) > side.of_entity).tocsr()
            for side, shape in pairs
        ]


def _class_names(side: Names) -> list[list[Words]]:
    """Each class's stated names, the preferred one first."""
    names: list[list[Words]] = [[] for _ in range(len(side.listed))]
    stated = np.flatnonzero(side.listed.groups[side.entity] == CLASS)
    first = side.preferred[side.entity[stated]] == stated
    for place in stated[np.argsort(~first, kind="stable")].tolist():
        if not (name := side.rows[place]).via:
            names[name.entity].append(side.wordings[place])
    return names


def _settled(firmness: Floats) -> Floats:
    return (firmness / NameLikeness.opposite).clip(max=1)
