"""Programs that follow the manual of release 0.1.0 run unchanged."""

import inspect
import re
from pathlib import Path

import pandas as pd
import pytest

import workbench as wb
from tests.test_docs import run_blocks
from tests.turtle import ontology

FOLDER = Path(__file__).with_name("released")
_, *SECTIONS = re.split(r"(?m)^## ", (FOLDER / "programs.md").read_text(encoding="utf-8"))
PROGRAMS = dict(section.split("\n", 1) for section in SECTIONS)

ONTOLOGY = """
:Animal a owl:Class . :Wine a owl:Class .
:Male rdfs:subClassOf :Animal . :Female rdfs:subClassOf :Animal ; owl:disjointWith :Male .
:Human rdfs:subClassOf :Animal . :Man a owl:Class ; owl:intersectionOf (:Human :Male) .
:Red rdfs:subClassOf :Wine . :hasPrice a owl:DatatypeProperty . :hasAge a owl:DatatypeProperty .
""" + "".join(f":w{n} a :Red ; :hasPrice {5 + n} ; :hasAge {n * n} . " for n in range(12))
PROBABILITIES = """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<Variable r:ID="v"><hasClass>Animal</hasClass></Variable>
<Proposition r:ID="p"><hasVariable>v</hasVariable><hasState>True</hasState></Proposition>
<Probability r:ID="P"><hasProposition>p</hasProposition><hasValue>0.5</hasValue></Probability>
</r:RDF>"""


def readers_files():
    """What the manual supposes that its reader has, as files and as variables."""
    table = pd.DataFrame(
        {
            "age": [*range(30, 50, 2)] * 2 + [*range(60, 80, 2)] * 2,
            "sex": ["f", "m"] * 20,
            "diagnosis": ["well"] * 20 + ["ill"] * 20,
        }
    )
    table.to_csv("patients.csv", index=False)
    table.to_csv("heart.data", index=False, header=False)
    table.to_excel("patients.xlsx", sheet_name="2024", index=False)
    table.to_parquet("visits.parquet")
    net = wb.suggest_network(table, target="diagnosis")
    wb.Workspace().create("Heart study", {"network": net, "table": table})

    asia = wb.Network([wb.Node(name, ["yes", "no"]) for name in ("smoke", "xray", "lung")])
    wb.save_network(asia, "asia.bif")
    wb.save_network(asia, "alarm.bif")
    Path("new_patients.csv").write_text("smoke,xray\nyes,no\n")
    wb.save_ontology(wb.make_fuzzy(ontology(ONTOLOGY), "hasPrice"), "wine.owl")
    wb.save_alignment(wb.Alignment(wb.load_example("clinics").reference), "reference.rdf")
    return {"wb": wb, "net": net, "evidence": {"age": 61}}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_released_program_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = readers_files() if name.endswith(".md") else {}
    program = PROGRAMS[name]
    if name == "learning.md":
        example = wb.load_example("tumour")
        names |= {"onto": example.ontology, "net": example.network}
    if name == "probabilities.md":  # Its second example is about another ontology.
        first, _, program = program.partition("```\n")
        run_blocks(first + "```", name, names)
        names["onto"] = ontology(ONTOLOGY)
        Path("prob.owl").write_text(PROBABILITIES)
    assert run_blocks(program, name, names)


def test_every_released_parameter_keeps_its_name_and_place():
    for line in (FOLDER / "signatures.txt").read_text().splitlines():
        name, _, rest = line.partition(":")
        positional, _, keywords = (part.split() for part in rest.partition("*"))
        thing = getattr(wb, name)
        now = list(inspect.signature(thing).parameters) if rest else []
        assert now[: len(positional)] == positional, name
        assert set(keywords) <= set(now), name
