"""What a context allows to be suggested, and what else it knows that could point to a gap.

Suggestions that may exclude each other are always given best first.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core.kernels import kernel
from workbench.core.sparse import Floats, Indices, Lists, Mask, from_cells, lists
from workbench.core.sparse_kernels import many_values_at
from workbench.fca.context import Context, Meaning


class GapRules(Meaning):
    """The rules of a table. The contexts of an ontology bring their own.

    The ranking learns by hiding some facts, so the methods take the crosses that are left.
    """

    chained = False
    """Whether hiding one object's fact takes facts from other objects too."""
    hinted = "{} and {} have a link that usually goes with this."
    """What :meth:`hints` say of an object and an attribute."""

    def allows(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Mask:
        """For each of some empty cells, whether it could be filled without a contradiction.

        An object whose value in a many-valued column is known gets no other value there.
        """
        if (sources := self.sources) is None:
            return np.ones(len(rows), bool)
        by_source = from_cells(np.arange(len(sources)), sources, (len(sources), sources.max() + 1))
        return ~many_values_at(crosses @ by_source, rows, sources[columns])

    def plausibility(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Floats:
        """For allowed cells, a factor on the odds: 0 for what no curator would add, 1 as a rule."""
        return np.ones(len(rows))

    def unrivalled(self, rows: Indices, columns: Indices) -> Mask:
        """For allowed cells, whether each can stand beside the better ones."""
        if self.sources is None:
            return np.ones(len(rows), bool)
        return first_of_pair(rows, self.sources[columns])

    def descriptions(self) -> sparse.csr_array | None:
        """Object by anything: what else is said about the objects."""
        return None

    def definitions(self) -> tuple[sparse.csr_array, sparse.csr_array] | None:
        """Object by the words of its definition, and by the attributes that this mentions."""
        return None

    def other_names(self) -> list[list[str]]:
        """For each object, what else it is called; or no lists at all."""
        return []

    def hints(self, crosses: sparse.csr_array) -> list[sparse.csr_array]:
        """Object by attribute: further signs, from 0 to 1, that a cell should hold a cross."""
        return []

    def signs(
        self, stated: sparse.csr_array, crosses: sparse.csr_array, rows: Indices, columns: Indices
    ) -> list[np.ndarray]:
        """Measures of some empty cells that may speak for them or against them."""
        return []

    def traits(self) -> list[Mask]:
        """Properties of objects that may make them more or less likely to lack something."""
        return []

    def phrase(self, attribute: str) -> str:
        """What having an attribute, given in quotation marks, says of an object."""
        return f"has {attribute}"


def gap_rules(context: Context) -> GapRules:
    """A context's own rules, or else those of a table."""
    meaning = context.meaning
    return meaning if isinstance(meaning, GapRules) else GapRules(meaning.stated, meaning.sources)


def first_of_pair(ones: Indices, others: Indices) -> Mask:
    """Whether each pair of numbers is new."""
    return ~pd.Index(ones.astype(np.int64) << 32 | others).duplicated()


def one_way(ones: Indices, others: Indices) -> Mask:
    """Whether each link comes before its reverse."""
    return first_of_pair(np.minimum(ones, others), np.maximum(ones, others))


def first_served(
    groups: Indices, kinds: Indices, needs: sparse.csr_array, bars: sparse.csr_array
) -> Mask:
    """Whether each suggestion needs nothing that a better one, kept in its group, has barred.

    ``needs`` and ``bars`` have a row for each kind.
    """
    order, kept = np.argsort(groups, kind="stable"), np.empty(len(groups), bool)
    groups, kinds = (places[order].astype(np.int32) for places in (groups, kinds))
    kept[order] = _first_served(groups, kinds, lists(needs), lists(bars), needs.shape[1])
    return kept


@kernel
def _first_served(groups: Indices, kinds: Indices, needs: Lists, bars: Lists, width: int) -> Mask:
    kept, barred_in = np.zeros(len(groups), np.bool_), np.full(width, -1, np.int32)
    for at, kind in enumerate(kinds):
        for item in needs.items[needs.starts[kind] : needs.starts[kind + 1]]:
            if barred_in[item] == groups[at]:
                break
        else:
            kept[at] = True
            for item in bars.items[bars.starts[kind] : bars.starts[kind + 1]]:
                barred_in[item] = groups[at]
    return kept
