"""Format 1, in which each large part had undo steps of its own, as format 2."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

UNSETTLED = "unsettled"
"""In a manifest whose networks have yet to say what "not stated" means."""

_AT_ONCE = 60
"""Seconds within which the files of one save were written."""

_LOADS = "Open ", "Load", "Remove "
"""How the notes began of the steps that brought another input, and did not edit the present one."""

_Entry = dict[str, Any]


def from_format_1(old: dict[str, Any], date_of: Callable[[str], float]) -> dict[str, Any]:
    """Every part and step is kept. The steps are put in the order of their files' dates.

    They lack what followed in the small parts. ``revises`` marks them, so that it is worked out
    when they are taken.
    """

    def written(entry: _Entry) -> float:
        with suppress(OSError, KeyError):
            return date_of(entry["file"])
        return 0.0

    def changes(way: str, part: str) -> list[tuple[float, str, _Entry]]:
        """When each change was made, its note, and the entry that its step holds."""
        stack = old[way][part]
        present = old["parts"].get(part, {})
        made = [*stack[1:], present] if way == "undo" else stack
        found, latest = [], 0.0
        for held, entry in list(zip(stack, made, strict=False))[:: 1 if way == "undo" else -1]:
            latest = max(latest, written(entry))  # A file that came back keeps its first date.
            verb = "Change" if "file" in entry else "Remove"
            found.append((latest, entry.get("note") or f"{verb} the {part}", held))
        return found

    def steps(way: str) -> list[dict[str, Any]]:
        dated = [(*change, part) for part in old[way] for change in changes(way, part)]
        found: list[dict[str, Any]] = []
        before = 0.0
        for date, note, held, part in sorted(dated, key=lambda change: change[0]):
            same = found and found[-1]["note"] == note and part not in found[-1]["parts"]
            if not (same and date - before < _AT_ONCE):
                found.append({"note": note, "parts": {}, "revises": not note.startswith(_LOADS)})
            found[-1]["parts"][part], before = _plain(held), date
        return found

    learning = old["parts"].get("learning", {}).get("value", {})
    return {
        UNSETTLED: {"closed_world": learning.pop("closed_world", None)},
        "format": 2,
        "name": old["name"],
        "parts": {part: _plain(entry) for part, entry in old["parts"].items()},
        "undo": steps("undo"),
        "redo": steps("redo")[::-1],
        "results": {},
    }


def _plain(entry: _Entry) -> _Entry | None:
    return None if entry == {"value": None} else {k: v for k, v in entry.items() if k != "note"}
