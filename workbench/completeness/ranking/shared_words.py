"""What the names of objects and attributes have in common."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from itertools import chain, count, pairwise, repeat

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.completeness.ranking.similarity import rarity
from workbench.core.sparse import from_cells
from workbench.core.words import pieces, singular
from workbench.ontology.terms import is_blank

Words = list[tuple[str, ...]]
"""The words of each of some names."""

REPEAT = r" \(\d+\)$"
"""The number that a context gives to a repeated name."""

_PAIRS = 2_000_000
"""Names are paired by their rarer words only, as far as gives this many pairs."""
_REMEMBERED = 50_000
"""The relations of one ontology name the same things again and again."""


@lru_cache(_REMEMBERED, typed=True)
def name_words(name: Hashable) -> tuple[str, ...]:
    """The words of a name. A code such as d12 is one word, and a number or a blank node none."""
    text = re.sub(REPEAT, "", str(name))
    wordless = text.isdigit() or is_blank(text)
    return () if wordless else tuple(map(singular, pieces(text, codes=True)))


def name_tokens(names: Words, others: Sequence[Sequence[str]]) -> sparse.csr_array:
    """Object by the words, the pairs of neighbouring words and the endings of all its names."""

    found = list(map(_tokens, names, map(tuple, others) if others else repeat(())))
    rows = np.repeat(np.arange(len(found)), list(map(len, found)) or 0)
    columns, distinct = pd.factorize(np.fromiter(chain.from_iterable(found), np.int64, len(rows)))
    return from_cells(rows, columns, (len(found), len(distinct)))


@lru_cache(_REMEMBERED)
def _tokens(own: tuple[str, ...], more: tuple[str, ...]) -> tuple[int, ...]:
    """Hashes serve, since only which objects share a token matters."""
    parts: list[Hashable] = []
    for found in filter(None, {own, *map(name_words, more)}):
        parts += *found, *pairwise([*found, ""]), ("", found[-1][-3:]), ("", found[-1][-6:])
    return tuple(set(map(hash, parts)))


def name_overlaps(objects: Words, attributes: Words) -> list[sparse.csr_array]:
    """Matrices of object by attribute, from 0 to 1; none when the names share no word.

    In order: the share of the attribute's words in the object's name; the reverse share; the
    latter where the former is whole; and that again where both names end in the same word.
    """
    left, right = token_matrices(objects, attributes)
    pairs = left.sum(axis=0) * right.sum(axis=0)
    if not pairs.any():
        return []
    order = np.argsort(pairs, kind="stable")
    usable = order[np.cumsum(pairs[order]) <= _PAIRS]
    seeds = (left[:, usable] @ right[:, usable].T).tocoo()
    rows, columns = seeds.row, seeds.col
    weights = rarity(sparse.vstack([left, right], format="csr"))
    shared = left[rows].multiply(right[columns]) @ weights
    inside, covered = shared / (right @ weights)[columns], shared / (left @ weights)[rows]
    whole = covered * (inside > 0.999)
    ends = [np.array([hash(name[-1:]) for name in side]) for side in (objects, attributes)]
    shares = inside, covered, whole, whole * (ends[0][rows] == ends[1][columns])
    return [sparse.csr_array((share, (rows, columns)), seeds.shape, np.float32) for share in shares]


def token_matrices(*groups: Iterable[Sequence[Hashable]]) -> list[sparse.csr_array]:
    """For each group of token lists, a matrix of its lists by the tokens of all groups."""
    index: dict[Hashable, int] = defaultdict(count().__next__)
    cells = []
    for group in map(list, groups):
        rows = np.repeat(np.arange(len(group)), list(map(len, group)) or 0)
        codes = np.fromiter(map(index.__getitem__, chain.from_iterable(group)), np.int32)
        cells.append((rows, codes, len(group)))
    return [from_cells(rows, codes, (size, len(index))) for rows, codes, size in cells]
