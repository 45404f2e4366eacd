"""The names on one side as bags of numbered words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from workbench.core.sparse import Ints, Matrix, bags, best_of_each, column_counts, from_values
from workbench.core.words import pieces
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import Inventory, Name
from workbench.matching.names.normalising import Wording, read_name
from workbench.matching.tuning import Trust

Worded = dict[tuple[int, frozenset[str]], tuple[Name, Wording]]
Keys = NDArray[np.uint64]

_ANY_LANGUAGE = 2**64 - 1
_MOST_WORDS, _MOST_INITIALS = 12, 6


@dataclass(frozen=True, eq=False)
class Names:
    """A row for each distinct name of each entity. ``words`` has a column for each word.

    ``codes`` gives each word a random number, so a sum of codes is a key for a set of words.
    ``languages`` has a bit for each language that uses a name; without a tag, all are set.
    """

    listed: Inventory
    rows: list[Name]
    entity: Ints
    trust: NDArray[np.float64]
    words: Matrix
    wordings: list[tuple[str, ...]]
    head: Ints
    last: Ints
    codes: Keys
    languages: Keys

    @cached_property
    def keys(self) -> Keys:
        """Equal for names with the same words whose entities can match."""
        sums = np.add.reduceat(self.codes[self.words.indices], self.words.indptr[:-1])
        return sums + self.listed.groups[self.entity].astype(np.uint64)

    @cached_property
    def preferred(self) -> Ints:
        """For each entity its most trusted name, in the side's commonest language; or -1."""
        _, language, counts = np.unique(self.languages, return_inverse=True, return_counts=True)
        usual = np.maximum(counts[language], len(self.rows) * (self.languages == _ANY_LANGUAGE))
        best = best_of_each(
            self.entity,
            self.trust + usual / (100 * len(self.rows) + 1) + 1e-9 * self.words.sum(axis=1),
        )
        places = np.full(len(self.listed), -1)
        places[self.entity[best]] = best
        return places

    @cached_property
    def texts(self) -> NDArray[np.object_]:
        """Each name as written, but for capitals."""
        return np.array([name.text.casefold() for name in self.rows], object)

    @cached_property
    def bearers(self) -> Ints:
        """For each name, how many of the side's entities have it."""
        _, key, counts = np.unique(self.keys, return_inverse=True, return_counts=True)
        return counts[key]

    @cached_property
    def of_entity(self) -> Matrix:
        """Entity by word: whether any of the entity's names holds the word."""
        names, words = self.words.nonzero()
        return from_values(self.entity[names], words, (len(self.listed), self.words.shape[1]))

    @cached_property
    def lineage(self) -> Matrix:
        """Entity by word: the words of its names and of the names above it."""
        return structure(self.listed.onto).ancestors @ self.of_entity > 0

    @cached_property
    def gaps(self) -> tuple[Ints, Ints, Keys]:
        """Each word of each name of several words: the name, the word, the key of the rest."""
        names, words = self.words.nonzero()
        several = np.diff(self.words.indptr)[names] > 1
        names, words = names[several], words[several]
        return names, words, self.keys[names] - self.codes[words]

    @cached_property
    def languages_of(self) -> Keys:
        """For each entity, the languages of its tagged names."""
        spoken, tagged = np.zeros(len(self.listed), np.uint64), self.languages != _ANY_LANGUAGE
        np.bitwise_or.at(spoken, self.entity[tagged], self.languages[tagged])
        return spoken


