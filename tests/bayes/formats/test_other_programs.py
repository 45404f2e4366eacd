"""Files as pyAgrum, pgmpy, Hugin, GeNIe and Netica write them."""

import random
import re

import numpy as np
import pandas as pd
import pyagrum as gum
import pytest

import workbench as wb
from tests.bayes.formats.test_formats import RAIN, assert_pyagrum_reads, load
from tests.shared_data import shared
from workbench.bayes import editing
from workbench.bayes.formats import FORMATS, losses, network_bytes

NETICA = r"""// ~->[DNET-1]->~
bnet ward {
comment = "Who is \"ill\"; and \
    why";
visual V1 { nodefont = font {shape= "Arial"; size= 9;}; };
define node Binary { kind = NATURE; discrete = TRUE; states = (yes, no); };
node TITLE1 { kind = CONSTANT; discrete = FALSE; title = "Ward {3}"; };
node age {
    discrete = FALSE; levels = (0, 40, 65, INFINITY); units = "years";
    probs = // young middle old
        (0.5, 0.3, 0.2);
    visual V1 { center = (120, 36); link 1 { path = ((1, 2), (3, 4)); }; };
    };
node ill (Binary) {
    parents = (age); title = "Ill // really"; evidence = yes;
    probs = ((0.1, 0.9), (0.3, 0.7), (@imposs, @imposs));
    };
node isolated (Binary) { chance = DETERMIN; parents = (ill); functable = (yes, #1); };
node stay { discrete = FALSE; levels = (30, 7, 0); parents = (ill); functable = (12.5, 1); };
node year { discrete = TRUE; levels = (1, 5); statetitles = ("First, early", ); probs = (#1); };
};"""
AGES = """net { }
node age { subtype = interval; states = (%s); state_values = (%s); }
potential (age) { data = (0.5 0.3 0.2); }"""


def told(net):
    return " ".join(wb.reading_report(net).table.what)


def positions(net):
    return {name: node.position for name, node in net.nodes.items()}


@pytest.mark.parametrize("suffix", [".net", ".xdsl", ".bifxml", ".bif"])
def test_what_pyagrum_writes_gives_its_own_numbers(suffix, tmp_path):
    gum.initRandom(1)
    odd = "a{x|y|z}" if suffix == ".bif" else "a{<5|5%|R&D};b[0,1.5,3];c{-1|5}"
    model = gum.fastBN(f"{odd};c->e[4];a->e;b->e;e->d;a->d")
    gum.saveBN(model, str(path := tmp_path / f"net{suffix}"), allowModificationWhenSaving=True)
    net = wb.load_network(path)
    for name, node in net.nodes.items():
        assert node.states == tuple(model.variable(name).labels())
        theirs = model.cpt(name).reorganize([name, *node.parents[::-1]]).toarray()
        np.testing.assert_allclose(node.cpt, theirs, atol=2e-6)
    assert ("aGrUM" in told(net)) == (suffix == ".xdsl")
    assert suffix == ".bif" or wb.query(net, {"b": 1.5})["b"]["[1.5;3]"] == 1


def test_comments_of_older_xmlbif():
    text = network_bytes(load(RAIN), ".xmlbif").replace(b"<DEF", b"<!- Tables ->\n<DEF", 1)
    assert load(text) == load(RAIN)


@pytest.mark.parametrize("row", ["0, 0, 0", "nan, NaN, nan", "NA, NA, NA"])
def test_a_row_for_unseen_parents_is_uniform_and_reported(row):
    net = load(RAIN.replace("0.333, 0.333, 0.333", row))
    np.testing.assert_allclose(net.nodes["grass"].cpt, [[0.7, 0.2, 0.1], [1 / 3] * 3])
    assert re.search("1 row uniform.*'grass'", told(net))


@pytest.mark.parametrize("row", ["nan, 0.5, 0.5", "-0.5, 0.5, 1", "inf, 0, 0"])
def test_a_row_that_is_partly_missing_is_refused(row):
    with pytest.raises(wb.WorkbenchError, match="given rain = no, has a negative or missing"):
        load(RAIN.replace("0.333, 0.333, 0.333", row), normalise=True)


def test_nodes_that_are_all_in_one_spot_have_no_positions():
    net = load(RAIN.replace("}; }", "}; property position = (0, 0); }"))
    assert set(positions(net).values()) == {None}


