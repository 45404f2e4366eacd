"""The one history. A step has a note, and for each part that it touched, the other version."""

from collections.abc import Callable
from typing import Any

from workbench.project.storage.manifest import Entry, Manifest, files_of

MOST_STEPS, FEWEST_STEPS = 300, 10
MOST_BYTES = 1 << 30

Step = dict[str, Any]
_OPPOSITE = {"undo": "redo", "redo": "undo"}


def exchange(manifest: Manifest, entries: dict[str, Entry | None]) -> dict[str, Entry | None]:
    """Put these entries in place, None for no part, and give those that were there."""
    parts = manifest["parts"]
    before = {part: parts.get(part) for part in entries}
    manifest["parts"] = {part: entry for part, entry in (parts | entries).items() if entry}
    return before


def record(manifest: Manifest, step: Step, size: Callable[[str], int]) -> None:
    """Add a step, and forget the oldest if there are too many or their files are too large."""
    steps = [*manifest["undo"], step][-MOST_STEPS:]
    if files_of(step["parts"].values()):
        counted, total = files_of(manifest["parts"].values()), 0
        for depth, older in enumerate(reversed(steps)):
            names = files_of(older["parts"].values()) - counted
            counted |= names
            total += sum(map(size, names))
            if total > MOST_BYTES and depth >= FEWEST_STEPS:
                steps = steps[-depth:]
                break
    manifest.update(undo=steps, redo=[])


def coming(manifest: Manifest, way: str, part: str | None) -> Step | None:
    """What the next "undo" or "redo" would do: the last step, or the last one with this part.

    A step from further down leaves alone the parts that the steps above it have changed again.
    """
    covered: set[str] = set()
    for step in reversed(manifest[way]):
        if part is None or part in step["parts"]:
            free = {name: held for name, held in step["parts"].items() if name not in covered}
            return {**step, "parts": free}
        covered.update(step["parts"])
    return None


def take(manifest: Manifest, way: str, step: Step, more: dict[str, Entry | None]) -> None:
    """Carry out a step that :func:`coming` gave, and make it one that goes the other way.

    ``more`` is what the step lacked.
    """
    source = next(s for s in reversed(manifest[way]) if step["parts"].keys() <= s["parts"].keys())
    for part in step["parts"]:
        del source["parts"][part]
    manifest[way] = [left for left in manifest[way] if left["parts"]]
    back = exchange(manifest, step["parts"] | more)
    manifest[_OPPOSITE[way]].append({"note": step["note"], "parts": back})
