"""The column that says whose row each is."""

from collections.abc import Hashable, Iterable

import pandas as pd

from workbench.core.words import tokens
from workbench.tables.columns import naming_column

_ROWS_JUDGED = 1000
_KEYS = {"id", "identifier", "mrn", "uuid", "pid", "patientid"}
_PEOPLE = {"patient", "subject", "participant", "person", "individual"}
_NUMBERING = {"number", "no", "nr", "name", "code"}
_FEWEST_PEOPLE = 10


def id_column(table: pd.DataFrame, spare: Iterable[str]) -> Hashable | None:
    """The column that names the rows, among those that no node reads."""
    unread = set(spare)
    for place, column in enumerate(table.columns):
        if str(column) in unread:
            words = set(tokens(str(column)))
            if words & _KEYS or (words and words <= {*_PEOPLE, *_NUMBERING, "case", "row"}):
                return column
            alone = table.iloc[:_ROWS_JUDGED, [place]].dropna().reset_index(drop=True)
            if len(alone) > 3 and naming_column(alone) is not None:
                return column
    return None


def repeated_id(table: pd.DataFrame) -> Hashable | None:
    """The column that names people or the like, if some of them have several rows."""
    for name, column in table.items():
        words = set(tokens(str(name)))
        named = words & (_KEYS | _PEOPLE) and words <= _KEYS | _PEOPLE | _NUMBERING
        if named and _FEWEST_PEOPLE <= column.nunique() < column.count():
            return name
    return None
