import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import workbench as wb
from tests.bayes.diagnostics.test_for_a_paper import cohort
from tests.bridge.ward import untidy_workbook
from tests.shared_data import shared
from workbench.cli import main

COMMANDS = [
    "convert",
    "learn",
    "validate",
    "query",
    "predict",
    "completeness",
    "match",
    "axioms",
    "report",
]


@pytest.fixture
def run(capsysbinary, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*words, code=0):
        assert main([str(word) for word in words]) == code
        out, err = capsysbinary.readouterr()
        return out.decode("utf-8-sig"), err.decode()

    return call


def table(output):
    return pd.read_csv(io.StringIO(output[0]))


def saved(example, part, path):
    wb.save_ontology(wb.load_example(example).parts[part], path)
    return path


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert "exit codes" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("method", "expected"), [("virtual", 0.159583), ("distribution", 0.383835), ("soft", 0.396329)]
)
def test_query_gives_the_reference_values(run, method, expected):
    findings = "xray=yes:0.7,no:0.3", "dysp=yes:0.8,no:0.2"
    asia = shared("networks/bif/asia.bif.gz")
    out, _ = run(
        "query", asia, "--target", "lung", *findings, "--method", method, "--format", "json"
    )
    assert json.loads(out)[0]["probability"] == pytest.approx(expected, abs=1e-6)


def test_learn_convert_query_and_predict_agree_with_the_library(run):
    example = wb.load_example("tumour")
    wb.save_ontology(wb.embed_network(example.ontology, example.network), "model.ttl")
    assert (
        table(run("learn", "model.ttl", "--save", "learned.owl.gz"))["log_likelihood"].notna().all()
    )
    run("convert", "learned.owl.gz", "learned.jsonld")
    net = wb.extract_network(wb.load_ontology("learned.jsonld"))
    answer = table(
        run("query", "learned.jsonld", "nuclearSize=17.5", "texture!=fine", "--target", "diagnosis")
    )
    expected = wb.query(net, {"nuclearSize": 17.5, "texture": wb.Not("fine")})["diagnosis"]
    assert dict(zip(answer["state"], answer["probability"], strict=True)) == pytest.approx(expected)
    assert len(table(run("predict", "learned.jsonld"))) == 569
    assert "fuzzy" in run("convert", "learned.jsonld", "crisp.bif")[1].lower()


def test_a_network_is_suggested_from_a_file_without_a_header(run):
    pima, names = shared("tables/pima-indians-diabetes.csv"), "a,b,c,d,e,f,g,h,diabetes"
    run("learn", pima, "--columns", names, "--suggest", "diabetes", "--save", "pima.ttl")
    run("convert", pima, "pima.parquet", "--columns", names)
    run("predict", "pima.ttl", "pima.parquet", "-o", "scores.csv")
    guessed = pd.read_csv("scores.csv")["diabetes: 1"] > 0.5
    assert (guessed == pd.read_parquet("pima.parquet")["diabetes"]).mean() > 0.74


def test_completeness_can_fail_a_build(run):
    path = saved("wildlife", "ontology", "wildlife.ttl")
    count = wb.check_ontology(wb.load_ontology(path)).likely_missing
    assert len(table(run("completeness", path, "--top", 5, "--fail-above", count))) == 5
    assert "allowed" in run("completeness", path, "--fail-above", count - 1, code=1)[1]


def test_define_reads_examples_from_a_file_and_saves_the_class(run):
    path = saved("visits", "ontology", "visits.ttl")
    recalled = wb.Reasoner(wb.load_ontology(path)).instances("Recalled").individuals
    Path("yes.txt").write_text("\r\n".join([*recalled, ""]), encoding="utf-16")
    options = "--positives", "yes.txt", "--ignore", "Recalled", "--folds", 0
    printed = table(run("define", path, *options, "--save", "more.ttl", "--name", "Untreated"))
    assert printed.f1[0] == 1
    assert "Antihypertensive" in printed.expression[0]
    assert wb.Reasoner(wb.load_ontology("more.ttl")).subsumption("Untreated", "Patient") == 1
    assert "Smoker" in run("define", path, "--positives", "Smokr", code=3)[1]