def index_names(
    sides: Sequence[Inventory], borrowed: Sequence[Name]
) -> tuple[Names, Names, list[str]]:
    """Both sides' own and shortened names, with those ``borrowed`` for the first; their words."""
    worded = _read(sides[0], [*sides[0].names, *borrowed]), _read(sides[1], sides[1].names)
    shortened = _shortened(worded[0], worded[1]), _shortened(worded[1], worded[0])
    entries = [list((more | own).values()) for own, more in zip(worded, shortened, strict=True)]
    left, right, index = bags(
        ([(row, w) for row, (_, read) in enumerate(side) for w in read.words] for side in entries),
        map(len, entries),
    )
    codes = np.random.default_rng(0).integers(2**64, size=len(index), dtype=np.uint64)
    tags: dict[str, int] = {}

    @cache
    def bits(languages: str) -> int:
        own = {1 << tags.setdefault(tag, len(tags)) % 64 for tag in languages.split()}
        return sum(own) or _ANY_LANGUAGE

    source, target = (
        Names(
            listed,
            [name for name, _ in side],
            np.array([name.entity for name, _ in side], int),
            np.array([name.trust for name, _ in side], float),
            words,
            [read.words for _, read in side],
            np.array([index[read.head] for _, read in side], int),
            np.array([index[read.words[-1]] for _, read in side], int),
            codes,
            np.array([bits(name.language) for name, _ in side], np.uint64),
        )
        for listed, side, words in zip(sides, entries, (left, right), strict=True)
    )
    return _with_language(source, target), _with_language(target, source), list(index)


def _with_language(side: Names, other: Names) -> Names:
    """Names without a tag are taken to be in those languages of the other side that have most of
    their words, so that an English "kat" does not meet the Dutch one."""
    untagged, tagged = side.languages == _ANY_LANGUAGE, other.languages != _ANY_LANGUAGE
    used = column_counts(side.words[untagged]) > 0
    spoken = int(np.bitwise_or.reduce(other.languages[tagged]))
    bits = [1 << place for place in range(64) if spoken >> place & 1]
    holders = (other.words[tagged & (other.languages & bit != 0)] for bit in bits)
    known = dict(zip(bits, ((used & (column_counts(h) > 0)).sum() for h in holders), strict=True))
    likely = sum(bit for bit, count in known.items() if count >= max(known.values()) / 2)
    if likely == spoken:
        return side
    return replace(side, languages=np.where(untagged, np.uint64(likely), side.languages))


def _read(listed: Inventory, names: list[Name]) -> Worded:
    """The most trusted name for each entity and set of words, with all its languages."""
    is_property = listed.is_property.tolist()
    worded: Worded = {}
    for name in sorted(names, key=lambda name: (-name.trust, name.text)):
        read = read_name(name.text, is_property[name.entity], name.language)
        if read.words:
            key = name.entity, frozenset(read.words)
            first, wording = worded.setdefault(key, (name, read))
            if first.language != name.language:
                worded[key] = first._replace(language=f"{first.language} {name.language}"), wording
    return worded


def _shortened(own: Worded, other: Worded) -> Worded:
    """Names with a run of words joined up or cut to its initials, as the other side has it."""
    other_bags = {bag for _, bag in other}
    other_words = set().union(*other_bags)
    acronyms = {
        piece.lower()
        for name, _ in other.values()
        if not name.text.islower()
        for place, piece in enumerate(reversed(pieces(name.text)))
        if piece.isupper() and (len(piece) > 1 or place)
    }
    found: Worded = {}
    for name, (words, head) in own.values():
        for start, stop, word, cut in _contractions(words, other_words, acronyms):
            short = (*words[:start], word, *words[stop:])
            if not cut or frozenset(short) in other_bags:
                entry = name._replace(via="an abbreviation") if cut else name
                if cut and (len(short) == 1 or len(word) == 1):
                    entry = entry._replace(trust=Trust.loose * name.trust)
                read = Wording(short, head if head in short else word)
                found.setdefault((name.entity, frozenset(short)), (entry, read))
    return found


def _contractions(
    words: tuple[str, ...], compounds: set[str], acronyms: set[str]
) -> Iterator[tuple[int, int, str, bool]]:
    """Each run's start and stop, the word that it becomes, and whether letters were cut."""
    for start, word in enumerate(words[:_MOST_WORDS]):
        joined = "".join(words[start : start + 2])
        if joined != word and joined in compounds and joined.isalpha():
            yield start, start + 2, joined, False
        initials = ""
        for stop, later in enumerate(words[start : start + _MOST_INITIALS], start + 1):
            initials += later[0]
            if initials in acronyms and (len(initials) > 2 or len(initials) < len(words)):
                yield start, stop, initials, True
