"""Slow results, each stored with the fingerprints of the inputs that gave it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from workbench.core.errors import WorkbenchError
from workbench.project.storage.fingerprints import lasting_fingerprint
from workbench.project.storage.manifest import Entry
from workbench.project.storage.part_files import PartFiles
from workbench.project.storage.result_trees import from_tree, to_tree

_OF_EACH_NAME = 3
"""So that undoing a change of the inputs brings their result back."""

Record = dict[str, Any]


@dataclass(frozen=True)
class Kept:
    """A stored result, or None. ``changed`` names the inputs that are no longer what gave it."""

    value: Any = None
    changed: tuple[str, ...] = ()

    @property
    def current(self) -> Any:
        """The value, or None if it is out of date."""
        return None if self.changed else self.value


class Results:
    """Writes and reads the records of the manifest's ``results``."""

    def __init__(self, files: PartFiles) -> None:
        self._files = files
        self._loaded: dict[str, tuple[Record, Any]] = {}

    def added(
        self, records: list[Record], name: str, value: object, inputs: Mapping[str, object]
    ) -> list[Record]:
        """The records of one name, with a new one last."""
        entries: list[Entry] = []

        def put(part: object) -> int:
            if (entry := self._files.entry_of(part) or self._files.put(part)) not in entries:
                entries.append(entry)
            return entries.index(entry)

        tree = self._files.put(to_tree(value, put))
        new = {"inputs": _fingerprints(inputs), "entries": [*entries, tree]}
        self._loaded[name] = new, value
        return [*(old for old in records if old["inputs"] != new["inputs"]), new][-_OF_EACH_NAME:]

    def best(self, records: list[Record], name: str, inputs: Mapping[str, object]) -> Kept:
        """The result of these very inputs, or else the latest."""
        if not records:
            return Kept()
        now = _fingerprints(inputs)
        record = next((each for each in records if each["inputs"] == now), records[-1])
        if self._loaded.get(name, (None,))[0] != record:
            self._loaded[name] = record, self._read(record)
        value, then = self._loaded[name][1], record["inputs"]
        changed = tuple(key for key in {**now, **then} if now.get(key) != then.get(key))
        return Kept() if value is None else Kept(value, changed)

    def _read(self, record: Record) -> Any:
        """None for a damaged result, or one whose classes have changed: it can be run again."""
        *entries, tree = record["entries"]
        try:
            return from_tree(self._files.get(tree), lambda number: self._files.get(entries[number]))
        except (WorkbenchError, ValueError, LookupError, TypeError):
            return None


def _fingerprints(inputs: Mapping[str, object]) -> dict[str, str]:
    return {name: lasting_fingerprint(value) for name, value in inputs.items()}
