"""``project.json``: the one file whose replacement commits a change."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from workbench.core import files
from workbench.core.errors import UnreadableFile, WorkbenchError
from workbench.project.storage.migration import from_format_1

FORMAT = 2
MANIFEST = "project.json"
PART_FILE = re.compile(r"[a-z_]+-[0-9a-f]{16}\.[a-z.]+")

Manifest = dict[str, Any]
Entry = dict[str, Any]
"""A small ``value`` itself, or the ``kind`` and ``file`` of a large one."""


def new_manifest(name: str) -> Manifest:
    return {"format": FORMAT, "name": name, "parts": {}, "undo": [], "redo": [], "results": {}}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        return parse_manifest(
            path.read_bytes(), str(path), lambda name: (folder / name).stat().st_mtime
        )
    except OSError as error:
        raise UnreadableFile(str(folder), f"it is not a project ({error.strerror}).") from error


def manifest_bytes(manifest: Manifest) -> bytes:
    """A line for each section."""
    lines = (f"{json.dumps(key)}: {json.dumps(section)}" for key, section in manifest.items())
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def write_manifest(folder: Path, manifest: Manifest) -> None:
    files.write_bytes(folder / MANIFEST, manifest_bytes(manifest))


@contextmanager
def locked(folder: Path) -> Iterator[Manifest]:
    """The manifest on disk, which nobody changes meanwhile."""
    try:
        if not folder.is_dir():  # The lock would make the folder of a deleted project anew.
            raise UnreadableFile(str(folder), "this project has been deleted or moved.")
        with FileLock(folder / ".lock", timeout=60):
            yield read_manifest(folder)
    except OSError as error:
        reason = error.strerror or error
        raise WorkbenchError(f"Cannot use {folder}: {reason}. Nothing changed.") from error


def parse_manifest(content: bytes, name: str, date_of: Callable[[str], float]) -> Manifest:
    """The manifest in today's format. The dates of its files put older steps in order."""
    try:
        manifest = json.loads(content)
        if manifest["format"] == 1:
            manifest = from_format_1(manifest, date_of)
        newer = manifest["format"] > FORMAT
        sound = newer or (
            isinstance(manifest["name"], str) and all(map(PART_FILE.fullmatch, files_in(manifest)))
        )
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        sound = False
    if not sound:
        raise UnreadableFile(name, "it is damaged, or not a project's manifest.")
    if newer:
        raise UnreadableFile(
            name,
            f"it has format {manifest['format']}, and this version reads up to format {FORMAT}. "
            "Upgrade pfo-workbench to open it.",
        )
    return manifest


def files_in(manifest: Manifest) -> set[str]:
    """The files of the present parts, of the history and of the results."""
    holders = [manifest, *manifest["undo"], *manifest["redo"]]
    results = [record for records in manifest["results"].values() for record in records]
    return files_of(entry for holder in holders for entry in holder["parts"].values()) | files_of(
        entry for record in results for entry in record["entries"]
    )


def files_of(entries: Iterable[Entry | None]) -> set[str]:
    return {entry["file"] for entry in entries if entry and "value" not in entry}
