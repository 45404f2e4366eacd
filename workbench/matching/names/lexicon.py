"""Which words can stand for which, learned from spelling and from the two ontologies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel, Levenshtein, Postfix, Prefix

from workbench.core.sparse import (
    Floats,
    Ints,
    Mask,
    Matrix,
    bags,
    column_counts,
    from_values,
    join,
    ratio,
)
from workbench.matching.blocking import nearest, unit_rows
from workbench.matching.names.normalising import is_marker, sound
from workbench.matching.names.word_bags import Names
from workbench.matching.tuning import Search, WordLikeness

Words = NDArray[np.object_]
Links = tuple[Ints, Ints, Floats]
"""Pairs of words, and how alike each pair is."""
Thesaurus = Callable[[str], Iterable[tuple[str, float]]]
"""Gives the words that can stand for a word, and how well."""


@dataclass(frozen=True, eq=False)
class Lexicon:
    """``weights`` say how much each word tells; ``alike`` is word by word, from 0 to 1."""

    weights: Floats
    markers: np.ndarray
    alike: Matrix


def learn_lexicon(
    source: Names, target: Names, words: list[str], thesaurus: Thesaurus | None = None
) -> Lexicon:
    sides, size = (source, target), len(words)
    uses = [column_counts(side.of_entity) for side in sides]
    markers = np.array([is_marker(word) for word in words], bool)
    index = {word: column for column, word in enumerate(words)}
    known = [
        (index[word], index[other], likeness)
        for word in words
        for other, likeness in (thesaurus(word) if thesaurus else ())
        if other in index
    ]
    given = np.array(known).reshape(-1, 3).T
    contrasts = _contrasts(sides, size)
    links = [
        _spelling_variants(words, *((used > 0) & ~markers for used in uses)),
        _swapped_in_synonyms(sides, size, contrasts),
        _swapped_across(source, target, markers, contrasts),
        (given[0].astype(int), given[1].astype(int), given[2]),
    ]
    first, second, likeness = map(np.concatenate, zip(*links, strict=True))
    plain = ~markers[first] & ~markers[second]
    first, second, likeness, own = first[plain], second[plain], likeness[plain], np.arange(size)
    alike = from_values(
        np.r_[first, second, own],
        np.r_[second, first, own],
        (size, size),
        np.r_[likeness, likeness, np.ones(size)],
    )
    rarity = np.log1p(ratio(len(source.listed) + len(target.listed), uses[0] + uses[1]))
    return Lexicon(rarity, markers, alike)


def _spelling_variants(words: list[str], in_source: Mask, in_target: Mask) -> Links:
    """Misspellings, cognates, and words with one stem and short endings."""
    sides = np.flatnonzero(in_source), np.flatnonzero(in_target)
    written, spoken = np.array(words, object), np.array([sound(word) for word in words], object)
    left, right, _ = bags((_grams(spoken[side]) for side in sides), map(len, sides))
    i, j = nearest(*unit_rows(left, right), *Search.words)
    first, second = sides[0][i], sides[1][j]
    # Words that both sides use, such as "afferent" and "efferent", are no slips of each other.
    slips = _by_edits(spoken[first], spoken[second]) * ~(in_target[first] & in_source[second])
    slips *= ~np.all([_other_prefix(form[first], form[second]) for form in (written, spoken)], 0)
    likeness = np.maximum(slips, _by_stem(written[first], written[second]))
    return first[likeness > 0], second[likeness > 0], likeness[likeness > 0]


def _by_edits(first: Words, second: Words) -> Floats:
    """A prefix does not count as an edit, since it often negates: "asymmetric"."""
    shorter, longer = _lengths(first, second)
    edits = process.cpdist(first, second, scorer=OSA.distance)
    prefixed = process.cpdist(first, second, scorer=Postfix.similarity) == shorter
    likeness = WordLikeness.same_sound * (1 - edits / longer)
    close = (shorter >= WordLikeness.shortest_misspelt) & (likeness >= WordLikeness.least_spelling)
    sounded = (edits == 0) & (shorter >= WordLikeness.shortest_sounded)
    return likeness * (sounded | close & ~prefixed)


def _other_prefix(first: Words, second: Words) -> Mask:
    """A letter that is replaced near the start makes another word: "micro", "macro"."""
    shorter, longer = _lengths(first, second)
    start, dropped, edits, plain_edits = (
        process.cpdist(first, second, scorer=scorer)
        for scorer in (Prefix.similarity, Indel.distance, OSA.distance, Levenshtein.distance)
    )
    return (start < WordLikeness.prefix) & (dropped > longer - shorter) & (edits == plain_edits)


def _by_stem(first: Words, second: Words) -> Floats:
    shorter, longer = _lengths(first, second)
    stem = process.cpdist(first, second, scorer=Prefix.similarity).astype(int)
    derived = (stem >= WordLikeness.shortest_stem) & (longer - stem <= WordLikeness.longest_ending)
    derived &= shorter + longer - 2 * stem <= stem
    return derived * (WordLikeness.same_stem - WordLikeness.letter_lost * (shorter - stem))


def _lengths(first: Words, second: Words) -> Ints:
    """The shorter and the longer length of each pair."""
    return np.sort([np.fromiter(map(len, words), int) for words in (first, second)], axis=0)


def _grams(words: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Runs of three letters, and beginnings and endings, which stay rare in a large vocabulary."""
    for row, word in enumerate(words):
        padded = f" {word} "
        runs = [padded[at : at + 3] for at in range(len(word))]
        yield from zip(repeat(row), (padded[:5], padded[:6], padded[-5:], *runs))


