import gzip

import pytest
import rdflib
from rdflib.compare import isomorphic

import workbench as wb
from tests.shared_data import each_shared, shared
from tests.turtle import EX, ontology
from workbench.core.files import named_bytes, read_bytes
from workbench.ontology import interning, schema
from workbench.ontology.files.writing import FORMATS, ontology_bytes
from workbench.ontology.terms import OWL, RDF, RDFS, XSD, literal

E = str(EX)
OWL_XML = f'<Ontology xmlns="{OWL}" xml:base="{E[:-1]}">\n{{}}\n</Ontology>'
RDF_XML = f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}" xml:base="{E[:-1]}">\n{{}}\n</rdf:RDF>'
LINE = f"<{EX.A}> <{RDFS.subClassOf}> <{EX.B}>"
A_UNDER_B = {
    "RDF/XML": RDF_XML.format(
        '<rdfs:Class rdf:ID="A"><rdfs:subClassOf rdf:resource="#B"/></rdfs:Class>'
    ),
    "old RDF/XML": RDF_XML.format(
        '<rdfs:Class ID="A"><rdfs:subClassOf resource="#B"/></rdfs:Class>'
    ),
    "Turtle": f"# café\n@prefix : <{E}> .\n:A <{RDFS.subClassOf}> :B .",
    "N-Triples": f"{LINE} .\n",
    "N-Quads": f"<urn:a> <urn:b> <urn:c> .\n{LINE} <urn:graph> .\n",
    "TriG": f"<urn:graph> {{ {LINE} }}",
    "JSON-LD": f'{{"@id": "{EX.A}", "{RDFS.subClassOf}": {{"@id": "{EX.B}"}}}}',
    "OWL/XML": OWL_XML.format('<SubClassOf><Class IRI="#A"/><Class IRI="#B"/></SubClassOf>'),
    "functional": f"# café\nPrefix(:=<{E}>)\nOntology(SubClassOf(:A :B) SubClassOf(:B owl:Thing))",
    "Manchester": f"Prefix: : <{E}>\nClass: A SubClassOf: B, B that size some xsd:int[<5, >2]",
    "OBO": f"format-version: 1.2\nidspace: X {E}\n\n[Term]\nid: X:A\nis_a: X:B",
}


def load(content, name="any.owl"):
    return wb.load_ontology(
        named_bytes(name, content.encode() if isinstance(content, str) else content)
    )


@pytest.mark.parametrize("syntax", A_UNDER_B)
def test_the_content_decides_the_syntax(syntax):
    text = A_UNDER_B[syntax]
    for content in (text, gzip.compress(text.replace("\n", "\r\n").encode("utf-16"))):
        assert (EX.A, RDFS.subClassOf, EX.B) in load(content)


@pytest.mark.parametrize("path", each_shared("graphs/formats/tiny/*"))
def test_encodings_entities_and_relative_iris(path):
    onto = wb.load_ontology(path)
    assert len(onto.triples(p=RDFS.subClassOf)) == 1
    assert not any(str(path.parent) in term for term in onto.terms)


