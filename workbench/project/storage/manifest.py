"""``project.json``: the one file whose replacement commits a change."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from workbench.core.errors import UnreadableFile, WorkbenchError

FORMAT = 1
MANIFEST = "project.json"
PART_FILE = re.compile(r"[a-z_]+-[0-9a-f]{16}\.[a-z.]+")

Manifest = dict[str, Any]


def new_manifest(name: str) -> Manifest:
    return {"format": FORMAT, "name": name, "parts": {}, "undo": {}, "redo": {}}


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    try:
        return parse_manifest(path.read_bytes(), str(path))
    except OSError as error:
        raise UnreadableFile(str(folder), f"it is not a project ({error.strerror}).") from error


@contextmanager
def locked(folder: Path) -> Iterator[Manifest]:
    """The manifest on disk, which nobody changes meanwhile."""
    try:
        with FileLock(folder / ".lock", timeout=60):
            yield read_manifest(folder)
    except OSError as error:
        reason = error.strerror or error
        raise WorkbenchError(f"Cannot use {folder}: {reason}. Nothing changed.") from error


def parse_manifest(content: bytes, name: str) -> Manifest:
    try:
        manifest = json.loads(content)
        newer = manifest["format"] > FORMAT
        sound = newer or (
            isinstance(manifest["name"], str) and all(map(PART_FILE.fullmatch, files_in(manifest)))
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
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
    """The files of the present parts and of their histories."""
    past = [
        entry for way in ("undo", "redo") for stack in manifest[way].values() for entry in stack
    ]
    return {entry["file"] for entry in [*manifest["parts"].values(), *past] if "value" not in entry}
