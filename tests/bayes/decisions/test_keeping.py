"""A diagram survives files, projects, ontologies and edits, or is refused by name."""

from dataclasses import replace

import pandas as pd
import pyagrum.influence_diagram as peer
import pytest

import workbench as wb
from tests.bayes.decisions.random_diagrams import random_diagram, rolled_back
from tests.shared_data import shared
from workbench.bayes import editing
from workbench.cli import main
from workbench.project.questions import WhatIf

ENDINGS = ".xdsl", ".net", ".xmlbif", ".dne"


def _content(net):
    return {n.name: (n.kind, n.states, n.parents, n.cpt.tolist()) for n in net.diagram.values()}


@pytest.fixture
def oil():
    amount = wb.Node("oil", ["dry", "wet", "soaking"], cpt=[0.5, 0.3, 0.2])
    test = wb.Node("test it?", ["yes", "no"], kind="decision")
    sounded = [[0.1, 0.3, 0.6], [0.3, 0.4, 0.3], [0.5, 0.4, 0.1]]
    shapes = ["closed", "open", "diffuse"]
    result = wb.Node("result", shapes, ["test it?", "oil"], [sounded, [[1 / 3] * 3] * 3])
    drill = wb.Node("drill", ["yes", "no"], ["result"], kind="decision")
    fee = wb.Node("fee", [], ["test it?"], [-10, 0], kind="utility", unit="k$")
    gain = wb.Node("gain", [], ["drill", "oil"], [-70, 50, 200, 0, 0, 0], kind="utility", unit="k$")
    return wb.Network([amount, test, result, drill, fee, gain])


def test_raiffas_wildcatter_tests_and_drills_unless_the_pattern_is_diffuse(oil):
    plan = wb.decide(oil)
    assert plan.options == pytest.approx({"yes": 22.5, "no": 20})
    assert plan.policies["drill"].loc["yes"]["best"].tolist() == ["yes", "yes", "no"]
    later = wb.decide(oil, {"test it?": "yes", "result": "closed"})
    assert (later.action, later.expected_utility) == ("yes", pytest.approx(77.5))


@pytest.mark.parametrize("ending", ENDINGS)
def test_files_keep_a_diagram(ending, oil, tmp_path):
    for net in (oil, *(random_diagram(seed, decisions=3) for seed in range(10))):
        wb.save_network(net, path := tmp_path / f"diagram{ending}")
        back = wb.load_network(path)
        assert _content(back) == _content(net)
        assert wb.decide(back).expected_utility == pytest.approx(rolled_back(net))


def test_pyagrum_reads_what_is_written_and_writes_what_is_read(oil, tmp_path):
    wb.save_network(editing.rename_node(oil, "test it?", "test"), tmp_path / "oil.bifxml")
    theirs = peer.loadID(str(tmp_path / "oil.bifxml"))
    inference = peer.ShaferShenoyLIMIDInference(theirs)
    inference.addNoForgettingAssumption(["test", "drill"])
    inference.makeInference()
    assert inference.MEU()["mean"] == pytest.approx(22.5)
    theirs.saveBIFXML(str(tmp_path / "theirs.bifxml"))
    back = wb.load_network(tmp_path / "theirs.bifxml")
    assert wb.decide(back).expected_utility == pytest.approx(22.5, abs=1e-3)


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("decisions/OilWildcatter.xml", 22.5),
        ("decisions/ClemenFigure04.12.xml", 4.6348),
        ("decisions/car_buyer.net", None),
        ("networks/xdsl/Pinball.xdsl", None),
        ("other-tools/CostOfTesting.dne", None),
    ],
)
def test_other_programs_diagrams(name, published):
    net = wb.load_network(shared(name))
    found = wb.decide(net).expected_utility
    assert found == pytest.approx(rolled_back(net))
    assert published is None or found == pytest.approx(published, abs=1e-4)


def test_genies_weighted_sum_of_utilities(tmp_path):
    (path := tmp_path / "sum.xdsl").write_text(
        '<smile><nodes><decision id="d"><state id="a"/><state id="b"/></decision>'
        '<utility id="u"><parents>d</parents><utilities>1 2</utilities></utility>'
        '<utility id="v"><parents>d</parents><utilities>5 1</utilities></utility>'
        '<mau id="all"><parents>u v</parents><weights>10 2</weights></mau></nodes></smile>'
    )
    assert wb.decide(wb.load_network(path)).options == pytest.approx({"a": 20, "b": 22})