def test_only_a_real_change_is_reported_and_a_project_keeps_the_report(tmp_path):
    project = wb.Workspace(tmp_path).create("lawn")
    project.save(network=load(RAIN))
    assert told(wb.Project(project.folder).network) == told(load(RAIN))
    assert re.search("Scaled 1 row.*'grass'", told(load(RAIN)))
    assert told(load(RAIN.replace("0.333", "0.333333"))) == ""


@pytest.mark.parametrize(
    ("states", "at_fifty"),
    [
        (["(20, 50]", "(50, 80]"], 0),
        (["[20, 50)", "[50, 80)"], 1),
        (["(-Inf,50]", "(50, Inf]"], 0),
        (["'(-inf-50]'", "'(50-inf)'"], 0),
        (["s1_below_50", "s2_50_up"], 1),
    ],
)
def test_states_named_as_intervals_take_a_measurement(states, at_fifty):
    text = RAIN.replace("yes, no", ", ".join(states))
    net = load(text.replace("(yes)", f"( {states[0]} )").replace("(no)", f"({states[1]})"))
    assert net.nodes["rain"].states == tuple(states)
    assert net.nodes["rain"].degrees([30, 50, 60]).argmax(axis=1).tolist() == [0, at_fifty, 1]
    assert wb.query(net, {"rain": 30})["grass"]["wet"] == pytest.approx(0.7)
    assert wb.query(net, {"rain": states[0]})["grass"]["wet"] == pytest.approx(0.7)
    for suffix in FORMATS:
        assert load(network_bytes(net, suffix)) == net
        assert not any("fuzzy" in sentence for sentence in losses(net, suffix))


def test_an_interval_node_answers_learns_and_goes_back_to_hugin(tmp_path):
    net = load(AGES % ('"young" "middle" "old"', "0 40 65 120"))
    assert net.nodes["age"].degrees([0, 40, 120]).tolist() == np.eye(3).tolist()
    with pytest.raises(wb.WorkbenchError, match="130"):
        wb.query(net, {"age": 130})
    learned = wb.learn(net, pd.DataFrame({"age": [10] * 600 + [64.9] * 400})).network
    np.testing.assert_allclose(learned.nodes["age"].cpt, [0.6, 0.4, 0], atol=0.01)
    written = network_bytes(net, ".net")
    assert b"state_values = (0.0 40.0 65.0 120.0)" in written
    assert load(written.replace(b"40.0 65.0", b"30 65")).nodes["age"].degrees(35)[1] == 1
    assert_pyagrum_reads(written, ".net", net, tmp_path)
    endless = load(AGES % ('"" "" ""', "-infinity 0 0 infinity"))
    assert endless.nodes["age"].degrees([-1, 0, 1]).tolist() == np.eye(3).tolist()
    endless = load(AGES % ('"a" "b" "c"', "-infinity -1 0 infinity"))
    assert_pyagrum_reads(network_bytes(endless, ".net"), ".net", endless, tmp_path)
    with pytest.raises(wb.WorkbenchError, match="line 2: the 3 intervals of age need 4 edges"):
        load(AGES % ('"a" "b" "c"', "0 9 5 20"))


def test_netica():
    net = load(NETICA)
    age, ill, isolated, stay, year = net.nodes.values()
    assert net.objective == 'Who is "ill"; and why'
    assert (age.unit, age.position, age.states[-1]) == ("years", (120, 36), "65 to INFINITY")
    assert (ill.label, ill.cpt[2].tolist()) == ("Ill // really", [0.5, 0.5])
    assert isolated.cpt.tolist() == stay.cpt.tolist() == [[1, 0], [0, 1]]
    assert (year.states, year.cpt.tolist()) == (("First, early", "5"), [0, 1])
    assert wb.query(net, {"age": 50})["ill"]["yes"] == pytest.approx(0.3)
    assert re.search("captions of 'TITLE1'.*findings of 'ill'", told(net))


def test_real_netica_files():
    irt = wb.load_network(shared("other-tools/IRT5.dne"))
    assert wb.query(irt, {"Theta": "neg1"})["Item_1"]["Right"] == pytest.approx(0.6255)
    for name in ("IRT5", "LanguagePM", "MiniACEDPM"):
        net = wb.load_network(shared(f"other-tools/{name}.dne"))
        again = load(network_bytes(net, ".dne"))
        assert again == net
        assert positions(again) == positions(net)
    diagram = wb.load_network(shared("other-tools/CostOfTesting.dne"))
    assert list(diagram.decisions) == ["Test", "Instruction"]


