"""Evidence from names: which entities have alike ones, and how alike they are."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from workbench.core.sparse import (
    Floats,
    Ints,
    Matrix,
    best_of_each,
    from_values,
    join,
    ratio,
    scaled,
    stacked,
    values_at,
    widths,
)
from workbench.matching.blocking import nearest, unit_rows
from workbench.matching.evidence.structure import structure
from workbench.matching.names.lexicon import Lexicon
from workbench.matching.names.word_bags import Names
from workbench.matching.tuning import NameLikeness, Search, Trust

_PAIRS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class _Reading:
    """One side's names, weighed by a lexicon."""

    names: Names
    lexicon: Lexicon

    @cached_property
    def weighted(self) -> Matrix:
        return scaled(self.names.words, columns=self.lexicon.weights)

    @cached_property
    def totals(self) -> Floats:
        return self.weighted.sum(axis=1)

    @cached_property
    def echoes(self) -> Matrix:
        """Name by word: how well the name's best word stands for that word."""
        rows, words = self.names.words.nonzero()
        alike = self.lexicon.alike[words].tocoo()
        return from_values(rows[alike.row], alike.col, self.names.words.shape, alike.data)

    @cached_property
    def surroundings(self) -> Matrix:
        """Entity by word: the words of its parents, wholes, types, domains and ranges."""
        links = structure(self.names.listed.onto).links
        near = links["parent"] + links["domain"] + links["range"] + links["type"]
        near += links["parent"] @ near + links["related"]
        return near @ self.names.of_entity > 0

    def cover(self, own: Ints, other: "_Reading", theirs: Ints) -> Floats:
        """Of the weight of each name: how much has a counterpart in the other name, the same
        discounted by likeness, and how much has none but goes without saying, and how much is in
        markers that have none."""
        words = self.weighted[own].tocoo()
        echo = values_at(other.echoes, theirs[words.row], words.col)
        around = values_at(other.surroundings, other.names.entity[theirs][words.row], words.col)
        shares = echo > 0, echo, (echo == 0) * around, (echo == 0) * self.lexicon.markers[words.col]
        return np.array([np.bincount(words.row, words.data * share, len(own)) for share in shares])


class NameComparison:
    """Compares the names of two sides."""

    def __init__(self, source: Names, target: Names, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.source, self.target = _Reading(source, lexicon), _Reading(target, lexicon)

    def alike(self) -> tuple[Ints, Ints]:
        """Pairs of entities whose names are equal, share rare words, or differ by one word."""
        left, right = self.source.names, self.target.names
        found = [join(left.keys, right.keys, Search.namesakes), self._sharing_words()]
        (left_rows, _, left_rests), (right_rows, _, right_rests) = left.gaps, right.gaps
        i, j = join(left_rests, right.keys, Search.near_namesakes)
        found.append((left_rows[i], j))
        i, j = join(left.keys, right_rests, Search.near_namesakes)
        found.append((i, right_rows[j]))
        i, j = stacked(found)
        return left.entity[i], right.entity[j]

    def _sharing_words(self) -> tuple[Ints, Ints]:
        found = []
        for group in np.unique(self.source.names.listed.groups):
            left, right = (
                np.flatnonzero(side.names.listed.groups[side.names.entity] == group)
                for side in (self.source, self.target)
            )
            bags = self.source.echoes[left], self.target.names.words[right]
            i, j = nearest(*unit_rows(*bags), *Search.names)
            found.append((left[i], right[j]))
        return stacked(found)

    def compare(self, sources: Ints, targets: Ints) -> pd.DataFrame:
        """For each pair of entities, the measures of its best pair of names.

        ``names`` is their likeness, from 0 to 1, and ``complete`` says that every word has a
        counterpart (by half for a lone word that is only alike). ``longer`` is 1 or -1 where the
        target's or the source's name is the other with further modifiers.
        """
        parts = np.array_split(np.arange(len(sources)), len(sources) // _PAIRS_AT_ONCE + 1)
        tables = [self._compare(sources[part], targets[part]) for part in parts]
        return pd.concat(tables, ignore_index=True)

    def _compare(self, sources: Ints, targets: Ints) -> pd.DataFrame:
        left, right = self.source, self.target
        pair, i, j, trust, agreeing = self._best_names(sources, targets)
        forward, backward = left.cover(i, right, j), right.cover(j, left, i)
        total = left.totals[i] + right.totals[j]
        paired, echoed, unsaid, _ = forward + backward
        shared = echoed + NameLikeness.unsaid * unsaid
        likeness = ratio(shared, 2 * total - shared)
        clash = (forward[3] > 0) & (backward[3] > 0)
        likeness *= trust * NameLikeness.other_number**clash
        one_kind = left.names.head[i] == right.names.head[j]
        inside = forward[1] > 0.999 * left.totals[i], backward[1] > 0.999 * right.totals[j]
        complete = (paired > 0.999 * total) & (trust > Trust.other_language)
        doubtful = (widths(left.names.words)[i] == 1) & (likeness < NameLikeness.sure_lone_word)
        measures = {
            "source_name": i,
            "target_name": j,
            "names": likeness.round(5),
            "same": left.names.keys[i] == right.names.keys[j],
            "agreeing": agreeing,
            "complete": complete * np.where(doubtful, 0.5, 1),
            "longer": one_kind * (inside[0].astype(int) - inside[1]),
        }
        return pd.DataFrame(measures, pair, dtype=float).reindex(range(len(sources)), fill_value=0)

    def _best_names(self, sources: Ints, targets: Ints) -> tuple[Ints, Ints, Ints, Floats, Ints]:
        """The pairs whose names have something in common: the best name of either entity, how
        far the two are trusted together, and how many names the entities share."""
        left, right = self.source, self.target
        pair, i, j, shared = self._overlaps(sources, targets)
        spoken = left.names.languages_of[sources] & right.names.languages_of[targets]
        # Where entities have a language in common, a likeness across languages is suspect.
        false_friends = (spoken[pair] != 0) & (
            left.names.languages[i] & right.names.languages[j] == 0
        )
        trust = np.sqrt(left.names.trust[i] * right.names.trust[j])
        trust *= Trust.other_language**false_friends
        same = left.names.keys[i] == right.names.keys[j]
        best = best_of_each(pair, (shared / (left.totals[i] + right.totals[j]) + same) * trust)
        agreeing = np.bincount(pair[same], minlength=len(sources))[pair[best]]
        return pair[best], i[best], j[best], trust[best], agreeing

    def _overlaps(self, sources: Ints, targets: Ints) -> tuple[Ints, Ints, Ints, Floats]:
        """Within each pair of entities, the names that share a word, and its weight. Names meet
        through their words, so fifty languages cost fifty times one, not fifty squared."""
        left, right = self.source, self.target
        left_pair, i = join(sources, left.names.entity)
        right_pair, j = join(targets, right.names.entity)
        words, echoes = left.weighted[i].tocoo(), right.echoes[j].tocoo()
        width = words.shape[1]
        a, b = join(
            left_pair[words.row] * width + words.col, right_pair[echoes.row] * width + echoes.col
        )
        met = words.data[a] * echoes.data[b], (words.row[a], echoes.row[b])
        sums = Matrix(met, shape=(len(i), len(j))).tocoo()
        return left_pair[sums.row], i[sums.row], j[sums.col], sums.data
