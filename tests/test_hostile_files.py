"""No file or query makes a reader fetch, read something else, run away or show a traceback."""

import gzip
import random
import re
import subprocess
import sys
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO

import openpyxl
import pandas as pd
import pytest

import workbench as wb
from tests.turtle import ontology
from workbench.bayes.formats import network_bytes
from workbench.core.files import named_bytes
from workbench.ontology.files.writing import ontology_bytes
from workbench.ontology.terms import OWL, RDF
from workbench.tables import table_bytes

RDF_XML = f'<rdf:RDF xmlns:rdf="{RDF}"><rdf:Bag><rdf:li>&e;</rdf:li></rdf:Bag></rdf:RDF>'


@pytest.fixture(scope="module")
def server():
    """The test's own server on loopback, which notes who calls."""

    class Handler(BaseHTTPRequestHandler):
        def handle(self):
            own.calls.append(self.client_address)

    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.calls, own.url = [], f"http://127.0.0.1:{own.server_port}/x"
        threading.Thread(target=own.serve_forever, args=(0.01,), daemon=True).start()
        yield own
        own.shutdown()


@pytest.mark.parametrize(
    "template",
    [
        f"<urn:o> <{OWL.imports}> <TARGET> .",
        "Ontology(<urn:o> Import(<TARGET>))",
        "Ontology: <urn:o> Import: <TARGET>",
        "ontology: o\nimport: TARGET\n",
        f'<Ontology xmlns="{OWL}"><Import>TARGET</Import></Ontology>',
        '{"@context": "TARGET", "@id": "urn:a"}',
        '{"@context": {"@version": 1.1, "@import": "TARGET"}, "@id": "urn:a"}',
        '<!DOCTYPE r [<!ENTITY e SYSTEM "TARGET">]>' + RDF_XML,
        '<!DOCTYPE r [<!ENTITY % p SYSTEM "TARGET.dtd"> %p;]>' + RDF_XML,
        '<!DOCTYPE r SYSTEM "TARGET.dtd">' + RDF_XML,
    ],
    ids=range(10),
)
def test_an_ontology_reaches_nothing_else(template, server, tmp_path):
    (tmp_path / "other").write_text("hidden")
    (tmp_path / "other.dtd").write_text('<!ENTITY e "hidden">')
    for target in (server.url, (tmp_path / "other").as_uri()):
        (tmp_path / "a.owl").write_text(template.replace("TARGET", target))
        try:
            onto = wb.load_ontology(tmp_path / "a.owl")
            outcome = f"{onto.to_n_triples()} {onto.problems['reason'].tolist()}"
        except wb.WorkbenchError as error:
            outcome = str(error)
        assert re.search("fetched|not defined", outcome)
        assert "hidden" not in outcome
    assert not server.calls


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?a ?b ?c } }",
        "SELECT * { sErViCeSILENT<URL>{ ?a ?b ?c } }",
        "SELECT * { ?a ?b 1SERVICE#\n<URL> { ?a ?b ?c } }",
        r"SELECT * { \u0053ERVIC\U00000045 <URL> { ?a ?b ?c } }",
        "PREFIX u: <URL> SELECT * { FILTER(1<2)SERVICEu:#>\n{ ?a ?b ?c } }",
        "SELECT * { BIND(<URL> AS ?u) FILTER EXISTS { SERVICE ?u { ?a ?b ?c } } }",
        "LOAD <URL>",
    ],
)
def test_a_query_reaches_nothing_else(query, server):
    with pytest.raises(wb.WorkbenchError):
        wb.sparql(ontology(":a :b 1 ."), query.replace("URL", server.url))
    assert not server.calls


def test_from_is_ignored(server):
    query = f"SELECT ?c FROM <{server.url}> FROM NAMED <{server.url}> {{ ?a ?b ?c }}"
    assert wb.sparql(ontology(":a :b 1 ."), query)["c"].tolist() == [1]
    assert not server.calls


