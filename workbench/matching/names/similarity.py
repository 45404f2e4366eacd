"""Evidence from names: which entities have alike ones, and how alike they are."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from workbench.core.sparse import (
    Floats,
    Ints,
    Mask,
    Matrix,
    best_of_each,
    from_cells,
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
from workbench.matching.inventory import CONCEPT
from workbench.matching.names.contradictions import contradict
from workbench.matching.names.differences import Differences
from workbench.matching.names.kinds import Kinds
from workbench.matching.names.lexicon import Lexicon
from workbench.matching.names.word_bags import Names
from workbench.matching.tuning import NameLikeness, Search, Trust

_PAIRS_AT_ONCE = 30_000


@dataclass(frozen=True, eq=False)
class Reading:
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

    @cached_property
    def _ends(self) -> Matrix:
        """Entity by word: those of its domains and ranges, which "writes paper" only repeats."""
        links = structure(self.names.listed.onto).links
        return (links["domain"] + links["range"]) @ self.names.of_entity > 0

    def cover(self, own: Ints, other: "Reading", theirs: Ints) -> "Cover":
        """How far the names ``theirs`` of the other side account for the names ``own``."""
        words = self.weighted[own].tocoo()
        echo = values_at(other.echoes, theirs[words.row], words.col)
        around = values_at(other.surroundings, other.names.entity[theirs][words.row], words.col)
        around |= values_at(self._ends, self.names.entity[own][words.row], words.col)
        marker, lacking = self.lexicon.markers[words.col], echo == 0
        shares = ~lacking, echo, lacking * around, lacking * marker, echo * ~marker
        spare = lacking & ~around
        sums: list[Any] = [np.bincount(words.row, words.data * share, len(own)) for share in shares]
        return Cover._make([*sums, from_cells(words.row[spare], words.col[spare], words.shape)])


class Cover(NamedTuple):
    """Of the weight of each name: how much is ``paired`` with a counterpart, the same discounted
    by likeness, how much has none but goes without saying, how much is in markers that have none,
    and how much is echoed in other words than markers. ``spare`` has the words that are left."""

    paired: Floats
    echoed: Floats
    unsaid: Floats
    stray_markers: Floats
    substance: Floats
    spare: Matrix


class NameComparison:
    """Compares the names of two sides."""

    def __init__(self, source: Names, target: Names, words: list[str], lexicon: Lexicon) -> None:
        self.lexicon, self.kinds = lexicon, Kinds(source, target, words, lexicon.markers)
        self._differences = Differences(source, target, words, lexicon)
        self.source, self.target = Reading(source, lexicon), Reading(target, lexicon)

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
        good counterpart. ``longer`` is 1 or -1 where the target's or the source's name is the
        other with further modifiers. ``narrower`` is 1 or -1 where the source or the target is
        ``implied`` to be so, though the names agree. ``tuning.py`` explains the rest.
        """
        parts = np.array_split(np.arange(len(sources)), len(sources) // _PAIRS_AT_ONCE + 1)
        tables = [self._compare(sources[part], targets[part]) for part in parts]
        return pd.concat(tables, ignore_index=True)

    def _compare(self, sources: Ints, targets: Ints) -> pd.DataFrame:
        left, right = self.source.names, self.target.names
        pair, i, j, trust, agreeing = self._best_names(sources, targets)
        likeness, forward, backward = self._likeness(i, j)
        totals = self.source.totals[i], self.target.totals[j]
        contrary = self._contrary(i, j, likeness >= NameLikeness.sure)
        likeness *= NameLikeness.contrary**contrary
        same = (left.keys[i] == right.keys[j]) & ~contrary
        labels = (left.trust[i] == Trust.label) & (right.trust[j] == Trust.label)
        inexact = np.minimum(left.trust[i], right.trust[j]) < Trust.exact
        bare_code = (forward.substance == 0) & ~(same & labels)
        lone = (widths(left.words)[i] == 1) & (widths(right.words)[j] == 1)
        least = np.where(lone, NameLikeness.sure_lone_word, NameLikeness.sure)
        complete = (forward.paired + backward.paired > 0.999 * sum(totals)) & (likeness >= least)
        nothing_spare = widths(forward.spare) + widths(backward.spare) == 0
        of_properties = left.listed.is_property[left.entity[i]] & ~lone
        complete |= of_properties & nothing_spare & (likeness >= NameLikeness.sure_property)
        likeness *= trust * NameLikeness.bare_code**bare_code
        first, second = left.preferred[sources[pair]], right.preferred[targets[pair]]
        of_labels, onward, back = self._likeness(first, second)
        of_labels *= left.trust[first] * right.trust[second]
        sharing = forward.substance > 0
        left_over = self._differences.measures((i, j), (forward.spare, backward.spare), sharing)
        by_synonym = ~labels & (onward.substance > 0) & (agreeing <= 1)
        hidden = self._differences.measures((first, second), (onward.spare, back.spare), by_synonym)
        left_over["qualified"] = np.maximum(left_over["qualified"], hidden["qualified"])
        one_kind, spare = left.head[i] == right.head[j], (forward.spare, backward.spare)
        inside = forward.echoed > 0.999 * totals[0], backward.echoed > 0.999 * totals[1]
        spoken = np.bitwise_count(left.languages_of[sources] & right.languages_of[targets])[pair]
        across = left.languages[i] & right.languages[j] == 0
        measures = {
            "source_name": i,
            "target_name": j,
            "names": likeness.round(5),
            "same": same,
            "labels": np.where(labels, likeness, of_labels),
            "agreeing": agreeing,
            "complete": complete & (trust > Trust.loose) & ~bare_code,
            "longer": one_kind * (inside[0].astype(int) - inside[1]),
            "opposed": self.kinds.opposed(*spare),
            **self.kinds.narrowed((i, j), spare),
            **left_over,
            "implied": abs(implied := self._differences.implied((first, second))),
            "narrower": implied * complete,
            "contrary": contrary,
            "verbatim": same & (left.texts[i] == right.texts[j]),
            "lone_synonym": (agreeing <= 1) & lone & inexact & (of_labels == 0),
            "lone_guess": lone & ~complete,
            "ambiguous": ~labels & (left.bearers[i] + right.bearers[j] > 2),
            "one_language": (agreeing == 1) * np.log2(spoken.clip(1, 8))
            + across * (1 + (spoken > 0)),
        }
        return pd.DataFrame(measures, pair, dtype=float).reindex(range(len(sources)), fill_value=0)

    def _contrary(self, i: Ints, j: Ints, alike: Mask) -> Mask:
        """Which of the ``alike`` names say different things all the same. Between two thesauri, so
        do those with their words in another order: "horse race", "race horse"."""
        left, right = self.source.names, self.target.names
        contrary = alike & (left.keys[i] == right.keys[j]) & (left.head[i] != right.head[j])
        contrary &= left.languages[i] & right.languages[j] != 0
        for side, own in ((left, i), (right, j)):
            contrary &= side.listed.kinds[side.entity[own]] == CONCEPT
            contrary &= (widths(side.words)[own] == 2) & (side.head[own] == side.last[own])
        for place in np.flatnonzero(alike & ~contrary).tolist():
            contrary[place] = contradict(left.rows[i[place]].text, right.rows[j[place]].text)
        return contrary

    def _likeness(self, i: Ints, j: Ints) -> tuple[Floats, Cover, Cover]:
        """Of pairs of names, before trust; and how each covers the other."""
        left, right = self.source, self.target
        forward, backward = left.cover(i, right, j), right.cover(j, left, i)
        shared = forward.echoed + backward.echoed
        shared = shared + NameLikeness.unsaid * (forward.unsaid + backward.unsaid)
        likeness = ratio(shared, 2 * (left.totals[i] + right.totals[j]) - shared)
        clash = (forward.stray_markers > 0) & (backward.stray_markers > 0)
        return likeness * NameLikeness.other_number**clash, forward, backward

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
        # One spelling that serves several languages agrees in each of them.
        tags = left.names.languages[i] & right.names.languages[j] & spoken[pair]
        languages = np.bitwise_count(tags).clip(min=1)
        agreeing = np.bincount(pair, same * languages, len(sources))[pair[best]]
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
