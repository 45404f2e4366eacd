"""Formal contexts: which objects have which attributes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from workbench import limits
from workbench.core.errors import TooLarge, WorkbenchError
from workbench.core.results import Result
from workbench.core.sparse import from_cells
from workbench.fca.cross_semantics import Meaning
from workbench.fca.scaling import Scale, indexed_by, scale
from workbench.tables.columns import naming_column

if TYPE_CHECKING:
    import concepts


class Context(Result):
    """An immutable table of crosses, objects by attributes.

    It is built from a DataFrame, an array or a SciPy sparse matrix. ``True``, ``1``, ``x`` and
    ``yes`` are crosses; a missing value is not. A column with other values becomes several
    attributes, by its entry in ``scales`` or else by its type.

    >>> pets = Context(pd.DataFrame({"barks": ["x", ""], "legs": [4, 2]}, index=["Rex", "Tweety"]))
    >>> pets.intent(["Rex"])
    ['barks', 'legs = 4']
    """

    def __init__(
        self, table: Any, scales: Mapping[Any, Scale] | None = None, *, name: str = "context"
    ) -> None:
        if sparse.issparse(table):
            cells = table.tocoo()
            ticked = np.nan_to_num(cells.data) != 0
            crosses = from_cells(cells.row[ticked], cells.col[ticked], table.shape)
            self._fill(range(table.shape[0]), range(table.shape[1]), Meaning(crosses), name)
            return
        try:
            frame = pd.DataFrame(table)
        except (ValueError, TypeError) as error:
            raise WorkbenchError(
                f"A context is made from a table, not from a {type(table).__name__}. "
                "Use load_context for a file and relation_context for an ontology."
            ) from error
        frame = indexed_by(frame, naming_column(frame))
        self._fill(frame.index, *scale(frame, scales or {}), name)

    @classmethod
    def from_meaning(
        cls,
        objects: Iterable[Hashable],
        attributes: Iterable[Hashable],
        meaning: Meaning,
        name: str,
    ) -> Context:
        context = cls.__new__(cls)
        context._fill(objects, attributes, meaning, name)
        return context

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
    def summary(self) -> str:
        objects, attributes = self.shape
        return f"{objects:,} objects, {attributes:,} attributes, {self.crosses.nnz:,} crosses."

    @cached_property
    def fingerprint(self) -> str:
        """A short hash of the names and crosses."""
        digest = sha256(repr((self.objects.tolist(), self.attributes.tolist())).encode())
        digest.update(np.array(self.crosses.nonzero(), np.int64).tobytes())
        return digest.hexdigest()[:16]

    def identities(self) -> tuple[np.ndarray, np.ndarray]:
        """What tells the objects, and the attributes, apart between versions: IRIs, or names."""
        return self.meaning.terms() or (self.objects.to_numpy(), self.attributes.to_numpy())

    def row(self, name: Hashable) -> int:
        """An object's position."""
        return self.meaning.position(name, self.objects, axis=0)

    def column(self, name: Hashable) -> int:
        """An attribute's position."""
        return self.meaning.position(name, self.attributes, axis=1)

    def intent(self, objects: Iterable[Hashable]) -> list[Hashable]:
        """The attributes that all these objects have."""
        rows = [self.row(name) for name in objects]
        return self.attributes[self.crosses[rows].sum(axis=0) == len(rows)].tolist()

    def extent(self, attributes: Iterable[Hashable]) -> list[Hashable]:
        """The objects that have all these attributes."""
        columns = [self.column(name) for name in attributes]
        return self.objects[self.crosses[:, columns].sum(axis=1) == len(columns)].tolist()

    def with_crosses(self, cells: Iterable[tuple[Hashable, Hashable]]) -> Context:
        """A copy in which these objects have these attributes, and whatever that entails."""
        places = [(self.row(name), self.column(attribute)) for name, attribute in cells]
        rows, columns = np.array(places, int).reshape(-1, 2).T
        added = from_cells(rows, columns, self.shape)
        meaning = self.meaning.stating(self.meaning.stated + added)
        return self.from_meaning(self.objects, self.attributes, meaning, self.name)

    def part(self, rows: Any, columns: Any) -> Context:
        """The plain table of some rows and columns, given by position."""
        meaning = Meaning(self.crosses[rows][:, columns])
        return self.from_meaning(self.objects[rows], self.attributes[columns], meaning, self.name)

    def to_concepts(self) -> concepts.Context:
        """The context for the ``concepts`` library.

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
        corner = self.part(slice(20), slice(20)).table
        return f"<p>{self.summary}</p>{corner.map(lambda cross: '×' if cross else '').to_html()}"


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
