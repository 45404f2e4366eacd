"""Alignment files, as we write them and as others do."""

import codecs
import random

import pandas as pd
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from workbench.core.files import named_bytes
from workbench.matching.alignment import NOTES, Alignment
from workbench.matching.formats import alignment_bytes

A, B = "http://example.org/a#", "http://example.org/b/"
SAMPLE = Alignment(
    [
        (
            A + "Ship",
            B + "Vessel",
            "=",
            1.0,
            "accepted",
            "class",
            "Ship",
            "Schiff <größer>",
            "Why.",
        ),
        (A + "owns", B + "has", "<", 0.625, "unreviewed", "object property", "=1+1", "@x", ""),
        (A + "Tug", B + "Boat", ">", 0.25, "unreviewed", "class", "NA", "007", ""),
        (A + "Vega", B + "Wega", "=", 0.5, "unreviewed", "individual"),
        (A + "Port", B + "Wine", "=", 0.0, "rejected", "class"),
    ],
    source_ontology="http://example.org/a",
    target_ontology="http://example.org/b/",
)
XML = """<?xml version="1.0"?>
<!DOCTYPE rdf:RDF [<!ENTITY a "http://example.org/a#">]>
<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment{hash}"
    xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"><Alignment>
  <map><Cell cid='1'><entity1 rdf:resource="&a;x"/><entity2 resource="urn:b:y"/>
    <measure rdf:datatype="xsd:float"> 0.5 </measure><relation> &lt; </relation></Cell></map>
  <map><Cell><entity1><Class rdf:about="&a;x"/></entity1>
    <entity2 rdf:resource="urn:b:z"/></Cell></map>
</Alignment></rdf:RDF>"""
TSV = """# curie_map:
#   NO: http://example.org/a#
#   B: "urn:b:"
subject_id\tpredicate_id\tobject_id\tmapping_justification\tconfidence
NO:x\tskos:broadMatch\tB:y\tsemapv:LexicalMatching\t0.5
NO:x\towl:equivalentClass\tB:z\tsemapv:LexicalMatching\t
NO:w\tskos:exactMatch\tsssom:NoTermFound\tsemapv:LexicalMatching\t
"""


def read(content, name="alignment"):
    return wb.load_alignment(named_bytes(name, content))


@pytest.mark.parametrize("name", ["out.rdf", "out.sssom.tsv", "OUT.TSV.gz"])
def test_a_round_trip_keeps_rows_and_review_status(tmp_path, name):
    wb.save_alignment(SAMPLE, tmp_path / name)
    loaded = wb.load_alignment(tmp_path / name)
    pd.testing.assert_frame_equal(loaded.table, SAMPLE.table)
    assert len(loaded.rejected) == (0 if name.endswith(".rdf") else 1)
    assert (loaded.source_ontology, loaded.target_ontology) == ("http://example.org/a", B)


words = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1, max_size=8)
rows = st.tuples(
    words.map(A.__add__),
    words.map("urn:b:".__add__),
    st.sampled_from("=<>"),
    st.floats(0, 1),
    st.sampled_from(["accepted", "unreviewed"]),
)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(rows, max_size=4), st.sampled_from([".rdf", ".tsv"]))
def test_any_alignment_survives(rows, ending):
    alignment = Alignment(rows)
    pd.testing.assert_frame_equal(read(alignment_bytes(alignment, ending)).table, alignment.table)


@pytest.mark.parametrize(
    "content",
    [
        XML.format(hash="#").encode(),
        XML.format(hash="").encode("utf-16"),
        TSV.encode(),
        codecs.BOM_UTF8 + TSV.replace("\n", "\r\n").encode(),
        TSV.encode("utf-16"),
        TSV.replace("\t\n", "\tNA\n").encode(),
        TSV.replace("map:\n", "map:\t\t\n")
        .replace('#   B: "urn:b:"', '"#   B: ""urn:b:"""')
        .encode(),
        TSV.replace("\t", ";").replace("0.5", "0,5").replace("a#\n", "a#;;;;\n").encode(),
    ],
)
def test_files_as_others_write_them(content):
    table = read(content).table[["source", "target", "relation", "probability"]]
    assert table.to_numpy().tolist() == [
        [A + "x", "urn:b:y", "<", 0.5],
        [A + "x", "urn:b:z", "=", 1],
    ]