def _swapped_in_synonyms(sides: Sequence[Names], size: int, contrasts: Ints) -> Links:
    """Words that replace each other in two names of one entity: "renal artery", "kidney artery"."""
    swaps = []
    for side in sides:
        names, words, rests = side.gaps
        keys = rests + (side.entity[names].astype(np.uint64) << 32)
        i, j = join(keys, keys, most=25)
        stated = np.array([not name.via for name in side.rows], bool)[names]
        kept = (words[i] < words[j]) & stated[i] & stated[j]
        swaps.append(words[i[kept]].astype(int) * size + words[j[kept]])
    pairs, counts = np.unique(np.concatenate(swaps), return_counts=True)
    against = np.diff(contrasts.searchsorted([pairs, pairs + 1]), axis=0)[0]
    kept = counts > against
    likeness = WordLikeness.swapped_in_synonyms * counts / (counts + against + 1)
    return *np.divmod(pairs[kept], max(size, 1)), likeness[kept]


def _swapped_across(source: Names, target: Names, markers: Mask, contrasts: Ints) -> Links:
    """Words that one side keeps using where the other uses another, in names with no equal."""
    gaps, size = [], len(markers)
    for side, other in ((source, target), (target, source)):
        names, words, rests = side.gaps
        free = ~np.isin(side.entity, side.entity[np.isin(side.keys, other.keys)])[names]
        free &= (side.words @ ~markers)[names] > 1  # "Phase A" and "Type A" witness nothing.
        # A class and a property of one name are one witness.
        plain = rests - side.listed.groups[side.entity[names]].astype(np.uint64)
        _, once = np.unique((plain + side.codes[words] // 2)[free], return_index=True)
        gaps.append((words[free][once].astype(int), plain[free][once]))
    (left, left_rests), (right, right_rests) = gaps
    i, j = join(left_rests, right_rests, most=4)
    pairs, counts = np.unique(left[i] * size + right[j], return_counts=True)
    first, second = np.divmod(pairs, max(size, 1))
    kept = (counts > 1) & (first != second) & ~np.isin(pairs, contrasts)
    # A word that both sides use in equal names is seldom what one of them says for another.
    agreed = column_counts(source.words[np.isin(source.keys, target.keys)])
    doubt = 0.5 + WordLikeness.agreed * np.sqrt(agreed[first] + agreed[second])
    # Nor is a word that mostly goes unanswered: "skeletal tuberculosis", "skeletal muscle".
    uses = np.minimum(np.bincount(left)[first], np.bincount(right)[second])
    kept &= counts >= WordLikeness.answered * uses
    likeness = WordLikeness.swapped_across * counts / (counts + doubt)
    return first[kept], second[kept], likeness[kept]


def _contrasts(sides: Sequence[Names], size: int) -> Ints:
    """Pairs of words that alone tell two entities of one ontology apart: "left", "right"."""
    found = []
    for side in sides:
        names, words, rests = side.gaps
        i, j = join(rests, rests, most=400)
        apart = side.entity[names[i]] != side.entity[names[j]]
        found.append(words[i[apart]].astype(int) * size + words[j[apart]])
    return np.sort(np.concatenate(found))
