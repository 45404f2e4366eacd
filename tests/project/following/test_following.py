"""What follows from an edit is part of its step."""

from dataclasses import replace

import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.bayes import editing
from workbench.bayes.model import origin
from workbench.bridge.storage.vocabulary import PROB
from workbench.project.learning import misfit
from workbench.project.questions import WhatIf, saved_scenarios

YOUNG, OLD = (wb.Membership(shape, (30, 60)) for shape in ("leftshoulder", "rightshoulder"))


def ward():
    people = "".join(f":p{n} a :Person{', :Ill' * (n > 4)} ; :age {20 + 6 * n} ." for n in range(9))
    onto = ontology(f":age a owl:DatatypeProperty . :Ill rdfs:subClassOf :Person . {people}")
    return wb.make_fuzzy(onto, "age", {"young": YOUNG, "old": OLD})


@pytest.fixture
def project(tmp_path):
    onto = ward()
    net = wb.bind_network(onto, ["age", "Ill"], arcs=[("age", "Ill")], population="Person")
    net = wb.learn(net, wb.case_table(onto, net, closed_world=True)).network
    asked = wb.Scenario("s", {"age": {"old": 0.7}}).to_json() | {"target": "age", "state": "old"}
    parts = {"ontology": onto, "network": net, "scenarios": [asked], "what_if": asked}
    return wb.Project.create(tmp_path, parts=parts | {"review:axioms": {"a": "verdict"}})


def reshape(project, change):
    states = change(wb.property_states(project.ontology, "age"))
    return project.revise("Shape", ontology=wb.make_fuzzy(project.ontology, "age", states))


def test_scenarios_and_the_board_follow_a_renaming_and_its_undo(project):
    project.save(network=editing.rename_state(project.network, "age", "old", "aged"))
    project.save(network=editing.rename_node(project.network, "age", "years").network)
    assert saved_scenarios(project)["s"].evidence == {"years": {"aged": 0.7}}
    asked = WhatIf.of(project, project.network)
    assert (asked.evidence, asked.target, asked.state) == (
        {"years": {"aged": 0.7}},
        "years",
        "aged",
    )
    project.undo(), project.undo()
    assert saved_scenarios(project)["s"].evidence == {"age": {"old": 0.7}}


def test_a_reshaped_term_reshapes_its_node_and_unlearns_its_tables(project):
    before = project.network
    change = reshape(project, lambda s: s | {"old": replace(s["old"], parameters=(40, 70))})
    assert project.network.nodes["age"].degrees(55).tolist() == pytest.approx([1 / 6, 0.5])
    assert not origin.learned_nodes(project.network)
    assert "Learn again" in change.remarks[0]
    assert project.get("review:axioms")
    project.undo()
    assert project.network == before


def test_a_renamed_term_renames_its_state_and_keeps_the_tables(project):
    table = project.network.nodes["Ill"].cpt
    reshape(project, lambda s: {"young": s["young"], "senior": s["old"]})
    assert project.network.nodes["age"].states == ("young", "senior")
    assert project.network.nodes["Ill"].cpt.tolist() == table.tolist()
    assert saved_scenarios(project)["s"].evidence == {"age": {"senior": 0.7}}


def test_a_node_gains_and_loses_states_with_the_terms(project):
    reshape(project, lambda s: s | {"middle": wb.Membership("triangular", (30, 45, 60))})
    assert project.network.nodes["age"].states == ("young", "middle", "old")
    reshape(project, lambda s: {name: s[name] for name in ("young", "old")})
    assert project.network.nodes["age"].states == ("young", "old")


def test_a_curve_and_a_name_that_the_user_gave_the_node_stay(project):
    young, old = project.network.nodes["age"].memberships
    own = replace(young, parameters=(25, 50))
    edit = editing.set_states(
        project.network, "age", ["young", "aged"], [own, old], was=["young", "old"]
    )
    project.save(network=edit)
    reshape(project, lambda s: {name: replace(s[name], parameters=(40, 70)) for name in s})
    node = project.network.nodes["age"]
    assert node.states == ("young", "aged")
    assert [curve.parameters for curve in node.memberships] == [(25, 50), (40, 70)]


def test_another_ontology_gives_no_cases_and_says_why(project):
    change = project.save(ontology=ontology(":rex a :Dog ."))
    assert wb.project_cases(project) is None
    assert "no cases of 'Age' and 'Ill'" in misfit(project)
    assert misfit(project) in change.remarks


def test_posteriors_that_a_program_saved_leave_when_the_network_changes(project):
    def chances(onto):
        query = f"SELECT ?p {{ [] <{PROB.hasProbability}>/<{PROB.value}> ?p }} ORDER BY ?p"
        return wb.sparql(onto, query)["p"].tolist()

    size = len(project.ontology)
    project.revise(ontology=project.ontology.edit(add=[(EX.p0, EX.knows, EX.p1)]))
    project.save(ontology=wb.write_posteriors(project.ontology, project.network, "Ill", blind=True))
    project.save(**{"review:axioms": {"c": "verdict"}})
    assert len(set(chances(project.ontology))) > 2
    project.save(network=project.network.with_tables({"Ill": [[0.25, 0.75]] * 2}))
    assert not chances(project.ontology)
    assert len(project.ontology) <= size + 2
    assert set(chances(wb.project_ontology(project))) == {0.25, 0.75}
    assert project.get("review:axioms") == {"c": "verdict"}


def test_verdicts_return_with_any_version_of_their_ontology(project):
    revised = project.ontology.edit(add=[(EX.p0, EX.knows, EX.p1)])
    project.revise(ontology=revised)
    for same in (ward(), revised):
        project.save(ontology=ontology(":rex a :Dog ."))
        assert project.get("review:axioms") in (None, {"b": "verdict"})
        project.save(**{"review:axioms": {"b": "verdict"}})
        project = wb.Project(project.folder)
        project.save(ontology=same)
        assert project.get("review:axioms") == {"a": "verdict"}
