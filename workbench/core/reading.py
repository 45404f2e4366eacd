"""The report of a reading: whatever a reader dropped, guessed or changed.

A loader opens :func:`recording`, any code below it calls :func:`note`, and :func:`with_notes`
leaves the notes on what was loaded.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar, get_args

from workbench.core.errors import WorkbenchError
from workbench.core.results import Result
from workbench.core.words import counted

if TYPE_CHECKING:
    import pandas as pd

Action = Literal["dropped", "changed", "guessed"]
Loaded = TypeVar("Loaded")

_KEPT_AS = "reading"
_LOADED = {"DataFrame", "Ontology", "Network", "Alignment", "Context"}
_OPEN: ContextVar[tuple[str, list[Note]] | None] = ContextVar("reading", default=None)


class Note(NamedTuple):
    """``place`` is a line, a column or a name, and is blank for the whole file."""

    file: str
    place: str
    action: str
    what: str


@dataclass(frozen=True, repr=False)
class ReadingReport(Result):
    """What was dropped, changed or guessed in reading, with a row of ``table`` for each."""

    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return len(self.notes)

    @property
    def table(self) -> pd.DataFrame:
        import pandas as pd  # Every command imports this module, and many need no pandas.

        return pd.DataFrame(self.notes, columns=list(Note._fields), dtype="str")

    @property
    def summary(self) -> str:
        if not self.notes:
            return "Everything was read as written."
        counts = Counter(note.action for note in self.notes)
        parts = ", ".join(f"{count:,} {action}" for action, count in counts.items())
        return f"{counted(len(self), 'note')} on the reading: {parts}."

    def lines(self, most: int = 10) -> list[str]:
        """A line for each of the first notes, losses first, and one that counts the rest."""
        order = get_args(Action)
        notes = sorted(self.notes, key=lambda n: order.index(n.action) if n.action in order else 0)
        lines = [f"{', '.join(filter(None, note[:2]))}: {note.what}" for note in notes[:most]]
        if len(notes) > most:
            lines.append(f"and {counted(len(notes) - most, 'more note')} on the reading")
        return lines


@contextmanager
def recording(file: str) -> Iterator[list[Note]]:
    """Collect the notes on a file. Those on a file that it brings in reach the outer list too."""
    notes: list[Note] = []
    outer, token = _OPEN.get(), _OPEN.set((file, notes))
    try:
        yield notes
    finally:
        _OPEN.reset(token)
    if outer:
        outer[1].extend(notes)


def note(action: Action, what: str, place: str | int = "") -> None:
    """Add a sentence to the report of the file being read. A number as ``place`` is a line."""
    if opened := _OPEN.get():
        file, notes = opened
        notes.append(Note(file, place if isinstance(place, str) else f"line {place}", action, what))


def with_notes(loaded: Loaded, notes: Iterable[Iterable[str]]) -> Loaded:
    """Leave the notes, without repeats, on an object that was just made, and give it back."""
    kept = tuple(dict.fromkeys(Note(*row) for row in notes))
    if (attrs := getattr(loaded, "attrs", None)) is None:
        vars(loaded)[_KEPT_AS] = kept
    elif kept:  # As one string, since pandas copies a table's attributes at every step.
        attrs[_KEPT_AS] = json.dumps(kept)
    else:
        attrs.pop(_KEPT_AS, None)
    return loaded


def notes_of(loaded: object) -> tuple[Note, ...]:
    """The notes that :func:`with_notes` left."""
    if (attrs := getattr(loaded, "attrs", None)) is not None:
        return tuple(Note(*row) for row in json.loads(attrs.get(_KEPT_AS, "[]")))
    return getattr(loaded, _KEPT_AS, ())


def reading_report(loaded: Any) -> ReadingReport:
    """Tell what was dropped, changed or guessed when a file was read.

    ``loaded``: an ontology, network, table, alignment or context, as its loader gave it.

    Returns a result with a ``.summary``, whose ``.table`` has a row for each note: the file, the
    place in it, the action and what happened.

    >>> from pathlib import Path
    >>> import workbench as wb
    >>> _ = Path("ward.csv").write_text("age,smoker\\n61,yes\\n47,no\\n")
    >>> wb.reading_report(wb.load_table("ward.csv")).summary
    'Everything was read as written.'
    """
    kinds = {kind.__name__ for kind in type(loaded).__mro__}
    if kinds.isdisjoint(_LOADED):
        raise WorkbenchError(
            "Expected an ontology, network, table, alignment or context as loaded, "
            f"not {type(loaded).__name__}."
        )
    notes = notes_of(loaded)
    if "Ontology" in kinds:  # Its fuzzy labels are judged only when someone asks.
        told = {(note.place, note.what) for note in notes}
        notes += tuple(
            Note(loaded.name, entity, "dropped", reason)
            for _, entity, reason in loaded.problems.to_numpy()
            if (entity, reason) not in told
        )
    return ReadingReport(notes)
