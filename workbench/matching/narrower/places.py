"""The classes of one ontology that may hold a class of the other, and the evidence for each."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core.sparse import (
    Ints,
    Mask,
    Matrix,
    best_of_each,
    column_counts,
    entries,
    from_cells,
    from_values,
    greatest,
    join,
    ratio,
    row_products,
    scaled,
    values_at,
    widths,
)
from workbench.matching.blocking import nearest, unit_rows
from workbench.matching.evidence.candidates import overlap
from workbench.matching.evidence.structure import structure
from workbench.matching.inventory import CLASS
from workbench.matching.names.similarity import Reading
from workbench.matching.narrower.transfer import Transfer
from workbench.matching.tuning import Search


class Places:
    """For classes ``here``, the broader ones ``there``. What names say is worked out once."""

    def __init__(self, here: Reading, there: Reading, stated: Matrix, implied: Matrix) -> None:
        self._implied = implied
        self.here, self.there, self._stated = here, there, stated
        self._shapes = structure(here.names.listed.onto), structure(there.names.listed.onto)
        self._size = len(here.names.listed), len(there.names.listed)

    def evidence(self, narrow: Ints, links: Matrix) -> pd.DataFrame:
        """A row for each class ``i`` of ``narrow`` and each ``j`` that may hold it.

        ``tuning.py`` explains the measures. A class ``fills_gap`` if it is named, has no equal and
        lies in the right branch. ``links`` has the probability of each pair of equal classes.
        ``foothold`` is the chance that the other ontology covers the class's subject at all,
        and ``anchor`` that of the equality on which an inherited place rests.
        """
        here, there = self._shapes
        parent, upward = there.links["parent"], there.kinds_below.T.tocsr()
        inherited, named = here.higher[narrow] @ links, self.extending[narrow]
        required, lookalikes = there.lowest(inherited), self._lookalikes[narrow]
        leads = {"stated": self._stated[narrow], "inherited": required, "named": named}
        totals = {}
        for name, (groups, members) in self._voters(narrow, links).items():
            leads[f"{name}_parent"] = _best(groups @ _best(members @ parent))
            totals[f"{name}_under"] = groups @ _best(members @ there.higher, Search.depth)
        found = sum(leads.values(), Matrix(inherited.shape))
        row, j = (found + found @ parent).nonzero()
        totals |= {"lookalike": lookalikes, "named_above": named @ there.higher > 0}
        table = pd.DataFrame({name: values_at(m, row, j) for name, m in (leads | totals).items()})
        i, anchored = narrow[row], links.nonzero()
        down, up = Transfer(here, there, *anchored), Transfer(there, here, *anchored[::-1])
        entailed = values_at(inherited @ upward, row, j).clip(max=1)
        beside = (entailed == 0) & (row_products(required, row, upward, j) == 0)
        elsewhere, taken = (widths(required) > 0)[row] & beside, column_counts(links)[j] > 0
        size = widths(there.kinds_below)[j]
        return table.assign(
            i=i,
            j=j,
            within=down.within(i, j),
            covers=up.within(j, i),
            kinds_within=down.within_by_kinds(i, j),
            has_kinds=(here.higher.T @ widths(links) > 0)[i],
            entailed=entailed,
            anchor=np.where(table.inherited & (table.named == 0), entailed, 1),
            foothold=np.maximum(
                overlap(links.nnz, len(narrow) + links.nnz), greatest(inherited)[row]
            ),
            elsewhere=elsewhere,
            is_named=table.named > 0,
            fills_gap=(table.named > 0) & ~elsewhere & ~taken,
            leaf=size == 1,
            size=np.log(size),
            share=size / max((self.there.names.listed.groups == CLASS).sum(), 1),
            children=np.log1p(column_counts(parent)[j]),
            taken=taken,
        )

    def too_narrow(self, table: pd.DataFrame, finer: Matrix) -> Mask:
        """The places that bear a word which picks out only a kind of the class. Where "malignant
        bone tumour" is ``finer`` than "bone tumour", that is no "malignant tumour"."""
        here, there = self.here.names, self.there.names
        kinds, wholes = finer.nonzero()
        labels = from_cells(wholes, there.preferred[kinds], (self._size[0], len(there.rows)))
        added = (labels @ there.words > 0) > here.lineage
        bearing = row_products(added, table.i.to_numpy(), there.of_entity, table.j.to_numpy()) > 0
        return bearing & ~(table.stated | table.inherited).to_numpy()

    @cached_property
    def extending(self) -> Matrix:
        """The classes to whose name a class adds modifiers, said or implied."""
        return self._named.maximum(self._implied).tocsr()

    def _voters(self, narrow: Ints, links: Matrix) -> dict[str, tuple[Matrix, Matrix]]:
        """The classes there beside which a class may belong: by class and group, by group and
        class. They have like names, its head word, a sibling as their equal, or its whole."""
        here, there = self._shapes
        parent, related = here.links["parent"], here.links["related"]
        steps = _shares(parent + related, 0)
        second = steps[narrow] @ steps
        wholes = _shares(related[narrow], 0) + second / 2 + second @ steps / 4
        parts = related.T @ links + links @ there.links["related"].T
        return {
            "lookalikes": (
                _shares(self._lookalikes[narrow].power(3), 0.05),
                sparse.eye_array(self._size[1], format="csr"),
            ),
            "heads": (self._heads[0][narrow], self._heads[1]),
            "siblings": (_shares(parent[narrow], 0), _shares(parent.T @ links, 1)),
            "parts": (_shares(wholes, 0.2), _shares(parts, 1)),
        }

    @cached_property
    def _classes(self) -> list[Ints]:
        """For either side, the names of its classes."""
        sides = self.here.names, self.there.names
        return [np.flatnonzero(side.listed.groups[side.entity] == CLASS) for side in sides]

    def _by_entity(self, own: Ints, theirs: Ints, values: np.ndarray) -> Matrix:
        entities = self.here.names.entity[own], self.there.names.entity[theirs]
        return from_values(*entities, self._size, values)

    @cached_property
    def _lookalikes(self) -> Matrix:
        """The classes with the nearest names, and how near. One head word counts double."""
        own, theirs = self._classes
        left, right = unit_rows(self.here.echoes[own], self.there.names.words[theirs])
        i, j = nearest(left, right, *Search.lookalikes)
        one_head = values_at(self.here.echoes, own[i], self.there.names.head[theirs[j]]) > 0
        cosines = row_products(left, i, right, j) * (1 + one_head) / 2
        return _best(self._by_entity(own[i], theirs[j], cosines), Search.lookalikes[0])

    @cached_property
    def _named(self) -> Matrix:
        """The classes whose name is a class's name less some modifiers, as "clinic" is to
        "dental clinic". The more of it they are, the higher."""
        own, theirs = self._classes
        here, there = self.here, self.there
        names, words, weights = entries(there.weighted[theirs])
        rarest = best_of_each(names, weights)
        echoing, echoed = here.echoes[own].nonzero()
        a, b = join(echoed, words[rarest], Search.contained)
        i, j = own[echoing[a]], theirs[names[rarest][b]]
        kind = values_at(here.lexicon.alike, here.names.head[i], there.names.head[j]) > 0
        kind &= widths(here.names.words)[i] > widths(there.names.words)[j]
        i, j = i[kind], j[kind]
        cover, total = there.cover(j, here, i), there.totals[j]
        whole = (cover.paired > 0.999 * total) & (cover.substance > 0)
        strength = (1 + ratio(total, here.totals[i]).clip(max=1)) / 2 * ratio(cover.echoed, total)
        strength *= values_at(here.lexicon.alike, here.names.head[i], there.names.head[j]) ** 2
        strength *= here.names.trust[i] * there.names.trust[j]
        return self._by_entity(i[whole], j[whole], strength[whole])

    @cached_property
    def _heads(self) -> tuple[Matrix, Matrix]:
        """Class here by head word, and head word by class there, both as shares."""
        here, there = (
            from_values(
                side.entity[own], side.head[own], side.of_entity.shape, side.trust[own] ** 4
            )
            for side, own in zip((self.here.names, self.there.names), self._classes, strict=True)
        )
        used = scaled(here @ self.here.lexicon.alike.power(4), columns=column_counts(there) > 0)
        return _shares(used, 0.1), _shares(there.T.tocsr(), 1)


def _shares(table: Matrix, rest: float) -> Matrix:
    """Rows that sum to 1, once ``rest`` is added for what was not seen."""
    return scaled(table, ratio(1, table.sum(axis=1) + rest))


def _best(table: Matrix, count: int = Search.places) -> Matrix:
    rows, columns, values = entries(table)
    kept = best_of_each(rows, values, count)
    return Matrix((values[kept], (rows[kept], columns[kept])), table.shape)