@pytest.mark.parametrize("suffix", FORMATS)
def test_positions_and_origin_survive_a_file_and_none_are_invented(suffix, tmp_path):
    net = load(RAIN).replace(origin='{"causal": [["rain", "grass"]]}')
    assert load(network_bytes(net, suffix)) == net
    assert set(positions(load(network_bytes(net, suffix))).values()) == {None}
    placed = editing.move_nodes(net, {"rain": (517, 311), "grass": (20, 400)}).network
    written = network_bytes(placed, suffix)
    assert positions(load(written)) == positions(placed)
    if suffix in (".bif", ".net"):
        assert_pyagrum_reads(written, suffix, net, tmp_path)


def test_positions_survive_edits_learning_projects_and_ontologies(tmp_path):
    example = wb.load_example("cancer")
    places = {name: (200.0 * at, 50.0) for at, name in enumerate(example.network.nodes)}
    net = editing.move_nodes(example.network, places).network
    assert net == example.network
    project = wb.Workspace(tmp_path).create("ward")
    project.save(network=example.network)
    project.keep("answer", 1, network=example.network)
    project.save(network=net)
    assert project.result("answer", network=project.network).current == 1
    stored = wb.embed_network(example.ontology, example.network)
    for again in (
        wb.Project(project.folder).network,
        wb.extract_network(wb.embed_network(stored, net)),
        wb.learn(net, pd.DataFrame({name: n.states[:2] for name, n in net.nodes.items()})).network,
        wb.from_pgmpy(wb.to_pgmpy(net)),
        editing.remove_arc(net, "tumour", "coma").network,
    ):
        assert positions(again) == places


def test_the_authors_picture_is_drawn_the_right_way_up_without_overlaps():
    net = wb.load_network(shared("networks/net/ChestClinic.net"))
    drawing = wb.draw_network(net, wb.query(net))
    centres = dict(zip(net.nodes, drawing.centres, strict=True))
    assert centres["Visit_to_asia"][1] < centres["Tuberculosis"][1] < centres["Positive_xray"][1]
    assert centres["Tuberculosis"][0] < centres["Lung_cancer"][0] < centres["Bronchitis"][0]
    piled = editing.move_nodes(net, dict.fromkeys(net.nodes, (0, 0))).network
    assert np.diff(sorted(y for _, y in wb.draw_network(piled).centres)).min() > 68


@pytest.mark.parametrize("suffix", FORMATS)
def test_damaged_files_raise_nothing_but_our_errors(suffix):
    chance, clean = random.Random(0), network_bytes(load(NETICA), suffix)
    scraps = [b"", b";", b"\n", b'"', b"(", b")", b"{", b"}", b"=", b"<", b"nan", b"-", b",", b"#"]
    refused = 0
    for _ in range(300):
        content, place = bytearray(clean), chance.randrange(len(clean))
        content[place : place + chance.choice([0, 1, 5, 60])] = chance.choice(scraps)
        try:
            load(bytes(content))
        except wb.WorkbenchError:
            refused += 1
    assert 0 < refused < 300


def test_another_format_is_refused_by_its_name():
    with pytest.raises(wb.WorkbenchError, match="OpenMarkov"):
        load('<?xml version="1.0"?><ProbModelXML formatVersion="0.2.0"/>')


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.net",
            'net { } node M. Work { states = ("no" "yes"); } node Work { states = ("a" "b"); } '
            "potential ( M. Work ) { data = (0.3 0.7); } "
            "potential ( Work | M. Work ) { data = ((0.1 0.9)(0.2 0.8)); }",
        ),
        (
            "a.bif",
            "network unknown { } variable M. Work { type discrete [ 2 ] { no, yes }; } "
            "variable Work { type discrete [ 2 ] { a, b }; } "
            "probability ( M. Work ) { table 0.3, 0.7; } "
            "probability ( Work | M. Work ) { (no) 0.1, 0.9; (yes) 0.2, 0.8; }",
        ),
    ],
)
def test_names_with_spaces_as_bnlearn_writes_them(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    node = wb.load_network(tmp_path / name).nodes["Work"]
    assert node.parents == ("M. Work",)
    assert node.cpt.tolist() == [[0.1, 0.9], [0.2, 0.8]]


@pytest.mark.parametrize(("ending", "title"), [("dsl", "DSL"), ("jgum", "own"), ("bgum", "own")])
def test_pyagrums_other_formats_are_refused_by_name(tmp_path, ending, title):
    gum.saveBN(gum.fastBN("a->b"), str(path := tmp_path / f"a.{ending}"))
    with pytest.raises(wb.UnreadableFile, match=f"{title} format"):
        wb.load_network(path)
