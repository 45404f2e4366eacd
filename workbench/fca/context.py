"""Formal contexts: which objects have which attributes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from workbench import limits
from workbench.core.arguments import checked
from workbench.core.errors import TooLarge, UnknownName, WorkbenchError
from workbench.core.results import Result
from workbench.core.sparse import Indices, Mask, from_cells
from workbench.core.words import counted, with_article
from workbench.fca.degrees import Cuts, cut, pass_for_degrees
from workbench.fca.scaling import Scale, indexed_by, scale
from workbench.tables.columns import naming_column

if TYPE_CHECKING:
    import concepts


class Meaning:
    """What is known about a context beyond its crosses. As it stands: nothing, a plain table.

    ``stated`` holds the facts that someone wrote down, and the crosses are what they entail. Where
    a column of a table gave several attributes, ``sources`` numbers the column of each attribute.
    Where the attributes stand for degrees, ``cuts`` says for which.
    """

    def __init__(
        self, stated: sparse.csr_array, sources: Indices | None = None, cuts: Cuts | None = None
    ) -> None:
        self.stated, self.sources, self.cuts = stated, sources, cuts

    def stating(self, stated: sparse.csr_array) -> Self:
        """The same meaning for other facts."""
        other = copy(self)
        other.stated = stated
        return other

    def terms(self) -> tuple[np.ndarray, np.ndarray] | None:
        """The IRIs of the objects and of the attributes, if they have any."""
        return None

    def position(self, name: Hashable, names: pd.Index, axis: int) -> int:
        """Where a name stands among the objects (axis 0) or the attributes (axis 1)."""
        if name not in names:
            raise UnknownName(("object", "attribute")[axis], name, map(str, names[:10_000]))
        return names.get_loc(name)

    def crosses(self) -> sparse.csr_array:
        """Everything that is known to hold."""
        return self.entail(self.stated)

    def entail(self, stated: sparse.csr_array) -> sparse.csr_array:
        """The crosses that follow from some of the stated facts."""
        return stated


@checked
class Context(Result):
    """An immutable table of crosses or degrees, objects by attributes.

    - ``table``: a DataFrame, a dictionary of columns, an array or a SciPy sparse matrix. ``True``,
      ``1``, ``x`` and ``yes`` are crosses; a missing value is not. One column may name the objects.
      A table of numbers from 0 to 1 holds degrees. Each that occurs gives an attribute, such as
      ``sweet ≥ 0.5``, so that none is lost, and ``.degrees`` gives them back.
    - ``scales``: how a column with other values becomes several attributes: ``"nominal"``,
      ``"ordinal"``, ``"interordinal"``, ``"bins"``, ``"degrees"`` or a list of cuts. By default
      its values decide.
    - ``name``: what pages and files call it.

    >>> import workbench as wb
    >>> pets = wb.Context({"name": ["Rex", "Tweety"], "barks": ["x", ""], "legs": [4, 2]})
    >>> pets.intent(["Rex"]), pets.extent(["legs = 2"])
    (['barks', 'legs = 4'], ['Tweety'])
    >>> pets.row("Tweety"), pets.column("barks"), pets.identities()[0].tolist()
    (1, 0, ['Rex', 'Tweety'])
    >>> pets.with_crosses([("Tweety", "barks")])
    <Context: 2 objects, 3 attributes, 4 crosses.>
    >>> len(pets.to_concepts().lattice)
    4
    """

    def __init__(
        self, table: Any, scales: Mapping[Any, Scale] | None = None, *, name: str = "context"
    ) -> None:
        if sparse.issparse(table):
            cells = table.tocoo()
            if pass_for_degrees(cells.data):
                self._fill(range(table.shape[0]), *_graded(range(table.shape[1]), cells), name)
                return
            ticked = np.nan_to_num(cells.data) != 0
            crosses = from_cells(cells.row[ticked], cells.col[ticked], table.shape)
            self._fill(range(table.shape[0]), range(table.shape[1]), Meaning(crosses), name)
            return
        try:
            frame = None if table is None else pd.DataFrame(table)
        except (ValueError, TypeError):
            frame = None
        if frame is None:
            raise WorkbenchError(
                f"A context is made from a table, not from {with_article(type(table).__name__)}. "
                "Use load_context for a file and relation_context for an ontology."
            )
        frame = indexed_by(frame, naming_column(frame))
        attributes, crosses, sources, cuts = scale(frame, scales or {})
        self._fill(frame.index, attributes, Meaning(crosses, sources, cuts), name)

    def _fill(
        self,
        objects: Iterable[Hashable],
        attributes: Iterable[Hashable],
        meaning: Meaning,
        name: str,
    ) -> None:
        self.objects, self.attributes = _distinct(objects), _distinct(attributes)
        self.meaning, self.name = meaning, name
        self.crosses: sparse.csr_array = meaning.crosses()
        self.crosses.sort_indices()

    @property
    def shape(self) -> tuple[int, int]:
        return self.crosses.shape

    @property
    def table(self) -> pd.DataFrame:
        """Booleans, objects by attributes."""
        if self.shape[0] * self.shape[1] > limits.TABLE_CELLS:
            raise TooLarge(f"{self.summary} That is too many cells for a table; use .crosses.")
        return pd.DataFrame(self.crosses.toarray(), self.objects, self.attributes, copy=False)

    @property
    def degrees(self) -> pd.DataFrame:
        """Numbers from 0 to 1, objects by attributes. A graded attribute is one column."""
        if (cuts := self.meaning.cuts) is None:
            return self.table.astype(float)
        return cuts.degrees(self.crosses).set_axis(self.objects)

    @property
    def summary(self) -> str:
        if cuts := self.meaning.cuts:
            return (
                f"{counted(self.shape[0], 'object')}, {counted(len(cuts.names), 'attribute')}, "
                f"{counted(len(np.unique(cuts.levels)), 'degree')} above 0."
            )
        sizes = *self.shape, self.crosses.nnz
        return ", ".join(map(counted, sizes, ("object", "attribute", "cross"))) + "."

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of the names and crosses."""
        digest = sha256(repr((self.objects.tolist(), self.attributes.tolist())).encode())
        digest.update(np.array(self.crosses.nonzero(), np.int64).tobytes())
        return digest.hexdigest()[:16]

    def identities(self) -> tuple[np.ndarray, np.ndarray]:
        """Returns what tells objects, and attributes, apart between versions: IRIs, or names."""
        return self.meaning.terms() or (self.objects.to_numpy(), self.attributes.to_numpy())

    def row(self, name: Hashable) -> int:
        """Returns the position of the object called ``name``."""
        return self.meaning.position(name, self.objects, axis=0)

    def column(self, name: Hashable) -> int:
        """Returns the position of the attribute called ``name``."""
        return self.meaning.position(name, self.attributes, axis=1)

    def intent(self, objects: Iterable[Hashable]) -> list[Hashable]:
        """Returns the attributes that all these ``objects`` have."""
        rows = [self.row(name) for name in objects]
        shared = self.crosses[rows].sum(axis=0) == len(rows)
        return self.attributes[worth_naming(self, shared)].tolist()

    def extent(self, attributes: Iterable[Hashable]) -> list[Hashable]:
        """Returns the objects that have all these ``attributes``."""
        columns = [self.column(name) for name in attributes]
        return self.objects[self.crosses[:, columns].sum(axis=1) == len(columns)].tolist()

    def with_crosses(self, cells: Iterable[tuple[Hashable, Hashable]]) -> Context:
        """Returns a copy with these (object, attribute) ``cells`` and whatever they entail."""
        places = [(self.row(name), self.column(attribute)) for name, attribute in cells]
        if cuts := self.meaning.cuts:
            places = [(row, lower) for row, column in places for lower in cuts.implied(column)]
        rows, columns = np.array(places, int).reshape(-1, 2).T
        added = from_cells(rows, columns, self.shape)
        meaning = self.meaning.stating(self.meaning.stated + added)
        return context_of(self.objects, self.attributes, meaning, self.name)

    def to_concepts(self) -> concepts.Context:
        """Returns the context for the ``concepts`` library.

        That library allows no name on both axes, so such an attribute gets a prime (′).
        """
        import concepts

        if 0 in self.shape:
            raise WorkbenchError("The concepts library needs at least one object and attribute.")
        objects = _distinct(map(str, self.objects)).tolist()
        taken, attributes = set(objects), []
        for name in map(str, self.attributes):
            while name in taken:
                name += "′"
            taken.add(name)
            attributes.append(name)
        return concepts.Context(objects, attributes, self.table.to_numpy().tolist())

    def _repr_html_(self) -> str:
        if self.meaning.cuts:
            return f"<p>{self.summary}</p>{self.degrees.iloc[:20, :20].to_html()}"
        corner = part_of(self, slice(20), slice(20)).table
        return f"<p>{self.summary}</p>{corner.map(lambda cross: '×' if cross else '').to_html()}"


