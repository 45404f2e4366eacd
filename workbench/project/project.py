"""A project: what the user has changed, and what is now out of date.

A save writes any new files and then replaces the manifest in one step, under a lock, so a crash
leaves the old project or the new.
"""

from __future__ import annotations

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from workbench.bayes.model.network import Network
from workbench.core.arguments import checked, taken
from workbench.core.errors import EditConflict, WorkbenchError, listing
from workbench.core.progress import heeding
from workbench.ontology.store import Ontology
from workbench.project import following
from workbench.project.following.belonging import LEDGER
from workbench.project.results import Kept, Results
from workbench.project.storage import history
from workbench.project.storage.fingerprints import digest
from workbench.project.storage.manifest import (
    Entry,
    Manifest,
    files_in,
    locked,
    new_manifest,
    read_manifest,
    write_manifest,
)
from workbench.project.storage.old_networks import OldNetworks
from workbench.project.storage.part_files import PartFiles, is_own

_KINDS = {"ontology": Ontology, "network": Network, "table": pd.DataFrame}


class Change(NamedTuple):
    """What a step did: the ``parts`` that changed, and ``remarks`` on what followed from it."""

    note: str
    parts: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()


@checked
class Project:
    """The saved work in a ``folder``: named parts, one history of steps, and slow results.

    A part is an ontology, a network, a table, bytes, or anything that JSON can hold. ``.ontology``,
    ``.network`` and ``.table`` are the parts of those names, or None, and ``.parts`` lists all.

    >>> import workbench as wb
    >>> project = wb.Project.create("heart", "Heart study", {"about": "A first try"})
    >>> net = wb.Network([wb.Node("angina", ["yes", "no"])])
    >>> project.save("Add a node", network=net, about="One node").parts
    ('network', 'about')
    >>> wb.Project("heart")
    <Project 'Heart study' with about, network>
    >>> project.get("about"), len(project.version("about")), project.undo_note()
    ('One node', 16, 'Add a node')
    >>> project.keep("size", len(net), network=net)
    >>> project.undo().note
    'Add a node'
    >>> project.network, project.get("about"), project.redo_note()
    (None, 'A first try', 'Add a node')
    >>> project.result("size", network=project.network)
    Kept(value=1, changed=('network',))
    >>> project.redo().parts
    ('network', 'about')
    >>> project.revise("Reword", about="Angina alone").note
    'Reword'
    >>> project.remember(tab="Graph")
    >>> project.rename("Angina study")
    >>> project.refresh()
    []
    """

    def __init__(self, folder: str | Path) -> None:
        self._files = PartFiles(Path(folder).expanduser().resolve())
        self._results = Results(self._files)
        self._old = OldNetworks(self._files)
        self._manifest = self._old.settled(read_manifest(self.folder))

    @classmethod
    def create(cls, folder: str | Path, name: str = "", parts: Mapping[str, Any] = {}) -> Project:
        """Returns a project in a new or empty ``folder``, with a ``name`` and first ``parts``."""
        folder, parts = Path(folder).expanduser().resolve(), _meant(parts)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            # Files of our own without a manifest are what an attempt that was killed left.
            if not all(map(is_own, left := list(folder.iterdir()))):
                raise WorkbenchError(f"{folder} is not empty. Choose a new folder for the project.")
        except OSError as error:
            raise WorkbenchError(f"Cannot create {folder}: {error.strerror}.") from error
        stored, manifest = PartFiles(folder), new_manifest(name or folder.name)
        try:
            manifest["parts"] = {k: stored.put(v) for k, v in parts.items() if v is not None}
            write_manifest(folder, manifest)
        except BaseException:
            stored.sweep({path.name for path in left})
            raise
        project = cls(folder)
        project._files, project._results = stored, Results(stored)
        return project

    @property
    def folder(self) -> Path:
        return self._files.folder

    @folder.setter
    def folder(self, moved_to: Path) -> None:
        self._files.folder = moved_to

    def __repr__(self) -> str:
        return f"<Project {self.name!r} with {', '.join(self.parts) or 'nothing yet'}>"

    @property
    def name(self) -> str:
        return self._manifest["name"]

    @property
    def parts(self) -> list[str]:
        return [part for part in self._manifest["parts"] if part != LEDGER]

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
        return default if entry is None else self._files.get(entry)

    def version(self, part: str) -> str:
        """Returns a hash that changes when the ``part`` does; empty if there is no such part."""
        entry = self._manifest["parts"].get(part)
        return digest(json.dumps(entry).encode()) if entry else ""

    def save(self, note: str = "", /, **parts: Any) -> Change:
        """Store ``parts``, such as ``network=net``, as one step named ``note``; None removes one.

        Another ontology or table is a new input: the verdicts and fixes of the old one are set
        aside until it returns. Returns the ``.parts`` that changed, and ``.remarks`` on what
        followed. Raises ``wb.EditConflict`` if someone else changed one since it was read here.
        """
        return self._save(note, parts, revised=())

    def revise(self, note: str = "", /, **parts: Any) -> Change:
        """Like ``save``, for ``parts`` that are edits of the present ones, named by ``note``.

        An edited ontology or table keeps its verdicts and fixes. Returns what ``save`` does.
        """
        return self._save(note, parts, revised=parts)

    def remember(self, **parts: Any) -> None:
        """Store ``parts`` that only say what is in view. This is no step, so Redo stays."""
        parts = _meant(parts)
        with self._change(parts) as manifest:
            history.exchange(manifest, self._entries(parts))

    def keep(self, name: str, result: Any, /, **inputs: Any) -> None:
        """Store a ``result`` under a ``name``, with the fingerprints of its ``inputs``."""
        with self._change() as manifest:
            records = manifest["results"].get(name, [])
            manifest["results"][name] = self._results.added(records, name, result, inputs)

    def result(self, name: str, /, **inputs: Any) -> Kept:
        """Returns what was kept under a ``name`` for these ``inputs``, or else the latest.

        That is its ``.value``, or None. ``.changed`` names the inputs that differ from those
        that gave it, and ``.current`` is the value only if none does.
        """
        return self._results.best(self._manifest["results"].get(name, []), name, inputs)

    def rename(self, name: str) -> None:
        """Give the project another ``name``. Its folder stays."""
        if not (name := name.strip()):
            raise WorkbenchError("A project needs a name.")
        if name != self.name and name in _names_beside(self.folder):
            raise WorkbenchError(f"There is already a project called {name!r}. Choose another.")
        with self._change() as manifest:
            manifest["name"] = name

    def undo_note(self, part: str | None = None) -> str | None:
        """Returns the note of the step that ``undo`` would take back for a ``part``, or None."""
        return (history.coming(self._manifest, "undo", part) or {}).get("note")

    def redo_note(self, part: str | None = None) -> str | None:
        """Returns the note of the step that ``redo`` would bring back for a ``part``, or None."""
        return (history.coming(self._manifest, "redo", part) or {}).get("note")

    def undo(self, part: str | None = None) -> Change:
        """Take back the last step, or the last that changed a ``part``. Returns what changed."""
        return self._step("undo", part)

    def redo(self, part: str | None = None) -> Change:
        """Bring back the step last undone, or the last with a ``part``. Returns what changed."""
        return self._step("redo", part)

    def refresh(self) -> list[str]:
        """Take in what others have saved. Returns the names of the parts that changed."""
        seen, self._manifest = (
            self._manifest["parts"],
            self._old.settled(read_manifest(self.folder)),
        )
        now = self._manifest["parts"]
        others = [part for part in {**seen, **now} if part != LEDGER]
        return [part for part in others if seen.get(part) != now.get(part)]

    def _save(self, note: str, parts: dict[str, Any], revised: Collection[str]) -> Change:
        seen, edit, parts = self._manifest["parts"], parts.get("network"), _meant(parts)
        with self._change(parts) as manifest:
            # Storing comes first, since it repairs a damaged file of the same content.
            entries = {k: e for k, e in self._entries(parts).items() if e != seen.get(k)}
            changes = {part: entry and self._files.get(entry) for part, entry in entries.items()}
            more, remarks = self._following(changes, revised, edit)
            entries = {k: e for k, e in (entries | more).items() if e != seen.get(k)}
            self._require_unchanged(manifest, entries)
            shown = tuple(part for part in entries if part != LEDGER)
            note = note or "Change the " + " and the ".join(changes or parts).replace("_", " ")
            if entries:
                step = {"note": note, "parts": history.exchange(manifest, entries)}
                history.record(manifest, step, self._files.size)
        return Change(note, shown, remarks)

    def _step(self, way: str, part: str | None) -> Change:
        if (step := history.coming(self._manifest, way, part)) is None:
            raise WorkbenchError(f"There is nothing to {way} in the {part or 'project'}.")
        with self._change(step["parts"]) as manifest:
            if history.coming(manifest, way, part) != step:
                raise EditConflict(
                    f"Another tab or program changed this project, so the step to {way} is now "
                    "another. Nothing changed."
                )
            more: dict[str, Entry | None] = {}
            if "revises" in step:
                held = {k: entry and self._files.get(entry) for k, entry in step["parts"].items()}
                more, _ = self._following(held, held if step["revises"] else ())
                self._require_unchanged(manifest, more)
            history.take(manifest, way, step, more)
        return Change(step["note"], tuple(k for k in step["parts"] | more if k != LEDGER))

    def _following(
        self, changes: dict[str, Any], revised: Collection[str], edit: object = None
    ) -> tuple[dict[str, Entry | None], tuple[str, ...]]:
        """The entries of what follows from some changes, and the remarks on it."""
        draft = following.completed(self.get, changes, revised, edit)
        more = {k: value for k, value in draft.parts.items() if value is not changes.get(k, ...)}
        return self._entries(more), tuple(draft.remarks)

    def _entries(self, parts: Mapping[str, Any]) -> dict[str, Entry | None]:
        return {k: None if value is None else self._files.put(value) for k, value in parts.items()}

    def _require_unchanged(self, manifest: Manifest, parts: Collection[str]) -> None:
        seen = self._manifest["parts"]
        if clashes := [part for part in parts if manifest["parts"].get(part) != seen.get(part)]:
            named = listing(part.strip(".") for part in clashes)
            raise EditConflict(
                f"Another tab or program changed this project's {named}, so your last edit was "
                "not saved. Look at the new state, then make the edit again."
            )

    @contextmanager
    def _change(self, parts: Collection[str] = ()) -> Iterator[Manifest]:
        """The manifest on disk, to change. Nobody else must have changed these parts.

        A click on the page does not cut a change short.
        """
        with heeding(), locked(self.folder) as manifest:
            self._require_unchanged(self._old.settled(manifest), parts)
            seen, found = self._manifest["parts"], manifest["parts"]
            try:
                yield manifest
                self._files.flush(needed := files_in(manifest))
                write_manifest(self.folder, manifest)
            except BaseException:
                self._files.sweep(files_in(read_manifest(self.folder)))
                raise
            self._files.sweep(needed)
        # Others' changes to other parts stay unseen until refresh(), so that they too can clash.
        theirs = [part for part in {**seen, **found} if seen.get(part) != found.get(part)]
        history.exchange(manifest, {part: seen.get(part) for part in theirs})
        self._manifest = manifest


def _names_beside(folder: Path) -> Iterator[str]:
    """The names of the projects that a workspace would list with this one."""
    for other in folder.parent.glob("[!.]*/"):
        with suppress(WorkbenchError):
            if other != folder:
                yield read_manifest(other)["name"]


def _meant(parts: Mapping[str, Any]) -> dict[str, Any]:
    """The parts that every page reads must be of their kinds, or the project would not open."""
    return {
        part: taken(f"A project's {part}", value, _KINDS.get(part, object) | None)
        for part, value in parts.items()
    }
