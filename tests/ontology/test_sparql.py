import signal
import sys

import psutil
import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench import limits
from workbench.core.workers.calling import borrowed
from workbench.ontology.sparql.queries import EXAMPLES

ONTO = ontology("""
    :Dog a owl:Class ; rdfs:subClassOf :Service . :Young :fuzzyLabel "..." .
    :rex a :Dog ; :age "7"^^xsd:int ; :weight 20.5 ; :tame true ; rdfs:label "in service" .
    :fido a :Dog ; :age 2 .""")


def test_select_gives_numbers_as_numbers():
    query = """SELECT ?dog ?age ?weight ?tame { ?dog :age ?age
               OPTIONAL { ?dog :weight ?weight ; :tame ?tame } } ORDER BY DESC(?age)"""
    table = wb.sparql(ONTO, query)
    assert table.iloc[0].tolist() == [EX.rex, 7, 20.5, True]
    assert table.iloc[1].isna().tolist() == [False, False, True, True]
    assert [table["age"].dtype, table["weight"].dtype] == [int, float]


def test_ask_and_construct():
    assert wb.sparql(ONTO, "ASK { :rex a :Dog }")["answer"].tolist() == [True]
    built = wb.sparql(ONTO, "CONSTRUCT { ?d :months ?m } { ?d :age 2 BIND(24 AS ?m) }")
    assert built.to_dict("records") == [{"subject": EX.fido, "predicate": EX.months, "object": 24}]


@pytest.mark.parametrize("title", EXAMPLES)
def test_the_examples_find_something(title):
    assert len(wb.sparql(ONTO, EXAMPLES[title]))


def test_the_word_service_is_free_to_use():
    query = """PREFIX service: <http://example.org/test#> # SERVICE
        SELECT ?service ?Service { ?service a/rdfs:subClassOf service:Service ; rdfs:label
        "in service" BIND(1 AS ?Service) }"""
    assert wb.sparql(ONTO, query).to_numpy().tolist() == [[EX.rex, 1]]


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("SELECT * {\n?a ?b }", "line 2"),
        ("DELETE WHERE { ?a ?b ?c }", "only read"),
        ("ASK { FILTER(<urn:f>(1)) }", "urn:f"),
        ("SELECT * { ?a ?b ?c . ?d ?e ?f }", "LIMIT"),
        ("ASK " + "{" * 20_000 + "}" * 20_000, "nested too deeply"),
        ("ASK { FILTER(" + "1+" * 20_000 + "1) }", "operators"),
    ],
    ids=lambda text: text[:20],
)
def test_bad_queries_are_explained(query, cause, monkeypatch):
    monkeypatch.setattr(limits, "QUERY_ROWS", 50)
    with pytest.raises(wb.WorkbenchError, match=cause):
        wb.sparql(ONTO, query)


def test_literals_are_seen_as_stated():
    onto = ontology(
        ':a :v "5"^^xsd:int . :b :v 5 . :c :v "1.50"^^xsd:double .'
        ':d :on "2020-01-01T00:00:00+00:00"^^xsd:dateTime .'
    )

    def found(test):
        return wb.sparql(onto, f"SELECT ?v {{ ?s :v ?v FILTER({test}) }}")["v"].tolist()

    assert found("DATATYPE(?v) = xsd:int && ?v > 4") == [5]
    assert found("datatype(?v) = xsd:integer") == [5]
    assert found('STR(?v) = "1.50"') == [1.5]
    assert wb.sparql(onto, "ASK { ?s :v ?v FILTER(DATATYPE(?v) = xsd:int) }")["answer"][0]
    assert wb.sparql(onto, "SELECT ?t { ?s :on ?t }")["t"][0].endswith("+00:00")


CROWD = ontology("".join(f":p{n} :age {20 + n / 100} ." for n in range(5000)))
CLOSEST = "SELECT ?a ?b { ?a :age ?x . ?b :age ?y } ORDER BY ABS(?x - ?y) LIMIT 10"


@pytest.mark.parametrize(("limit", "value"), [("QUERY_SECONDS", 0.2), ("WORKER_BYTES", 2**25)])
def test_a_runaway_query_is_refused_and_the_next_one_works(limit, value, monkeypatch):
    with monkeypatch.context() as lowered:
        lowered.setattr(limits, limit, value)
        with pytest.raises(wb.TooLarge, match=f"share no variable.*{limit}"):
            wb.sparql(CROWD, CLOSEST)
    assert wb.sparql(CROWD, "SELECT (COUNT(*) AS ?n) { ?a :age ?x }")["n"][0] == 5000


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps another process's memory.")
def test_a_query_that_passes_the_systems_cap_does_not_take_us_with_it():
    wb.sparql(CROWD, "ASK {}")
    with borrowed("sparql") as worker:
        cap = worker.process.memory_info().vms + 2**25
        worker.process.rlimit(psutil.RLIMIT_CORE, (0, 0))
        worker.process.rlimit(psutil.RLIMIT_AS, (cap, cap))
    with pytest.raises(wb.TooLarge, match="lack of memory"):
        wb.sparql(CROWD, CLOSEST)
    assert not worker.process.is_running()
    assert wb.sparql(CROWD, "ASK {}")["answer"][0]


def test_ctrl_c_ends_the_query_and_its_process():
    def press(share, step):
        signal.default_int_handler(signal.SIGINT, None)

    wb.sparql(CROWD, "ASK {}")
    with borrowed("sparql") as worker:
        assert worker.process.is_running()
    with pytest.raises(KeyboardInterrupt):
        wb.sparql(CROWD, CLOSEST, progress=press)
    assert not worker.process.is_running()


def test_each_ontology_gets_its_own_answer():
    count = "SELECT (COUNT(*) AS ?n) { ?a :age ?x }"
    assert [wb.sparql(onto, count)["n"][0] for onto in (ONTO, CROWD, ONTO)] == [2, 5000, 2]
