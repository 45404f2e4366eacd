"""Opening and saving the project's ontology."""

from workbench.bridge.storage.extraction import extract_network
from workbench.bridge.storage.records import holds_network
from workbench.bridge.storage.writing import without_network
from workbench.core.errors import WorkbenchError
from workbench.core.files import Source
from workbench.fuzzy.loading import load_ontology
from workbench.ui import session, widgets
from workbench.ui.ontology.choices import PART


def open_panel() -> None:
    widgets.upload(
        "Ontology files",
        "ontology:files",
        _open,
        in_view=getattr(session.project().ontology, "name", ""),
        several=True,
        hint="OWL or RDF in any common syntax, or OBO; gzipped or not. Several files become one "
        "ontology, so add the files that it imports.",
    )


def _open(*sources: Source) -> None:
    """Save the ontology in the project, and with it any network that it holds."""
    onto = load_ontology(list(sources))
    parts: dict[str, object] = {"ontology": onto, PART: None}
    note = f"Opened {onto.summary}."
    if holds_network(onto):
        try:
            parts |= {"network": extract_network(onto), "ontology": without_network(onto)}
            note += " The network in it is now this project's."
        except WorkbenchError:
            note += " The network in it has faults: settle them on the page 'In the ontology'."
    session.edit(f"Open {onto.name}", **parts)
    session.notify(note)