def test_no_cell_of_a_download_is_a_formula():
    lines = alignment_bytes(SAMPLE, ".sssom.tsv").decode().splitlines()
    cells = [cell.lstrip('"') for line in lines for cell in line.split("\t")]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_our_alignment_xml_is_valid_rdf():
    graph = rdflib.Graph().parse(data=alignment_bytes(SAMPLE, ".rdf"), format="xml")
    statuses = sorted(map(str, graph.objects(None, rdflib.URIRef(NOTES + "status"))))
    assert statuses == ["accepted", "unreviewed", "unreviewed", "unreviewed"]


@pytest.mark.parametrize(
    ("ending", "expected"),
    [
        (
            ".ttl",
            [
                "Ship equivalentClass Vessel",
                "owns subPropertyOf has",
                "Boat subClassOf Tug",
                "Vega sameAs Wega",
            ],
        ),
        (
            ".skos.ttl",
            [
                "Ship exactMatch Vessel",
                "owns broadMatch has",
                "Tug narrowMatch Boat",
                "Vega exactMatch Wega",
            ],
        ),
    ],
)
def test_bridge_axioms_carry_their_status(ending, expected):
    graph = rdflib.Graph().parse(data=alignment_bytes(SAMPLE, ending), format="turtle")
    found = graph.query(
        f"""SELECT ?s ?p ?o ?status {{ ?s ?p ?o . [] owl:annotatedSource ?s ;
        owl:annotatedProperty ?p ; owl:annotatedTarget ?o ; <{NOTES}status> ?status }}"""
    )
    short = {" ".join(term.replace("#", "/").rpartition("/")[2] for term in row) for row in found}
    assert short == {f"{expected[0]} accepted", *(f"{axiom} unreviewed" for axiom in expected[1:])}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<rdf/>", "no Alignment element"),
        ("<Alignment><Cell><entity1/></Cell></Alignment>", "line 1: a Cell must name two"),
        (XML.format(hash="").replace("0.5", "high"), "Correspondence 1 needs a probability"),
        (TSV.replace("NO:x\tskos", "HP:x\tskos"), "'HP:x' has no prefix"),
        ("subject_id\tobject_id\nurn:a\turn:b", "lacks 'predicate_id'"),
        (TSV.replace("confidence", "predicate_modifier"), "must be 'Not' or empty"),
        ("# curie_map: [\n" + TSV, "not valid YAML"),
    ],
)
def test_faults_are_named(content, message):
    with pytest.raises(wb.WorkbenchError, match=f"Cannot read bad.*{message}|{message}.*bad"):
        read(content.encode(), "bad")


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(wb.WorkbenchError, match=r"\.sssom\.tsv"):
        wb.save_alignment(SAMPLE, tmp_path / "out.docx")


def test_an_external_entity_is_not_read(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("urn:secret")
    content = f"""<!DOCTYPE Alignment [<!ENTITY e SYSTEM "{secret.as_uri()}">]>
        <Alignment><Cell><entity1>&e;</entity1><entity2>urn:b</entity2></Cell></Alignment>"""
    with pytest.raises(wb.WorkbenchError) as refusal:
        read(content.encode())
    assert "urn:secret" not in str(refusal.value)


@pytest.mark.parametrize("ending", [".rdf", ".tsv"])
def test_damaged_files_raise_nothing_but_our_errors(ending):
    chance, clean, refused = random.Random(0), alignment_bytes(SAMPLE, ending), 0
    scraps = [b"", b"\t", b"\n", b'"', b"#", b":", b"<", b"\0", b"\xff", b"[", b"&a", b"*a", b"nan"]
    for _ in range(150):
        content = bytearray(clean)
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(len(content) + 1)
            content[place : place + chance.choice([0, 1, 5, 60, 900])] = chance.choice(scraps)
        try:
            assert read(bytes(content)).table.probability.between(0, 1).all()
        except wb.WorkbenchError:
            refused += 1
    assert 0 < refused < 150


def test_a_deeponto_table(tmp_path):
    path = tmp_path / "full.tsv"
    path.write_text("SrcEntity\tTgtEntity\tScore\nurn:a:x\turn:b:y\t0.5\n")
    assert wb.load_alignment(path).table.iloc[0, :4].tolist() == ["urn:a:x", "urn:b:y", "=", 0.5]
