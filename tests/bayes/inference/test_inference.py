import numpy as np
import pyagrum as gum
import pytest

import workbench as wb
from benchmarks.inputs.networks import agrum_twin, findings, sample
from tests.bayes import brute_force as brute
from tests.shared_data import each_shared, shared
from workbench import limits
from workbench.core.errors import ImpossibleEvidence, NoConvergence, TooLarge

METHODS = ["virtual", "distribution", "soft"]
YES_NO = ("yes", "no")


@pytest.fixture
def asia():
    return wb.load_network(shared("networks/bif/asia.bif.gz"))


def grid(side):
    """Each node depends on the one above and the one to its left."""
    rng, nodes = np.random.default_rng(0), []
    for row, column in np.ndindex(side, side):
        parents = [f"{r},{c}" for r, c in ((row - 1, column), (row, column - 1)) if min(r, c) >= 0]
        cpt = rng.dirichlet([1, 1], (2,) * len(parents))
        nodes.append(wb.Node(f"{row},{column}", YES_NO, parents, cpt))
    return wb.Network(nodes)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(15))
def test_posteriors_agree_with_brute_force(seed, method):
    net = brute.random_network(seed, size=8)
    evidence = brute.random_evidence(net, seed)
    after, beliefs = brute.posterior(net, evidence, method), wb.query(net, evidence, method=method)
    for name in net.nodes:
        expected = pytest.approx(brute.marginal(net, after, name), abs=1e-10)
        assert [*beliefs[name].values()] == expected
        assert [*wb.query(net, evidence, name, method)[name].values()] == expected


@pytest.mark.parametrize("seed", range(40))
def test_zeros_give_the_right_answer_or_a_minimal_conflict(seed):
    net = brute.random_network(seed, size=8, zeros=0.6)
    evidence = brute.random_evidence(net, seed, 6)
    if brute.weighted(net, evidence).any():
        for method in METHODS[:2]:
            found = [*wb.query(net, evidence, ["n2"], method)["n2"].values()]
            assert found == pytest.approx(brute.belief(net, evidence, "n2", method), abs=1e-12)
        return
    with pytest.raises(ImpossibleEvidence) as caught:
        wb.query(net, evidence, ["n2"])
    culprits = {name: evidence[name] for name in caught.value.findings}
    assert not brute.weighted(net, culprits).any()
    for spared in culprits:
        assert spared in str(caught.value)
        assert brute.weighted(net, {n: f for n, f in culprits.items() if n != spared}).any()


@pytest.mark.parametrize("path", each_shared("networks/bif/*"))
def test_posteriors_agree_with_pyagrum(path):
    net = wb.load_network(path)
    twin, rng = agrum_twin(net), np.random.default_rng(1)
    for row, share in zip(findings(sample(net, 2)), (0.15, 0.6), strict=True):
        evidence = {name: state for name, state in row.items() if rng.random() < share}
        peer = gum.LazyPropagation(twin)
        peer.setEvidence(evidence)
        if vague := next((name for name in net.nodes if name not in evidence), None):
            evidence[vague] = rng.uniform(0.1, 1, len(net.nodes[vague].states)).tolist()
            peer.addEvidence(vague, evidence[vague])
        for name, belief in wb.query(net, evidence).items():
            np.testing.assert_allclose([*belief.values()], peer.posterior(name).tolist(), atol=1e-9)


@pytest.mark.parametrize(
    ("method", "one", "two"),
    [
        ("virtual", 0.110602, 0.159583),
        ("distribution", 0.342469, 0.383835),
        ("soft", 0.342469, 0.396329),
    ],
)
def test_the_reference_values_on_asia(asia, method, one, two):
    evidence = {"xray": {"yes": 0.7, "no": 0.3}}
    for expected in (one, two):
        belief = wb.query(asia, evidence, method=method)["lung"]["yes"]
        assert type(belief) is float
        assert belief == pytest.approx(expected, abs=5e-7)
        evidence["dysp"] = {"yes": 0.8, "no": 0.2}


@pytest.mark.parametrize("seed", range(5))
def test_the_weighted_method_is_the_virtual_method(seed):
    net = brute.random_network(seed)
    evidence = brute.random_evidence(net, seed, spare=["n0"])
    joints = [(brute.weighted(net, e), mu) for e, mu in brute.crisp_combinations(net, evidence)]
    above = sum(mu * brute.marginal(net, joint, "n0") for joint, mu in joints)
    below = sum(mu * joint.sum() for joint, mu in joints)
    assert [*wb.query(net, evidence)["n0"].values()] == pytest.approx(above / below, abs=1e-12)


def test_soft_evidence_shows_as_the_marginal_or_names_what_cannot(asia):
    beliefs = wb.query(asia, {"smoke": [0.2, 0.8], "dysp": [7, 3]}, method="soft")
    assert (beliefs["smoke"]["yes"], beliefs["dysp"]["yes"]) == pytest.approx((0.2, 0.7))
    with pytest.raises(NoConvergence, match=r"lung is.*either is") as caught:
        wb.query(asia, {"lung": [0.9, 0.1], "asia": [1, 1], "either": [0.1, 0.9]}, method="soft")
    assert "asia" not in str(caught.value)


