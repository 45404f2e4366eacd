"""What the crosses of a context mean."""

from collections.abc import Hashable
from copy import copy
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from workbench.core.errors import UnknownName
from workbench.core.sparse import Indices, Mask


class Meaning:
    """What is known about a context beyond its crosses. As it stands: nothing, a plain table.

    ``stated`` holds the facts that someone wrote down, and the crosses are what they entail. The
    ranking learns by hiding some of them, so each method takes the facts that are left.
    """

    chained = False
    """Whether hiding one object's fact takes facts from other objects too."""

    def __init__(self, stated: sparse.csr_array) -> None:
        self.stated = stated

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

    def allows(self, crosses: sparse.csr_array, rows: Indices, columns: Indices) -> Mask:
        """For each of some empty cells, whether it could be filled without a contradiction."""
        return np.ones(len(rows), bool)

    def unrivalled(self, rows: Indices, columns: Indices) -> Mask:
        """For allowed cells given best first, whether each can stand beside the better ones."""
        return np.ones(len(rows), bool)

    def descriptions(self) -> sparse.csr_array | None:
        """Object by anything: what else is said about the objects."""
        return None

    def other_names(self) -> list[list[str]]:
        """For each object, what else it is called; or no lists at all."""
        return []

    def hints(self, crosses: sparse.csr_array) -> list[sparse.csr_array]:
        """Object by attribute: further signs, from 0 to 1, that a cell should hold a cross."""
        return []

    def traits(self) -> list[Mask]:
        """Properties of objects that may make them more or less likely to lack something."""
        return []

    def phrase(self, attribute: str) -> str:
        """What having an attribute, given in quotation marks, says of an object."""
        return f"has {attribute}"