@pytest.mark.parametrize(
    "name", ["ontologies/fuzzy/fuzzyTrains_v5.0.owl", "graphs/family/kb.owl.gz"]
)
def test_rdflib_finds_the_same_triples(name):
    theirs = rdflib.Graph().parse(data=read_bytes(shared(name)), format="xml")
    assert isomorphic(wb.load_ontology(shared(name)).graph, theirs)
    assert isomorphic(wb.load_ontology(theirs).graph, theirs)


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"{LINE} .\n{LINE} <urn:g> .\n<urn:a> oops .", 3),
        (f"{LINE} .\n" * 30_000 + '"text" <urn:b> <urn:c> .\n', 30_001),
        ("@prefix : <urn:> .\n:a :b :c .\n:a :b ; .", 3),
        (f"{LINE} .\n<urn:a> <urn:b> <urn:open .\n<urn:a> .", 2),
        ('{"@id": "urn:a",\n"urn:b": 1,,}', 2),
        (RDF_XML.format("<rdfs:Class>\n</rdfs:class>"), 3),
        (
            '<!DOCTYPE r [\n<!ENTITY a "b">\n]>\n'
            + RDF_XML.format("<!--\n-->\n<rdfs:Class>&a;</rdfs:Class>"),
            7,
        ),
        (OWL_XML.format('<SubClassOf\n><Class IRI="#A"/>\n<Klass/></SubClassOf>'), 4),
        ("Ontology(\nSubClassOf(:A :B)\nSubClassOf(:A)\n)", 3),
        ("Ontology: <urn:o>\nClass: A\n  SubClassOf: x:B", 3),
    ],
    ids=lambda value: value if isinstance(value, int) else value[:12],
)
def test_a_syntax_error_names_the_users_line(text, line):
    with pytest.raises(wb.WorkbenchError, match=f"any.owl, line {line}:"):
        load(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("<html><body>Not found</body></html>", "an HTML page"),
        ("<?xml version='1.0'?><list/>", "neither RDF/XML nor OWL/XML"),
        ("age,sex,smoker\n61,f,yes\n40,m,no\n33,f,no\n50,m,no\n", "it is a table"),
        ("age,sex,ill\n31,m,yes\n45,f,no\n50,f,no\n", "it is a table"),
        ("name,town,ill\n" + "".join(f"p{n},t{n},no\n" for n in range(9)), "it is a table"),
        ('{"name": 1}', "not JSON-LD"),
        ("<urn:a> <urn:b> <<( <urn:a> <urn:b> 1 )>> .", "RDF 1.1"),
        ("Ontology(SubClassOf(:A :B :C))", "functional syntax"),
    ],
)
def test_other_files_are_refused(text, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        load(text)


def test_sloppy_rdf_xml_is_repaired_and_can_be_stored():
    onto = load(
        RDF_XML.format(
            '<rdfs:Class rdf:ID="1st"/><rdfs:Class rdf:ID="1st"/><rdfs:Class rdf:about="#a b" '
            'xmlns:my="file:/My Files#" my:note="x" xml:lang="en_GB"/>'
        )
    )
    assert onto.triples(p="file:/My%20Files#note") == [
        (EX["a%20b"], "file:/My%20Files#note", '"x"@en-gb')
    ]
    assert (EX["1st"], RDF.type, RDFS.Class) in onto
    assert set(onto.problems["kind"]) == {"repaired IRI", "repaired language"}
    assert load(onto.to_n_triples()).fingerprint == onto.fingerprint
    assert len(onto.graph) == 3


def test_large_rdf_xml_is_read_in_parts_that_share_blank_nodes():
    one = '<rdfs:Class rdf:about="#C{0}"><rdfs:seeAlso rdf:nodeID="n"/><!-- {1} --></rdfs:Class>'
    onto = load(RDF_XML.format("".join(one.format(n, "x" * 999) for n in range(3000))))
    assert (len(onto), len(set(onto.objects(None, RDFS.seeAlso)))) == (6000, 1)


def test_many_batches_share_their_terms(monkeypatch):
    monkeypatch.setattr(interning, "_BATCH", 3)
    onto = ontology("".join(f":a{n % 7} :p {n} . " for n in range(200)))
    assert set(onto.triples()) == {(EX[f"a{n % 7}"], EX.p, literal(n)) for n in range(200)}
    assert len(onto.terms) == 208


def test_each_term_has_one_spelling():
    forms = ['"é"', r'"\u00E9"', '"é"^^<http://www.w3.org/2001/XMLSchema#string>']
    assert {load(f"<urn:a> <urn:b> {form} .\n").value("urn:a", "urn:b") for form in forms} == {
        literal("é")
    }


def test_the_owl_syntaxes_keep_what_their_library_drops():
    axiom = 'DisjointClasses(Annotation(rdfs:label "apart") :A :B :C) ClassAssertion(:A _:x)'
    onto = load(f"Prefix(:=<{E}>) Ontology(Import(<urn:other>) {axiom})")
    marks, bans, _ = schema.disjointness(onto)
    assert (bans @ marks.T).nnz == 6
    assert onto.value(*onto.subjects(RDF.type, OWL.AllDisjointClasses), RDFS.label) == '"apart"'
    assert onto.subjects(RDF.type, EX.A) == ["_:x"]
    assert onto.problems["entity"].tolist() == ["urn:other"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("DataProperty: size Range: decimal", XSD.decimal),
        ("Class: string\nClass: twine SubClassOf: string", "file:///any.owl#string"),
        ('[Term]\nid: X:1\nsynonym: "other" []', '"other"'),
        (
            OWL_XML.format(
                '<DataPropertyAssertion><DataProperty IRI="#age"/><NamedIndividual IRI="#ann"/>'
                '<Literal datatypeIRI="#Young"/></DataPropertyAssertion>'
            ),
            literal("", EX.Young),
        ),
    ],
    ids=["datatype word", "class of that name", "unscoped synonym", "empty literal"],
)
def test_forms_that_the_owl_parser_needs_help_with(text, value):
    assert load(text).triples(o=value)


