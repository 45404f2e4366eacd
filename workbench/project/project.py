"""A project: a folder of plain files that is whole at every moment.

A large part is a file named after its content and never changed. A save writes any new files and
then replaces the manifest in one step, under a lock, so a crash leaves the old project or the new.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.bayes.model.network import Network
from workbench.core import files
from workbench.core.arguments import checked, taken
from workbench.core.errors import EditConflict, UnreadableFile, WorkbenchError, listing
from workbench.ontology.store import Ontology
from workbench.project.storage import codecs
from workbench.project.storage.fingerprints import digest
from workbench.project.storage.manifest import (
    MANIFEST,
    PART_FILE,
    Manifest,
    files_in,
    locked,
    new_manifest,
    read_manifest,
)

_UNDO_STEPS = {"network": 100}
_OTHER_UNDO_STEPS = 10
_KINDS = {"ontology": Ontology, "network": Network, "table": pd.DataFrame}


@checked
class Project:
    """The saved work in a ``folder``, as named parts.

    A part is an ontology, a network, a table, bytes, or anything that JSON can hold. ``.ontology``,
    ``.network`` and ``.table`` are the parts of those names, or None, and ``.parts`` lists all.

    >>> import workbench as wb
    >>> project = wb.Project.create("heart", "Heart study", {"about": "A first try"})
    >>> project.save("Add a node", network=wb.Network([wb.Node("angina", ["yes", "no"])]))
    >>> wb.Project("heart")
    <Project 'Heart study' with about, network>
    >>> project.get("about"), len(project.version("about")), project.undo_note("network")
    ('A first try', 16, 'Add a node')
    >>> project.undo("network")
    >>> project.network, project.redo_note("network")
    (None, 'Add a node')
    >>> project.redo("network")
    >>> project.rename("Angina study")
    >>> project.refresh()
    []
    """

    def __init__(self, folder: str | Path) -> None:
        self.folder = Path(folder).expanduser().resolve()
        self._manifest = read_manifest(self.folder)
        self._loaded: dict[str, tuple[dict[str, Any], Any]] = {}

    @classmethod
    def create(cls, folder: str | Path, name: str = "", parts: Mapping[str, Any] = {}) -> Project:
        """Returns a project in a new or empty ``folder``, with a ``name`` and first ``parts``."""
        folder, parts = Path(folder).expanduser(), _meant(parts)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.iterdir()):
                raise WorkbenchError(f"{folder} is not empty. Choose a new folder for the project.")
        except OSError as error:
            raise WorkbenchError(f"Cannot create {folder}: {error.strerror}.") from error
        manifest = new_manifest(name or folder.name)
        manifest["parts"] = {part: _store(folder, value, "") for part, value in parts.items()}
        files.write_bytes(folder / MANIFEST, codecs.to_json(manifest, indent=1).encode())
        project = cls(folder)
        project._keep(parts)
        return project

    def __repr__(self) -> str:
        return f"<Project {self.name!r} with {', '.join(self.parts) or 'nothing yet'}>"

    @property
    def name(self) -> str:
        return self._manifest["name"]

    @property
    def parts(self) -> list[str]:
        return list(self._manifest["parts"])

    @property
    def ontology(self) -> Ontology | None:
        return self.get("ontology")

    @property
    def network(self) -> Network | None:
        return self.get("network")

    @property
    def table(self) -> pd.DataFrame | None:
        return self.get("table")

    def get(self, part: str, default: Any = None) -> Any:
        """Returns the value of a ``part``, or else ``default``. It is the caller's to change."""
        entry = self._manifest["parts"].get(part)
        if entry is None:
            return default
        if "value" in entry:
            return deepcopy(entry["value"])
        if self._loaded.get(part, (None,))[0] != entry:
            self._loaded[part] = entry, _load(self.folder, entry)
        value = self._loaded[part][1]
        return value.copy(deep=False) if entry.get("kind") == "table" else value

    def version(self, part: str) -> str:
        """Returns a hash that changes when the ``part`` does; empty if there is no such part."""
        entry = self._manifest["parts"].get(part)
        return digest(json.dumps({**entry, "note": ""}).encode()) if entry else ""

    def save(self, note: str = "", /, **parts: Any) -> None:
        """Store ``parts``, such as ``network=net``, together or not at all; None removes one.

        ``note`` names the undo step. Raises ``wb.EditConflict`` if someone else changed one of
        these parts since it was read here.
        """
        parts = _meant(parts)
        with self._change(*parts) as manifest:
            for part, value in parts.items():
                old = manifest["parts"].get(part)
                new = None if value is None else _store(self.folder, value, note)
                if old and new and {**old, "note": note} == {**new, "note": note}:
                    continue
                if any(entry and "file" in entry for entry in (old, new)):
                    past = [*manifest["undo"].get(part, []), old or {"value": None}]
                    manifest["undo"][part] = past[-_UNDO_STEPS.get(part, _OTHER_UNDO_STEPS) :]
                    manifest["redo"].pop(part, None)
                _put(manifest, part, new)
        self._keep(parts)

    def rename(self, name: str) -> None:
        """Give the project another ``name``. Its folder stays."""
        if not name.strip():
            raise WorkbenchError("A project needs a name.")
        with self._change() as manifest:
            manifest["name"] = name.strip()

    def undo_note(self, part: str) -> str | None:
        """Returns the note of what ``undo`` would take back in a ``part``, or None."""
        present = self._manifest["parts"].get(part, {})
        return present.get("note", "") if self._manifest["undo"].get(part) else None

    def redo_note(self, part: str) -> str | None:
        """Returns the note of what ``redo`` would bring back in a ``part``, or None."""
        undone = self._manifest["redo"].get(part)
        return undone[-1].get("note", "") if undone else None

    def undo(self, part: str) -> None:
        """Take back the last change of a ``part`` that is an ontology, a network or a table."""
        self._step(part, "undo", "redo")

    def redo(self, part: str) -> None:
        """Bring back what ``undo`` last took back in a ``part``."""
        self._step(part, "redo", "undo")

    def refresh(self) -> list[str]:
        """Take in what others have saved. Returns the names of the parts that changed."""
        seen, self._manifest = self._manifest["parts"], read_manifest(self.folder)
        now = self._manifest["parts"]
        return [part for part in {**seen, **now} if seen.get(part) != now.get(part)]

    @contextmanager
    def _change(self, *parts: str) -> Iterator[Manifest]:
        with locked(self.folder) as manifest:
            seen = self._manifest["parts"]
            if clashes := [part for part in parts if manifest["parts"].get(part) != seen.get(part)]:
                raise EditConflict(
                    f"Another tab or program changed this project's {listing(clashes)}, so your "
                    "last edit was not saved. Look at the new state, then make the edit again."
                )
            try:
                yield manifest
                content = codecs.to_json(manifest, indent=1).encode()
                files.write_bytes(self.folder / MANIFEST, content)
            finally:
                self._sweep()
        # Others' changes to other parts stay unseen until refresh(), so that they too can clash.
        self._manifest = json.loads(content)
        for part in {*seen, *manifest["parts"]} - set(parts):
            _put(self._manifest, part, seen.get(part))

    def _step(self, part: str, source: str, destination: str) -> None:
        with self._change(part) as manifest:
            if not manifest[source].get(part):
                raise WorkbenchError(f"There is nothing to {source} in the {part}.")
            present = manifest["parts"].get(part, {"value": None})
            manifest[destination].setdefault(part, []).append(present)
            _put(manifest, part, manifest[source][part].pop())

    def _keep(self, parts: Mapping[str, Any]) -> None:
        """Spare the reading back of what was just saved."""
        for part, value in parts.items():
            if isinstance(value, Ontology | Network):
                self._loaded[part] = self._manifest["parts"][part], value

    def _sweep(self) -> None:
        """Delete our own files that no part or undo step needs, and drafts that a crash left."""
        needed = files_in(read_manifest(self.folder))
        for path in self.folder.iterdir():
            draft = path.match(f".{'[0-9a-f]' * 32}.tmp")
            if draft or (PART_FILE.fullmatch(path.name) and path.name not in needed):
                with suppress(OSError):
                    path.unlink()