@pytest.mark.parametrize("slip", [1e-2, 1e-4, 1e-7])
def test_soft_evidence_is_met_across_nearly_deterministic_arcs(slip):
    cpt = [[1 - slip, slip], [slip, 1 - slip]]
    net = wb.Network([wb.Node("a", YES_NO), *(wb.Node(n, YES_NO, ["a"], cpt) for n in "bcd")])
    shares = {"a": 0.7, "b": 0.6999, "c": 0.7002, "d": 0.5}
    beliefs = wb.query(net, {name: [p, 1 - p] for name, p in shares.items()}, method="soft")
    assert {name: beliefs[name]["yes"] for name in shares} == pytest.approx(shares, abs=1e-8)


@pytest.mark.parametrize("weak", [False, True])
def test_a_thousand_children_that_disagree_do_not_underflow(weak):
    """The first half alone puts one state 1e1500 behind; the second half brings it back."""
    table = [[0.999, 0.001], [0.001, 0.999]]
    children = [wb.Node(f"c{i}", YES_NO, ["root"], table) for i in range(1000)]
    net = wb.Network([wb.Node("root", YES_NO, cpt=[0.3, 0.7]), *children])
    said = ([1, 1e-4], [1e-4, 1]) if weak else YES_NO
    evidence = {f"c{i}": said[i >= 500] for i in range(1000)}
    assert wb.query(net, evidence)["root"]["yes"] == pytest.approx(0.3, abs=1e-9)


def test_a_long_chain_of_unlikely_findings_does_not_underflow():
    nodes = [wb.Node("h0", YES_NO, cpt=[0.3, 0.7])]
    for i in range(1, 601):
        nodes.append(wb.Node(f"h{i}", YES_NO, [f"h{i - 1}"], np.eye(2)))
        nodes.append(wb.Node(f"o{i}", YES_NO, [f"h{i}"], [[0.999, 0.001], [0.001, 0.999]]))
    evidence = {f"o{i}": YES_NO[i > 300] for i in range(1, 601)}
    assert wb.query(wb.Network(nodes), evidence)["h17"]["yes"] == pytest.approx(0.3, abs=1e-9)


def test_a_dense_network_is_refused_but_its_easy_questions_are_answered():
    net = grid(36)
    with pytest.raises(TooLarge, match=r"largest clique ties \d+ nodes.*approximate"):
        wb.query(net, {"35,35": "yes"}, "0,0")
    first = net.nodes["0,0"].cpt @ net.nodes["0,1"].cpt
    assert wb.query(net, targets="0,1")["0,1"]["yes"] == pytest.approx(first[0])
    screened = wb.query(net, {"34,35": "no", "35,34": "yes"}, "35,35")
    assert screened["35,35"]["yes"] == pytest.approx(net.nodes["35,35"].cpt[1, 0, 0])
    assert wb.query(net, {"35,35": "yes"}, approximate=True).label.startswith("Approximate")


def test_too_many_combinations_are_refused_unless_an_estimate_is_accepted(monkeypatch):
    net = brute.random_network(0, size=12)
    evidence = {f"n{i}": 0.3 + i / 30 for i in range(1, 12)}
    precise = wb.query(net, evidence, method="distribution")
    monkeypatch.setattr(limits, "COMBINATIONS", 1000)
    with pytest.raises(TooLarge, match="samples="):
        wb.query(net, evidence, method="distribution")
    rough = wb.query(net, evidence, method="distribution", samples=500)
    assert "2,048 combinations" in rough.label
    assert rough["n0"] == pytest.approx(precise["n0"], abs=0.02)


def test_a_query_leaves_nothing_behind(asia):
    before = wb.query(asia)
    wb.query(asia, {"smoke": "yes", "xray": [0.2, 0.8]}, method="soft", interventions={"tub": "no"})
    assert wb.query(asia) == before


def test_an_intervention_says_nothing_about_causes(asia):
    forced = wb.query(asia, interventions={"lung": "yes"})
    assert forced["smoke"]["yes"] == pytest.approx(0.5)
    assert forced["xray"]["yes"] == pytest.approx(0.98)
    assert forced.network.nodes["lung"].parents == ()
    assert wb.query(asia, {"lung": "yes"})["smoke"]["yes"] > 0.9
    with pytest.raises(wb.WorkbenchError, match="both observed and set"):
        wb.query(asia, {"lung": "no"}, interventions={"lung": "yes"})


def test_beliefs_are_a_mapping_that_shows_itself(asia):
    beliefs = wb.query(asia, {"smoke": "yes"}, ["lung", "Bronc"])
    assert list(beliefs) == ["lung", "bronc"]
    assert beliefs.table.shape == (4, 3)
    assert "smoke is yes" in beliefs._repr_html_()
    assert beliefs.get("tub") is None
    with pytest.raises(wb.WorkbenchError, match="no target of this query called 'tub'"):
        beliefs["tub"]


def test_the_smallest_networks():
    assert dict(wb.query(wb.Network())) == {}
    net = wb.Network([wb.Node("only", ["one"]), wb.Node("wide", map(str, range(300)), ["only"])])
    assert wb.query(net, {"wide": 7})["only"] == {"one": 1}
    assert wb.query(net)["wide"]["299"] == pytest.approx(1 / 300)
