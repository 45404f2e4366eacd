import gzip
import itertools
import re

import numpy as np
import pyagrum as gum
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from tests.shared_data import each_shared, shared
from workbench.bayes.formats import losses, network_bytes
from workbench.core.files import named_bytes

SUFFIXES = [".bif", ".bifxml", ".net", ".xdsl"]
REFUSED = {
    "gauss.xdsl": "equation nodes 'A', 'B'",
    "agrum_test1.net": "C4 sums to 100",
}
RAIN = """network weather { }
variable rain { type discrete [ 2 ] { yes, no }; }
variable grass { type discrete [ 3 ] { wet, damp, dry }; }
probability ( rain ) { table 0.2, 0.8; }
probability ( grass | rain ) { (no) 0.333, 0.333, 0.333; (yes) 0.7, 0.2, 0.1; }
"""
SHOULDERS = {"<45": "leftshoulder", "45+": "rightshoulder"}
ASIAS = ["xdsl/asia.xdsl", "bif/asia.bif.gz"]
GRASS = [[0.7, 0.2, 0.1], [1 / 3] * 3]


def load(text, **options):
    return wb.load_network(
        named_bytes("net", text if isinstance(text, bytes) else text.encode()), **options
    )


def order_in(content, suffix, net):
    """GeNIe's files put parents first; the others keep the network's order."""
    return list(load(content).nodes) if suffix == ".xdsl" else list(net.nodes)


def assert_pyagrum_reads(content, suffix, net, folder):
    """The same tables by position, since pyAgrum names some nodes after their labels."""
    path = folder / f"oracle{suffix}"
    path.write_bytes(content)
    oracle = gum.loadBN(str(path))
    names = dict(zip(order_in(content, suffix, net), sorted(oracle.nodes()), strict=True))
    for name, node in net.nodes.items():
        family = [oracle.variable(names[member]).name() for member in (*node.parents, name)]
        # In XDSL pyAgrum 3.3 lets the first parent vary fastest; GeNIe and pgmpy, the last.
        axes = [family[-1], *family[:-1]] if suffix == ".xdsl" else family[::-1]
        table = oracle.cpt(names[name]).reorganize(axes).toarray()
        np.testing.assert_allclose(node.cpt.ravel(), table.ravel(), atol=2e-6)


@pytest.mark.parametrize("path", each_shared("networks/*/*"))
def test_real_files_give_pyagrums_tables_or_the_true_reason(path, tmp_path):
    if path.name == "Pinball.xdsl":  # An influence diagram, which pyAgrum does not read.
        assert wb.load_network(path).utilities
        return
    if path.name in REFUSED:
        with pytest.raises(wb.WorkbenchError, match=REFUSED[path.name]):
            wb.load_network(path)
        return
    net, content = wb.load_network(path), path.read_bytes()
    content = gzip.decompress(content) if path.suffix == ".gz" else content
    if path.name == "child.bif.gz":  # pyAgrum cannot read its states.
        assert net.nodes["ChestXray"].states[-1] == "Asy/Patch"
        assert net.nodes["LowerBodyO2"].states == ("<5", "5-12", "12+")
        content = re.sub(rb"[<>=/+]|(?<=\d)-(?=\d)", lambda m: b"s%x_" % m[0][0], content)
    assert_pyagrum_reads(content, re.findall(r"\.\w{3,}", path.name)[-1], net, tmp_path)
    for suffix in SUFFIXES if len(net) < 30 else ():
        written = network_bytes(net, suffix)
        assert_pyagrum_reads(written, suffix, net, tmp_path)
        assert net.replace(map(load(written).node, net.nodes)) == net


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(data=st.data())
def test_any_names_survive_netica(data):
    net = data.draw(networks())
    assert load(network_bytes(net, ".dne")) == net


def test_the_order_of_parents_in_xdsl_is_the_one_that_gives_the_published_asia():
    genie, published = (wb.load_network(shared(f"networks/{name}")) for name in ASIAS)
    for name, node in published.nodes.items():
        ours, theirs = genie.cpt_table(name), published.cpt_table(name)
        ours = ours.reorder_levels(node.parents) if node.parents else ours
        np.testing.assert_allclose(ours.reindex_like(theirs), theirs)


ODD = [
    "Asy/Patch",
    "<5",
    "5-12",
    "a, b",
    "温度",
    "table",
    "None",
    " x",
    'a"b',
    "1e5",
    "0",
    "a_b",
    "a b",
]
NAMES = st.sampled_from(ODD) | st.text(min_size=1, max_size=5).filter(str.strip)


@st.composite
def networks(draw):
    rng, nodes = np.random.default_rng(draw(st.integers(0, 99))), []
    for name in draw(st.lists(NAMES, min_size=1, max_size=4, unique=True)):
        states = draw(st.lists(NAMES, min_size=2, max_size=3, unique=True))
        parents = [node for node in nodes if rng.random() < 0.6]
        cpt = rng.dirichlet([0.1] * len(states), [len(parent.states) for parent in parents])
        texts = {key: draw(st.just("") | NAMES) for key in ("label", "comment")}
        nodes.append(wb.Node(name, states, [parent.name for parent in parents], cpt, **texts))
    return wb.Network(nodes, name=draw(NAMES), objective=draw(NAMES), target=nodes[0].name)