def bombs():
    entities = "".join(f'<!ENTITY e{n} "{f"&e{n + 1};" * 10}">' for n in range(10))
    laughs = f'<!DOCTYPE r [<!ENTITY e "&e0;">{entities}<!ENTITY e10 "ha">]>'
    book, sheet = openpyxl.Workbook(), BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(sheet)
    names = [f"n{n}" for n in range(30)]
    variables = "".join(f"variable {name} {{ type discrete [2] {{ a, b }}; }}" for name in names)
    deep = 50_000
    return {
        "laughs.ontology": laughs + RDF_XML,
        "laughs.network": laughs + "<smile>&e;</smile>",
        "xml.ontology": RDF_XML.replace("&e;", "<rdf:li>" * deep),
        "json.ontology": '{"@id": "urn:a", ' + '"urn:p": {' * deep + "}" * (deep + 1),
        "quoted.ontology": "<urn:a> <urn:b> " + "<<( <urn:a> <urn:b> " * deep + "1" + ")>>" * deep,
        "manchester.ontology": "Class: A SubClassOf: " + "p some " * deep + "B",
        "cells.network": f"{variables} probability ({' '.join(names)}) {{ default 0.5, 0.5; }}",
        "gzip.table": gzip.compress(b"0" * 2**24) * 200,
        "corner.table": sheet.getvalue(),
        "wide.table": "," * 5_000_000,
        "ragged.table": "a,b\n" * 100_000 + "," * 20_000,
    }


CAPPED = """
import pathlib, resource, sys
import workbench as wb
readers = {kind: getattr(wb, f"load_{kind}") for kind in ("ontology", "network", "table")}
resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
for path in pathlib.Path(sys.argv[1]).glob("*.*"):
    try:
        readers[path.suffix[1:]](path)
    except wb.WorkbenchError:
        print(path.name)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")
def test_bombs_are_refused_under_a_memory_and_time_cap(tmp_path):
    made = bombs()
    for name, content in made.items():
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    refused = subprocess.check_output([sys.executable, "-c", CAPPED, tmp_path], text=True)
    assert set(refused.split()) == set(made)


PIECES = [
    *(bytes([byte]) for byte in b"\0\xff\n\r\t \"'\\,;|(){}[]<>&%#/=.-_:"),
    b"1e999",
    b"nan",
    b"9" * 30,
]


def mutated(content, rng):
    for _ in range(rng.randint(1, 3)):
        words = re.findall(rb"\w+|\W", content) or [b""]
        start = rng.randrange(len(words))
        other = rng.randrange(len(words))
        new = rng.choice([[], [rng.choice(PIECES)], words[other : other + rng.choice([1, 1, 12])]])
        words[start : start + rng.choice([0, 1, 1, 1, 8, 999])] = new
        content = b"".join(words)
    return content


def samples():
    net = wb.Network([wb.Node("a", ["<5", "b"], label="A"), wb.Node("c", ["x", "y", "z"], ["a"])])
    onto = ontology(':a a owl:Class ; rdfs:label "é"@fr ; :p [ :q ( 1 2.5 ) ] .')
    frame = pd.DataFrame({"a": [1.5, None, 3], "b": ["x, y", "NA", None], "c": [1, 2, 3]})
    noisy = b"""<smile><nodes><deterministic id="a"><state id="x"/><state id="y"/><resultingstates>x
        </resultingstates></deterministic><noisymax id="b"><state id="x"/><state id="y"/><parents>a
        </parents><strengths>0 1</strengths><parameters>.5 .5 0 1 0 1</parameters>
        </noisymax></nodes></smile>"""
    return {
        **{
            s: (wb.load_network, network_bytes(net, s))
            for s in (".bif", ".net", ".xmlbif", ".xdsl")
        },
        **{
            s: (wb.load_ontology, ontology_bytes(onto, s))
            for s in (".ttl", ".nt", ".owl", ".jsonld")
        },
        **{s: (wb.load_table, table_bytes(frame, s)) for s in (".csv", ".xlsx", ".parquet")},
        "noisy": (wb.load_network, noisy),
        "titled": (wb.load_table, b"Ward\n\na;b;c\n1,5;1.000;x\n2;?;y\n3;7;\nTotal;8;\n"),
    }


@pytest.mark.parametrize("form", samples())
def test_damaged_files_raise_only_workbench_errors(form):
    (read, content), rng, refused = samples()[form], random.Random(form), 0
    read(named_bytes("sample", content))
    for _ in range(100):
        refused += 1
        with suppress(wb.WorkbenchError):
            read(named_bytes("damaged", mutated(content, rng)))
            refused -= 1
    assert refused
