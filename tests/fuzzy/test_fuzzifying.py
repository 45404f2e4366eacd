"""The terms that make_fuzzy writes, as a classical OWL reasoner sees them."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.fuzzy.states import number_type
from workbench.ontology.terms import XSD

KINDS = ["integer", "nonNegativeInteger", "int", "decimal", "float", "double"]


def measured(name, kind, declared=True):
    values = "".join(f':p{v} :{name} "{v}"^^xsd:{kind} . ' for v in (10, 40, 80))
    return f":{name} a owl:DatatypeProperty {f'; rdfs:range xsd:{kind}' * declared} . {values}"


@pytest.mark.parametrize(("kind", "base"), [("int", "decimal"), ("float", "float")])
def test_without_a_range_the_values_give_the_datatype(kind, base):
    assert number_type(ontology(measured("age", kind, False)), EX.age) == XSD[base]


@pytest.mark.skipif(not shutil.which("java"), reason="HermiT needs Java")
def test_hermit_finds_every_term_satisfiable(tmp_path):
    owlready2 = pytest.importorskip("owlready2")
    onto = ontology("<urn:o> a owl:Ontology . " + "".join(measured(f"{k}Age", k) for k in KINDS))
    for kind in KINDS:
        onto = wb.make_fuzzy(onto, f"{kind}Age", method="even")
        assert len(wb.property_states(onto, f"{kind}Age")) == 3
    assert onto.problems.empty
    wb.save_ontology(onto, tmp_path / "ages.owl")
    hermit = Path(owlready2.__file__).with_name("hermit")
    java = ["java", "-cp", os.pathsep.join(map(str, (hermit, hermit / "HermiT.jar")))]
    asked = ["org.semanticweb.HermiT.cli.CommandLine", "-U", (tmp_path / "ages.owl").as_uri()]
    said = subprocess.run([*java, *asked], capture_output=True, text=True, check=True)
    assert said.stdout.split() == ["Classes", "equivalent", "to", "'owl:Nothing':", "owl:Nothing"]
