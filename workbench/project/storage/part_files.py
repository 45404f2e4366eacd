"""The files of a project's folder: each is named after its content, and so never changes."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.core import files
from workbench.core.errors import UnreadableFile
from workbench.project.storage import codecs
from workbench.project.storage.fingerprints import digest
from workbench.project.storage.manifest import PART_FILE, Entry

_INLINE_BYTES = 600
_REMEMBERED = 12
_DRAFT = f".{'[0-9a-f]' * 32}.tmp"


class PartFiles:
    """Turns a value into an entry of the manifest, and an entry into its value."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._loaded: dict[str, Any] = {}
        self._waiting: dict[str, bytes] = {}

    def put(self, value: object, *, later: bool = False) -> Entry:
        """Write the value, now or at the next ``flush``, unless it is small or is there already."""
        kind, content, details = codecs.encode(value)
        if kind == "value" and len(content) <= _INLINE_BYTES:
            return {"value": json.loads(content)}
        name = f"{kind}-{digest(content)}{codecs.ENDINGS[kind]}"
        if later:
            self._waiting[name] = content
        else:
            self._write(name, content)
        entry = json.loads(codecs.to_json({"kind": kind, "file": name, **details}))
        if kind in ("ontology", "network"):
            self._remember(entry, value)
        return entry

    def get(self, entry: Entry) -> Any:
        """The value, which is the caller's to change."""
        if "value" in entry:
            return json.loads(json.dumps(entry["value"]))
        value: Any = self._loaded.get(json.dumps(entry))
        try:
            if value is None:
                value = self._waiting.get(entry["file"]) or self._read(entry["file"])
                if entry["kind"] != "value":
                    value = codecs.decode(entry["kind"], value, entry)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            reason = f"this part of the project is damaged ({error}). Undo, or load it again."
            raise UnreadableFile(str(self.folder / entry["file"]), reason) from error
        self._remember(entry, value)
        if entry["kind"] == "value":
            return json.loads(value)
        return value.copy(deep=False) if isinstance(value, pd.DataFrame) else value

    def entry_of(self, value: object) -> Entry | None:
        """The entry of an ontology or a network that was just stored or read, if it is on disk."""
        entries = (json.loads(key) for key, held in self._loaded.items() if held is value)
        return next((entry for entry in entries if self.size(entry["file"])), None)

    def flush(self, needed: set[str]) -> None:
        for name in needed & self._waiting.keys():
            self._write(name, self._waiting[name])

    def size(self, name: str) -> int:
        with suppress(OSError):
            return (self.folder / name).stat().st_size
        return 0

    def sweep(self, needed: set[str]) -> None:
        """Delete our own files that are not needed, and drafts that a crash left."""
        for path in self.folder.iterdir():
            if path.name not in needed and is_own(path):
                with suppress(OSError):
                    path.unlink()

    def _write(self, name: str, content: bytes) -> None:
        """A file of this name has this content, unless it is damaged."""
        try:
            self._read(name)
        except (OSError, ValueError):
            files.write_bytes(self.folder / name, content)

    def _read(self, name: str) -> bytes:
        path = self.folder / name
        content = files.read_bytes(path) if path.suffix == ".gz" else path.read_bytes()
        if digest(content) not in name:
            raise ValueError("its content has changed")
        return content

    def _remember(self, entry: Entry, value: object) -> None:
        """Keep the latest few, and of ontologies and tables only as many as pages use at once."""
        key = json.dumps(entry)
        self._loaded.pop(key, None)
        self._loaded[key] = value
        alike = [other for other in self._loaded if other.startswith(key.partition(",")[0])]
        for old in alike[: -(4 if entry["kind"] == "ontology" else _REMEMBERED)]:
            del self._loaded[old]


def is_own(path: Path) -> bool:
    """Whether this is the file of a part, or the draft of one."""
    return bool(PART_FILE.fullmatch(path.name)) or path.match(_DRAFT)
