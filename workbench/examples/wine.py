"""A small cellar of invented wines, which uses most of Fuzzy OWL 2."""

from workbench.examples.example import example_ontology

TITLE = "Choosing a wine"
DESCRIPTION = (
    "Which wine is cheap and light? Twenty invented wines, with vague terms for price, strength "
    "and sweetness, and an age that is still to be made fuzzy."
)
PAGE = "ontology"


def parts() -> dict[str, object]:

    return {"ontology": example_ontology("wine")}