def _meant(parts: Mapping[str, Any]) -> dict[str, Any]:
    """The parts that every page reads must be of their kinds, or the project would not open."""
    return {
        part: taken(f"A project's {part}", value, _KINDS.get(part, object) | None)
        for part, value in parts.items()
    }


def _put(manifest: Manifest, part: str, entry: dict[str, Any] | None) -> None:
    if entry is None or entry == {"value": None}:
        manifest["parts"].pop(part, None)
    else:
        manifest["parts"][part] = entry


def _store(folder: Path, value: object, note: str) -> dict[str, Any]:
    if (encoded := codecs.encode(value)) is None:
        return {"value": json.loads(codecs.to_json(value))}
    kind, content, details = encoded
    name = f"{kind}-{digest(content)}{codecs.ENDINGS[kind]}"
    if not (folder / name).exists():
        files.write_bytes(folder / name, content)
    return json.loads(codecs.to_json({"kind": kind, "file": name, "note": note, **details}))


def _load(folder: Path, entry: dict[str, Any]) -> object:
    path = folder / entry["file"]
    try:
        content = files.read_bytes(path) if path.suffix == ".gz" else path.read_bytes()
        if digest(content) not in path.name:
            raise ValueError("its content has changed")
        return codecs.decode(entry["kind"], content, entry)
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        reason = f"this part of the project is damaged ({error}). Undo, or load it again."
        raise UnreadableFile(str(path), reason) from error