def context_of(
    objects: Iterable[Hashable], attributes: Iterable[Hashable], meaning: Meaning, name: str
) -> Context:
    """The context whose crosses a meaning gives."""
    context = Context.__new__(Context)
    context._fill(objects, attributes, meaning, name)
    return context


def graded_context(
    objects: Iterable[Hashable], attributes: Sequence[Hashable], degrees: sparse.sparray, name: str
) -> Context:
    """The context that keeps a matrix of degrees."""
    return context_of(objects, *_graded(attributes, degrees), name)


def _graded(names: Sequence[Hashable], degrees: sparse.sparray) -> tuple[list[Hashable], Meaning]:
    attributes, crosses, cuts = cut(names, degrees)
    return attributes, Meaning(crosses, cuts.owners, cuts) if len(cuts.raised) else Meaning(crosses)


def worth_naming(context: Context, sets: Mask) -> Mask:
    """Sets of attributes, with only the highest degree of each that is graded."""
    return context.meaning.cuts.highest(sets) if context.meaning.cuts else sets


def part_of(context: Context, rows: Any, columns: Any) -> Context:
    """The plain table of some rows and columns, given by position."""
    meaning = Meaning(context.crosses[rows][:, columns])
    return context_of(context.objects[rows], context.attributes[columns], meaning, context.name)


def as_context(table: Any) -> Context:
    """A context as it is, and a table as a context."""
    return table if isinstance(table, Context) else Context(table)


def _distinct(names: Iterable[Hashable]) -> pd.Index:
    """The names, with a number after each repeat."""
    index = pd.Index(list(names), tupleize_cols=False)
    if index.is_unique:
        return index
    taken, seen, result = set(index), Counter[Hashable](), []
    for name in index:
        seen[name] += 1
        while seen[name] > 1 and f"{name} ({seen[name]})" in taken:
            seen[name] += 1
        result.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return pd.Index(result, tupleize_cols=False)
