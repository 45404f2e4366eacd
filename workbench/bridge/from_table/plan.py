"""What a table will be as an ontology, to be seen and corrected before it is written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from workbench.bayes.columns.identifiers import id_column, repeated_id
from workbench.bridge.from_table.codebook import Codebook, Entry
from workbench.bridge.from_table.variables import Variable, variable
from workbench.core.errors import UnknownName, WorkbenchError, listing
from workbench.core.reading import Action
from workbench.core.words import counted, unique_name
from workbench.tables.cells import is_empty, number_text
from workbench.tables.columns import LEFT_OUT
from workbench.tables.declared import renamed


@dataclass(frozen=True, eq=False)
class Plan:
    """``key`` is the column that names the rows, and ``owner`` one that several rows share."""

    frame: pd.DataFrame
    variables: Mapping[str, Variable]
    population: str
    target: str | None
    key: str | None
    owner: str | None

    @property
    def stored(self) -> list[Variable]:
        """The variables that become properties: all but the rows' names and the unwanted."""
        return [
            found
            for name, found in self.variables.items()
            if found.entry.kind != LEFT_OUT and (name != self.key or name == self.owner)
        ]

    @property
    def modelled(self) -> list[Variable]:
        return [found for found in self.stored if found.kind != LEFT_OUT]

    def tidied(self, table: pd.DataFrame) -> pd.DataFrame:
        """The cells of a table like this one, as the ontology would hold them."""
        table = named_columns(table)
        return pd.DataFrame({v.column: v.read(table[v.column]) for v in self.stored}, table.index)

    @cached_property
    def cases(self) -> pd.DataFrame:
        return self.tidied(self.frame)

    @cached_property
    def row_names(self) -> list[str]:
        """A name for each row, none twice. Numbered names sort as the rows do."""
        index, digits = self.frame.index, len(str(len(self.frame)))
        telling = index.nlevels == 1 and index.is_unique and (index.name or index.dtype.kind == "O")
        cells = self.frame[self.key] if self.key else index if telling else [None] * len(index)
        stem, names = "_".join(self.population.split()), dict[str, None]()
        texts = [cell_text(cell) or f"{stem}_{row:0{digits}}" for row, cell in enumerate(cells, 1)]
        counts, turns = Counter(texts), Counter[str]()
        for text in texts:
            turns[text] += 1
            name = f"{text}_{turns[text]:0{len(str(counts[text]))}}" if counts[text] > 1 else text
            names[unique_name(name, names) if name in names else name] = None
        return list(names)

    @property
    def notes(self) -> list[tuple[str, Action, str]]:
        """By column, what was not taken as written, or deserves a second look."""
        found: list[tuple[str, Action, str]] = [
            (v.column, "dropped" if note == v.loss else "guessed", note)
            for v in self.modelled
            for note in v.notes
        ]
        if self.owner:
            shared = self.frame[self.owner].dropna().duplicated(keep=False).sum()
            said = f"It is not unique: {counted(shared, 'row')} share a value. Each is a case."
            found.append((self.owner, "guessed", said))
        return found

    @property
    def summary(self) -> str:
        measured = sum(bool(found.terms) for found in self.stored)
        return (
            f"{counted(len(self.frame), 'case')} with {counted(len(self.stored), 'property')}, "
            f"{measured} of them with fuzzy terms."
        )


def plan_table(
    table: pd.DataFrame,
    codebook: Codebook,
    population: str = "Case",
    target: Hashable | None = None,
    key: Hashable | None = None,
) -> Plan:
    """Judge every column. Without a ``key``, one that plainly names the rows is taken."""
    frame = named_columns(table)
    if frame.empty:
        raise WorkbenchError("The table has no cases to make an ontology of.")
    if not any(map(str.isalnum, population)):
        raise WorkbenchError("Say what a row is, in a word such as Patient.")
    goal, named = (None if name is None else column_in(frame, name) for name in (target, key))
    if goal is not None and goal == named:
        raise WorkbenchError(f"{goal!r} cannot both name the rows and be the target.")
    entries = {name: Entry.of(codebook.get(name, {})) for name in frame}
    free = [name for name in frame if name != goal and not entries[name].kind]
    repeats = named and not frame[named].dropna().is_unique
    owner = named if repeats else repeated_id(frame[[name for name in free if name != named]])
    variables = {
        name: Variable(name, LEFT_OUT, entry.label or name, entry, notes=("It names the cases.",))
        if name in (named, owner)
        else variable(name, frame[name], entry, target=name == goal)
        for name, entry in entries.items()
    }
    if goal and variables[goal].kind == LEFT_OUT:
        reason = " ".join(variables[goal].notes) or "It is left out."
        raise WorkbenchError(f"The column {goal!r} cannot be the target. {reason}")
    named = named or _evident_key(
        frame, [name for name in free if variables[name].kind == LEFT_OUT]
    )
    return Plan(
        frame, variables, population.strip(), goal, named, None if owner is None else str(owner)
    )


def _evident_key(frame: pd.DataFrame, spare: list[str]) -> str | None:
    """Numbers that never repeat may be measurements after all, so there the heading must tell."""
    unique = [name for name in spare if frame[name].dropna().is_unique and frame[name].count()]
    worded = [name for name in unique if frame[name].dtype.kind == "O"]
    found = id_column(frame[:0], unique) or id_column(frame, worded)
    return None if found is None else str(found)


def named_columns(table: pd.DataFrame) -> pd.DataFrame:
    """The table with a text of its own as the name of each column."""
    frame = renamed(table.copy(deep=False), [str(column).strip() for column in table])
    if twice := [name for name, count in Counter(frame.columns).items() if count > 1 or not name]:
        raise WorkbenchError(f"Each column needs a name of its own, unlike {listing(twice)}.")
    return frame


def column_in(frame: pd.DataFrame, name: Hashable) -> str:
    wanted = str(name).strip()
    alike = [column for column in frame if column.casefold() == wanted.casefold()]
    if wanted not in alike and len(alike) != 1:
        raise UnknownName("column", name, frame.columns)
    return wanted if wanted in alike else alike[0]


def cell_text(cell: object) -> str:
    if is_empty(cell):
        return ""
    return number_text(cell) if isinstance(cell, float) else str(cell).strip()
