"""The four animals with which Merdygeev and Dambaeva explain arrow relations."""

from workbench.examples.example import example_ontology

TITLE = "Four animals"
DESCRIPTION = (
    "Is Bobby a dog? The smallest case of a missing fact, from the paper on arrow relations. "
    "The table is reconstructed from the supports that the paper prints."
)
PAGE = "completeness"


def parts() -> dict[str, object]:

    return {"ontology": example_ontology("animals")}