def test_match_and_axioms_save_what_they_print(run):
    pair = saved("clinics", "ontology", "a.ttl"), saved("clinics", "other_ontology", "b.ttl")
    printed = table(run("match", *pair, "--save", "found.sssom.tsv"))
    run("convert", "found.sssom.tsv", "found.rdf")
    assert set(wb.load_alignment("found.rdf").table["source"]) == set(printed["source"]) != set()
    printed = table(
        run("axioms", saved("wards", "ontology", "w.ttl"), "--patterns", "P5", "--save", "p.owl")
    )
    assert (
        len(wb.sparql(wb.load_ontology("p.owl"), "SELECT * { ?p rdfs:domain ?c }"))
        == len(printed)
        > 0
    )


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["query", "absent.bif"], "absent.bif"),
        (["report", "nothing"], "no project called"),
        (["lern"], "no project called"),
        (["convert", "a.csv", "b.csv", "c.xlsx"], "one at a time"),
    ],
)
def test_bad_input_gets_a_sentence(run, words, cause):
    assert cause in run(*words, code=3)[1]


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, workbench.cli; print(*{'numpy', 'pandas', 'streamlit'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], env=os.environ).strip() == b""


def test_every_public_name_exists():
    assert all(callable(getattr(wb, name)) for name in wb.__all__)


def test_the_remedies_for_a_table_have_options(run, tmp_path):
    (tmp_path / "a.csv").write_bytes("grade\n1\n2\n3\n4\né\n".encode("cp1252"))
    run("convert", "a.csv", "b.csv", "--encoding", "cp1252", code=3)
    run("convert", "a.csv", "b.csv", "--encoding", "cp1252", "--text", "grade")
    assert (tmp_path / "b.csv").read_text("utf-8-sig").split() == ["grade", *"1234é"]


def test_a_workbook_becomes_a_whole_ontology_with_its_patients_only_if_asked(run, tmp_path):
    book = untidy_workbook(tmp_path / "ward.xlsx")
    words = "learn", book, "--suggest", "Diagnosis", "--population", "Patient", "--save"
    assert "used as the codebook" in run(*words, "model.ttl")[1]
    run(*words, "all.ttl", "--individuals")
    bare, whole = wb.load_ontology("model.ttl"), wb.load_ontology("all.ttl")
    net = wb.extract_network(bare)
    assert net.nodes["Potassium"].states == tuple(wb.property_states(bare, "Potassium"))
    assert "P001" not in (tmp_path / "model.ttl").read_text(encoding="utf-8")
    again = wb.learn(net, wb.case_table(whole, net)).network
    assert again.nodes["Diagnosis"].cpt == pytest.approx(net.nodes["Diagnosis"].cpt, abs=1e-3)
    run(*words, "model.bif", "--individuals", code=3)


def test_a_network_is_suggested_under_rules_and_validated(run):
    cohort().to_csv("here.csv", index=False)
    cohort(seed=1, smokers=0.7).to_csv("there.csv", index=False)
    rules = "--tier", "smoker", "--tier", "ill", "--require", "smoker", "ill"
    run("learn", "here.csv", "--suggest", "ill", "--save", "m.ttl", *rules)
    net = wb.extract_network(wb.load_ontology("m.ttl"))
    assert ("smoker", "ill") in net.arcs
    figures = table(run("validate", "m.ttl", "here.csv", "--folds", 2, "--repeats", 2))
    expected = wb.cross_validate(net, "here.csv", folds=2, repeats=2).accuracy
    assert figures["value"][0] == pytest.approx(expected)
    shifts = table(run("validate", "m.ttl", "--cohort", "there.csv", "--show", "shifts"))
    assert shifts["node"][0] == "smoker"
    assert "no use" in run("validate", "m.ttl", "--cohort", "there.csv", "--folds", 2, code=3)[1]
    assert "needs --suggest" in run("learn", "m.ttl", "--save", "n.ttl", *rules, code=3)[1]