def test_bad_fuzzy_labels_are_among_the_problems():
    label = '<fuzzyOwl2 fuzzyType="datatype"><Datatype type="odd"/></fuzzyOwl2>'
    onto = ontology(f":Tall :fuzzyLabel {literal(label)} .")
    assert len(onto.problems) == 1


def module(name, *imports):
    header = "".join(f"; <{OWL.imports}> <urn:{other}> " for other in imports)
    return f"<urn:{name}> a <{OWL.Ontology}> {header}. _:x <urn:in> <urn:{name}> ."


def catalog(**places):
    entries = "".join(f'<uri name="urn:{name}" uri="{place}"/>' for name, place in places.items())
    return f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entries}</catalog>'


def test_several_files_are_one_ontology_with_their_blank_nodes_apart():
    texts = {
        "b.ttl": module("b"),
        "a.ttl": module("a", "b", "alias", "far"),
        "catalog-v001.xml": catalog(alias="b.ttl"),
    }
    onto = wb.load_ontology([named_bytes(name, text.encode()) for name, text in texts.items()])
    assert (onto.iri, len(set(onto.subjects("urn:in")))) == ("urn:a", 2)
    assert onto.problems[["kind", "entity"]].to_numpy().tolist() == [["import", "urn:far"]]


def test_a_catalog_reaches_only_into_its_own_folder(tmp_path):
    folder, outside = tmp_path / "work", tmp_path / "secret.ttl"
    (folder / "my parts").mkdir(parents=True)
    outside.write_text(module("secret"))
    (folder / "link.ttl").symlink_to(outside)
    escapes = {"up": "../secret.ttl", "full": outside.as_uri(), "link": "link.ttl", "nul": "%00"}
    (folder / "a.ttl").write_text(module("a", "b", *escapes))
    (folder / "my parts" / "b.ttl").write_text(module("b", "a", "c"))
    (folder / "c.ttl").write_text(module("c", "b"))
    (folder / "catalog-v001.xml").write_text(catalog(b="my%20parts/b.ttl", c="c.ttl", **escapes))
    onto = wb.load_ontology(folder / "a.ttl")
    assert sorted(onto.objects(None, "urn:in")) == ["urn:a", "urn:b", "urn:c"]
    assert set(onto.problems["entity"]) == {f"urn:{name}" for name in escapes}


def test_loosely_written_obo_clauses_are_kept():
    term = "[Term]\nid: X:1\ncreation_date: 12/03/2009\ndef: a thing\nsynonym: item\n"
    onto = wb.load_ontology(named_bytes("x.obo", f"format-version: 1.2\n\n{term}".encode()))
    assert {'"12/03/2009"', '"a thing"', '"item"'} <= set(onto.terms)


def test_rdf_at_the_edges_of_its_standards():
    assert load('<urn:a> <urn:b> "\x00\x01\x02\t\x0b" .').objects("urn:a", "urn:b")
    assert len(load("", "nothing.ttl")) == 0
    assert len(load('<Book xmlns="http://example.org/terms#"><title>Hats</title></Book>')) == 2
    label = '<rdfs:label rdf:parseType="Literal">H<sub>2</sub>O &amp; salt</rdfs:label>'
    onto = load(RDF_XML.format(f'<rdfs:Class rdf:ID="A">{label}</rdfs:Class>'))
    for suffix in FORMATS:
        assert load(ontology_bytes(onto, suffix)).objects(EX.A, RDFS.label) == [
            literal("H<sub>2</sub>O &amp; salt", RDF.XMLLiteral)
        ]


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ('Ontology(AnnotationAssertion(rdfs:label <x:a> "b@"^^rdf:PlainLiteral))', '"b"'),
        ('Ontology(AnnotationAssertion(rdfs:label <x:a> "b@en"^^rdf:PlainLiteral))', '"b"@en'),
        (
            '<Ontology xmlns="http://www.w3.org/2002/07/owl#"><AnnotationAssertion>'
            '<AnnotationProperty abbreviatedIRI="rdfs:label"/><IRI>x:a</IRI><Literal datatypeIRI='
            '"http://www.w3.org/1999/02/22-rdf-syntax-ns#PlainLiteral">b@c.org</Literal>'
            "</AnnotationAssertion></Ontology>",
            '"b@c.org"',
        ),
    ],
)
def test_the_owl_apis_plain_literals_are_plain_text(tmp_path, text, label):
    (path := tmp_path / "a.owl").write_text(text)
    assert [value for _, _, value in wb.load_ontology(path).triples(s="x:a")] == [label]
