import numpy as np
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.util import hash_array
from rdflib.compare import isomorphic

import workbench as wb
from tests.ontology.documents import reloaded
from tests.shared_data import each_shared
from tests.turtle import EX, ontology
from workbench.core.files import NOT_XML
from workbench.ontology.terms import OWL, RDF, XSD, is_blank, literal

RDFLIB = {".ttl": "turtle", ".owl": "xml", ".nt": "nt", ".jsonld": "json-ld"}


def shape(onto):
    """The triples' hashes, with each blank node known by its surroundings instead of its label."""
    blank = np.array([is_blank(term) for term in onto.terms], bool)
    colours = hash_array(np.where(blank, "", onto.terms), categorize=False)
    for _ in range(4):
        triples = hash_array(
            hash_array(hash_array(colours[onto.s]) + colours[onto.p]) + colours[onto.o]
        )
        around = np.zeros_like(colours)
        np.add.at(around, onto.s, triples)
        np.add.at(around, onto.o, hash_array(triples))
        colours = np.where(blank, around, colours)
    return sorted(triples.tolist())


@pytest.mark.parametrize(
    "path",
    each_shared(
        "ontologies/[cd][re]*/*",
        "ontologies/fuzzy/*",
        "ontologies/bayesowl/*",
        "graphs/**/*.ow[lx].gz",
        "graphs/**/*.o[fmb]?.gz",
        "graphs/*/*.nt.gz",
        "matching/*/*.owl*",
    ),
)
def test_real_ontologies_survive_a_round_trip(path):
    onto = wb.load_ontology(path)
    assert len(onto)
    assert shape(reloaded(onto, ".nt")) == shape(onto)
    for suffix in RDFLIB if len(onto) < 5000 else ():
        assert shape(reloaded(onto, suffix)) == shape(onto)


IRIS = st.sampled_from(
    [EX.a, EX["1"], EX["b."], EX["温"], EX["x%20y"], EX["a\xa0b"], "urn:c&d", RDF.nil, OWL.Class]
)
BLANKS = st.sampled_from(["_:a", "_:b", "_:c"])
TEXTS = st.text(max_size=6).filter(lambda text: not NOT_XML.search(text)) | st.sampled_from(
    [" ", "\r\n", "<a/>", '"^^<', " .\n", "]]>", "\u2028", "01", "1.50", "true"]
)
LITERALS = st.builds(
    literal, TEXTS, st.sampled_from([None, XSD.integer, XSD.decimal, XSD.double, XSD.boolean, EX.t])
) | st.builds(literal, TEXTS, language=st.just("en-GB"))
PREDICATES = st.sampled_from([EX.p, "urn:other:é", RDF.type, RDF.first, RDF.rest])
TRIPLES = st.lists(st.tuples(IRIS | BLANKS, PREDICATES, IRIS | BLANKS | LITERALS), max_size=8)


@pytest.mark.parametrize("suffix", RDFLIB)
@settings(max_examples=50, derandomize=True, deadline=None, database=None)
@given(TRIPLES)
def test_any_triples_survive_with_their_exact_text(suffix, triples):
    onto = wb.Ontology.from_triples(triples, prefixes={"": str(EX), "urn": "http://trap.test/"})
    assert shape(reloaded(onto, suffix)) == shape(onto)


@pytest.mark.filterwarnings("ignore:.*ConjunctiveGraph")
@pytest.mark.parametrize("suffix", RDFLIB)
def test_rdflib_reads_what_is_written_and_prefixes_are_kept(suffix, tmp_path):
    onto = ontology(f"""@prefix obo: <http://example.org/obo/X_> .
        :A owl:equivalentClass [ owl:unionOf ( obo:1 [ owl:complementOf :B ] ) ] ; :size 1.50 ;
           rdfs:label "a\\r\\nb"@en . _:x :next _:y . _:y :next _:x .
        :deep :p {"[ :p " * 30} 1 {"]" * 30} .""")
    wb.save_ontology(onto, tmp_path / f"saved{suffix}")
    assert isomorphic(
        rdflib.Graph().parse(tmp_path / f"saved{suffix}", format=RDFLIB[suffix]), onto.graph
    )
    assert suffix == ".nt" or onto.prefixes.items() <= reloaded(onto, suffix).prefixes.items()


@pytest.mark.parametrize(
    ("triple", "cause"),
    [
        ((EX.a, EX["1"], EX.b), "does not end in an XML name"),
        ((EX.a, EX.p, literal("\x01")), "control"),
    ],
)
def test_what_rdf_xml_cannot_hold_is_refused_and_the_old_file_stays(triple, cause, tmp_path):
    onto, path = wb.Ontology.from_triples([triple]), tmp_path / "old.owl"
    path.write_text("old")
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.save_ontology(onto, path)
    assert path.read_text() == "old"
    assert reloaded(onto, ".ttl").triples() == [triple]
