"""A wildlife ontology with gaps to find, and an earlier version of it."""

from workbench.examples.example import example_ontology
from workbench.ontology.terms import RDF, RDFS, Namespace

TITLE = "Wildlife with gaps"
DESCRIPTION = (
    "Forty-five animals with their kinds, habitats and food. Six facts were left out on purpose: "
    "see whether the suggestions find them."
)
PAGE = "completeness"

_W = Namespace("http://example.org/wildlife#")
GAPS = [
    (_W.ToothedWhale, RDFS.subClassOf, _W.Whale),
    (_W.Jaguar, RDF.type, _W.Predator),
    (_W.Owl, RDF.type, _W.EggLayer),
    (_W.Trout, RDF.type, _W.Swimmer),
    (_W.Guillemot, _W.livesIn, _W.Ocean),
    (_W.Impala, _W.eats, _W.Plants),
]
_ADDED_SINCE = [
    (_W.Falcon, RDF.type, _W.Flier),
    (_W.Cod, RDF.type, _W.EggLayer),
    (_W.Serval, _W.eats, _W.Meat),
    (_W.SongBird, RDFS.subClassOf, _W.Bird),
]
_LARGE = {
    1.0: "Bowhead Humpback Minke Orca",
    0.8: "Giraffe Beluga Narwhal Moose",
    0.6: "Lion Tiger Zebra Wildebeest Okapi",
    0.4: "Jaguar Leopard Ostrich Tuna Python",
}


def parts() -> dict[str, object]:
    from workbench.fuzzy.authoring import graded_triples

    crisp = example_ontology("wildlife")
    sizes = [(_W[name], degree) for degree, names in _LARGE.items() for name in names.split()]
    graded = [
        graded_triples(crisp, (iri, RDF.type, _W.LargeAnimal), degree) for iri, degree in sizes
    ]
    onto = crisp.edit(add=[triple for triples in graded for triple in triples])
    return {"ontology": onto, "earlier_ontology": onto.edit(remove=_ADDED_SINCE)}
