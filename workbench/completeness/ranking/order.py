"""One order for a context's rows and columns, whichever order they came in.

Ties among neighbours, the rounding of sums and the choice of facts to hide would all depend on
position. So a context is ranked in the order of its names, or of its crosses where it has none.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from workbench.completeness.gap_rules import GapRules
from workbench.completeness.ranking.shared_words import REPEAT
from workbench.completeness.ranking.similarity import Keys, scrambled
from workbench.core.sparse import Indices
from workbench.fca.context import Context, Meaning, context_of
from workbench.ontology.terms import is_blank

_ROUNDS = 4
"""How many steps away nameless rows and columns look to tell themselves apart."""


class Ordered(NamedTuple):
    """A context in its own order, with where each row and each column stood in the given one.

    ``keys`` has a number for each row and each column, which a name keeps in every version.
    """

    context: Context
    rows: Indices
    columns: Indices
    keys: tuple[Keys, Keys]


def in_own_order(context: Context) -> Ordered:
    """The context of a table, rearranged. That of an ontology already follows its terms."""
    meaning = context.meaning
    if isinstance(meaning, GapRules):
        rows, columns = (np.arange(size, dtype=np.int32) for size in context.shape)
        objects, attributes = map(_term_keys, context.identities())
        return Ordered(context, rows, columns, (objects, attributes))
    sides = context.objects, context.attributes
    names = list(map(_telling_names, sides))
    keys = _refined(context.crosses, *(pd.util.hash_array(side.to_numpy()) for side in names))
    rows, columns = map(_arranged, sides, names, keys)
    sources = None if meaning.sources is None else meaning.sources[columns]
    moved = Meaning(context.crosses[rows][:, columns], sources)
    ordered = context_of(sides[0][rows], sides[1][columns], moved, context.name)
    return Ordered(ordered, rows, columns, (_unique(keys[0][rows]), _unique(keys[1][columns])))


def _term_keys(terms: NDArray[np.object_]) -> Keys:
    """A blank node is named anew in each reading, so it goes by its place among the others."""
    names = np.array(["" if is_blank(term) else term for term in terms], object)
    return _unique(pd.util.hash_array(names, categorize=False))


def _telling_names(names: pd.Index) -> pd.Index:
    """The names without what a position may have given: a mere number, or that of a repeat."""
    if pd.api.types.is_integer_dtype(names):
        return pd.Index(np.zeros(len(names), int))
    return pd.Index(list(map(str, names)), dtype="str").str.replace(REPEAT, "", regex=True)


def _refined(crosses: sparse.csr_array, rows: Keys, columns: Keys) -> tuple[Keys, Keys]:
    """Mix the keys of what they cross into those keys that several rows, or columns, share."""
    rows, columns = scrambled(rows + 1), scrambled(columns + 2)
    for turn in range(_ROUNDS + 1):
        rows = np.where(_shared(rows), scrambled(3 * rows + crosses @ columns), rows)
        if turn == _ROUNDS or not (shared := _shared(columns)).any():
            break
        columns = np.where(shared, scrambled(3 * columns + rows @ crosses), columns)
    return rows, columns


def _shared(keys: Keys) -> NDArray[np.bool_]:
    return pd.Index(keys).duplicated(keep=False)


def _arranged(names: pd.Index, telling: pd.Index, keys: Keys) -> Indices:
    whole = names if pd.api.types.is_integer_dtype(names) else pd.Index(list(map(str, names)))
    ranks = [pd.factorize(index, sort=True)[0] for index in (whole, telling)]
    return np.lexsort((ranks[0], keys, ranks[1])).astype(np.int32)


def _unique(keys: Keys) -> Keys:
    """Equal keys stand for twins, which are numbered in turn."""
    if not _shared(keys).any():
        return scrambled(keys)
    return scrambled(keys + pd.Series(keys).groupby(keys).cumcount().to_numpy(np.uint64))
