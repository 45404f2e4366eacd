"""Networks of format 1, which did not say what "not stated" means for each node."""

from contextlib import suppress

from workbench.core.errors import WorkbenchError
from workbench.project.storage.manifest import Entry, Manifest
from workbench.project.storage.migration import UNSETTLED
from workbench.project.storage.part_files import PartFiles


class OldNetworks:
    """Gives each the meaning under which it was used. Nothing is written until the next save."""

    def __init__(self, files: PartFiles) -> None:
        self._files = files
        self._settled: dict[str, Entry] = {}

    def settled(self, manifest: Manifest) -> Manifest:
        """The manifest, changed in place."""
        old, onto = manifest.pop(UNSETTLED, None), manifest["parts"].get("ontology")
        if old is None or onto is None:
            return manifest
        for parts in (each["parts"] for each in (manifest, *manifest["undo"], *manifest["redo"])):
            if (entry := parts.get("network")) and "file" in entry:
                if entry["file"] not in self._settled:
                    self._settled[entry["file"]] = self._settle(entry, onto, old["closed_world"])
                parts["network"] = self._settled[entry["file"]]
        return manifest

    def _settle(self, entry: Entry, onto: Entry, closed_world: bool | None) -> Entry:
        from workbench.bridge.binding.unstated import as_in_format_1, silent_nodes

        with suppress(WorkbenchError):  # A damaged part says so when it is asked for.
            if silent_nodes(network := self._files.get(entry)):
                new = as_in_format_1(self._files.get(onto), network, closed_world)
                return entry if new == network else self._files.put(new, later=True)
        return entry
