"""What every result has in common."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from workbench.core.words import counted

if TYPE_CHECKING:
    import pandas as pd


class Result:
    """Owns its numbers, offers them as ``table`` and shows itself in a notebook."""

    if TYPE_CHECKING:

        @property
        def table(self) -> pd.DataFrame: ...

    @property
    def summary(self) -> str:
        """The result in a plain sentence."""
        return f"{counted(len(self.table), 'row')}."

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.summary}>"

    def _repr_html_(self) -> str:
        rows = self.table.to_html(max_rows=20, max_cols=20, float_format="{:.4g}".format)
        return f"<p>{escape(self.summary)}</p>{rows}"