def test_projects_and_ontologies_keep_a_diagram(oil, tmp_path):
    oil = editing.change_node(oil, "oil", cost=3).network
    wb.Workspace(tmp_path).create("oil").save("Add", network=oil)
    assert wb.Workspace(tmp_path).open("oil").network == oil
    for vocabulary in ("uofbn", "prob"):
        onto = wb.embed_network(wb.load_example("animals").ontology, oil, vocabulary=vocabulary)
        wb.save_ontology(onto, tmp_path / "oil.ttl")
        back = wb.extract_network(wb.load_ontology(tmp_path / "oil.ttl"))
        assert _content(back) == _content(oil)
        assert (back.nodes["oil"].cost, list(back.decisions)) == (3, ["test it?", "drill"])


def test_edits_reach_decisions_and_utilities(oil):
    edit = editing.rename_node(editing.rename_node(oil, "oil", "crude"), "test it?", "sound")
    edit = editing.set_states(edit, "crude", ["soaking", "dry", "wet"])
    edit = editing.set_states(edit, "sound", ["skip", "do"], was=["no", "yes"])
    edit = editing.add_state(editing.add_arc(edit, "sound", "gain"), "drill", "sell")
    assert wb.decide(edit).options == pytest.approx({"do": 22.5, "skip": 20})
    assert wb.decide(editing.add_arc(oil, "oil", "drill")).expected_utility == pytest.approx(55)
    assert wb.decide(editing.remove_arc(oil, "result", "drill")).action == "no"
    assert editing.remove_node(oil, "drill").reset == ("gain",)
    assert list(editing.remove_node(oil, "test it?").network.decisions) == ["drill"]
    with pytest.raises(wb.InvalidNetwork, match="utility fee"):
        editing.add_arc(oil, "fee", "oil")


def test_values_follow_states_that_are_listed_in_a_new_order():
    net = wb.Network([ill := wb.Node("ill", ["yes", "no"], cpt=[0.2, 0.8])], target="ill")
    net = wb.set_actions(net, {"treat": {"yes": 1, "no": 1}, "wait": {"yes": 9, "no": 0}})
    turned = net.with_nodes(replace(ill, states=["no", "yes"], cpt=[0.8, 0.2]))
    assert wb.decide(turned).options == pytest.approx(wb.decide(net).options)


def test_what_needs_an_open_decision_is_refused_by_name(oil, tmp_path):
    cases = pd.DataFrame({"oil": ["dry", "wet"], "result": ["open", "closed"]})
    for job in (
        lambda: wb.query(oil),
        lambda: wb.decide(oil, {"result": "open"}),
        lambda: wb.to_pgmpy(oil),
        lambda: wb.learn(oil, cases),
        lambda: wb.predict(oil, cases[["result"]], "oil"),
        lambda: wb.save_network(oil, tmp_path / "oil.bif"),
    ):
        with pytest.raises(wb.WorkbenchError, match="test it"):
            job()
    learned = wb.learn(oil, cases.assign(**{"test it?": "yes"})).network
    assert list(wb.decide(learned).policies) == ["test it?", "drill"]
    assert wb.query(oil, targets="oil")["oil"]["dry"] == pytest.approx(0.5)
    for given in ({"evidence": {"test it?": "yes"}}, {"interventions": {"test it?": "yes"}}):
        assert wb.query(oil, **given)["result"]["closed"] == pytest.approx(0.24)


@pytest.mark.parametrize(
    ("show", "printed"),
    [("options", "drill,yes,77."), ("policies", "drill,,yes,77."), ("tests", "oil,oil,14.58")],
)
def test_the_command_takes_options_as_findings(show, printed, oil, tmp_path, capsys):
    wb.save_network(oil, path := tmp_path / "oil.xdsl")
    assert not main(["decide", str(path), "test it?=yes", "result=closed", "--show", show])
    assert printed in capsys.readouterr().out


def test_a_decision_taken_on_what_if_follows_a_renaming(tmp_path):
    costs = {"scan": {"yes": 1, "no": 1}, "wait": {"yes": 4, "no": 0}}
    net = wb.set_actions(wb.load_example("cancer").network, costs)
    project = wb.Project.create(tmp_path, parts={"network": net})
    WhatIf.of(project, net).observe("action", "wait").save(project)
    assert project.undo_note() == "Decide that Action is wait"
    project.save(network=editing.rename_state(net, "action", "wait", "watch"))
    project.save(network=editing.rename_node(project.network, "action", "plan"))
    assert WhatIf.of(project, project.network).evidence == {"plan": "watch"}