@pytest.mark.parametrize("suffix", SUFFIXES)
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(net=networks())
def test_any_names_survive_and_pyagrum_reads_the_file(suffix, net, tmp_path_factory):
    written = network_bytes(net, suffix)
    assert load(written) == net
    assert_pyagrum_reads(written, suffix, net, tmp_path_factory.getbasetemp())


@pytest.mark.parametrize(
    "text",
    [
        RAIN,
        "/* by hand */ // and brief\n" + RAIN.replace(";", "; // so\r\n"),
        RAIN.replace("(no)", "default"),
        RAIN.replace(",", ""),
        re.sub(r"\b(rain|grass|yes|no|wet|damp|dry)\b", r'"\1"', RAIN).replace("|", ""),
        re.sub(r"\(no\).*;", 'table .7 .333 .2 .333 .1 .333; property "a = {;}";', RAIN),
        RAIN.encode("utf-16"),
        RAIN.replace("\n", " // so\r"),
    ],
)
def test_dialects_of_bif(text):
    np.testing.assert_allclose(load(text).nodes["grass"].cpt, GRASS)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0.7,", "0.6,", r"grass, given rain = yes, sums to 0\.9"),
        ("0.7,", "high,", "line 5: the table of grass holds 'high'"),
        ("0.7,", "", r"line 5: .* has 2 numbers for \(yes\), not 3"),
        ("(yes) 0.7, 0.2, 0.1;", "", r"has no numbers for \(yes\)"),
        ("(yes)", "(no)", r"two rows for \(no\)"),
        ("(yes)", "(maybe)", r"a row for \(maybe\)"),
        ("| rain", "| snow", "over 'snow'"),
        ("[ 3 ]", "[ 4 ]", "line 3: grass announces 4 states"),
        ("probability ( rain ) { table 0.2, 0.8; }", "", "line 2: rain has no table"),
        ("0.1; }", "0.1;", "line 5: expected a whole"),
    ],
)
def test_faults_are_named(old, new, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        load(RAIN.replace(old, new))


def test_weights_can_be_normalised():
    net = wb.load_network(shared("networks/net/agrum_test1.net"), normalise=True)
    np.testing.assert_allclose(net.nodes["C2"].cpt[1, 1], [29 / 36, 7 / 36])


def test_hugin_classes_numbered_states_and_other_kinds_of_node():
    nodes = """node A { label = "5% \\"up\\""; states = ("" ""); subtype = interval;
               state_values = (0 1 inf); } % a comment with a " in it
               potential (A) { }"""
    node = load(f"class C {{ inputs = (); {nodes} }}").nodes["A"]
    assert (node.label, node.states, node.cpt.tolist()) == (
        '5% "up"',
        ("0 - 1", "1 - inf"),
        [0.5, 0.5],
    )
    with pytest.raises(wb.WorkbenchError, match="continuous nodes 'B'"):
        load(f"net {{ }} {nodes} continuous node B {{ }} utility U {{ }}")
    with pytest.raises(wb.WorkbenchError, match="expression"):
        load(nodes.replace("(A) { }", "(A) { model_data = (Normal (0, 1)); }"))


def genie(kind, body):
    def states(names):
        return "".join(f'<state id="{name}"/>' for name in names)

    return (
        load(f"""<smile><nodes>
        <cpt id="A">{states("abc")}<probabilities>.2 .3 .5</probabilities></cpt>
        <cpt id="B">{states("de")}<probabilities>.5 .5</probabilities></cpt>
        <{kind} id="C">{states("xyz")}<parents>A B</parents>{body}</{kind}>
        </nodes></smile>""")
        .nodes["C"]
        .cpt
    )


def test_deterministic_nodes():
    cpt = genie("deterministic", "<resultingstates>x y z z x y</resultingstates>")
    np.testing.assert_array_equal(cpt, np.eye(3)[[[0, 1], [2, 2], [0, 1]]])


def test_noisy_max_agrees_with_enumerating_the_causes():
    of_a = {1: [0.6, 0.3, 0.1], 2: [0.2, 0.3, 0.5], 0: [0, 0, 1]}
    of_b, leak = {0: [0.1, 0.5, 0.4], 1: [0, 0, 1]}, [0.01, 0.04, 0.95]
    expected = np.zeros((3, 2, 3))
    for a, b, i, j, k in itertools.product(of_a, of_b, *[range(3)] * 3):
        expected[a, b, min(i, j, k)] += of_a[a][i] * of_b[b][j] * leak[k]
    parameters = " ".join(map(str, np.ravel([*of_a.values(), *of_b.values(), leak])))
    body = f"<strengths>1 2 0 0 1</strengths><parameters>{parameters}</parameters>"
    np.testing.assert_allclose(genie("noisymax", body), expected)


def test_saving_tells_what_the_format_cannot_carry(tmp_path):
    shapes = [wb.Membership(kind, (30, 60)) for kind in SHOULDERS.values()]
    net = wb.Network([wb.Node("age", list(SHOULDERS), memberships=shapes, latent=True)])
    told = " ".join(wb.save_network(net, tmp_path / "age.bif.gz"))
    assert re.search("fuzzy states of 'age'.*latent.*simplified names", told)
    assert "simplified" not in " ".join(losses(net, ".xmlbif"))
    assert losses(load(RAIN), ".bif") == []
    with pytest.raises(wb.WorkbenchError, match=r"'\.xdsl'"):
        wb.save_network(net, tmp_path / "age.dsl")
