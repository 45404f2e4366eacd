import json
from dataclasses import replace

import numpy as np
import pytest

import workbench as wb
from tests.bayes import brute_force as brute
from workbench.bayes.analysis.answer import answer
from workbench.bayes.analysis.comparison import compare_methods, compare_scenarios
from workbench.bayes.analysis.contributions import contributions
from workbench.bayes.analysis.explanation import most_probable_explanation
from workbench.bayes.analysis.information import next_observations
from workbench.bayes.analysis.response import response_curve, response_surface
from workbench.bayes.analysis.sensitivity import tornado
from workbench.bayes.inference.engine import exact
from workbench.bayes.inference.scenario import Scenario

METHODS = ["virtual", "distribution", "soft"]
TARGET = "n3"


@pytest.fixture(params=[(seed, method) for seed in range(4) for method in METHODS], ids=str)
def case(request):
    """A network, findings and options; and the network that brute force should ask."""
    seed, method = request.param
    net = cut = brute.random_network(seed, size=6)
    options = {"method": method}
    if seed % 2:
        options["interventions"] = {"n2": "s1"}
        cpt = np.eye(len(net.nodes["n2"].states))[1]
        cut = net.with_nodes(replace(net.nodes["n2"], parents=(), cpt=cpt))
    return net, brute.random_evidence(net, seed, 3, spare=[TARGET, "n2"]), options, cut


def chance(cut, evidence, options):
    return brute.belief(cut, evidence, TARGET, options["method"])[0]


def test_the_answer_gives_the_change_from_the_baseline(case):
    net, evidence, options, cut = case
    found = answer(net, evidence, TARGET, "s0", **options)
    assert found.probability == pytest.approx(chance(cut, evidence, options))
    assert found.baseline == pytest.approx(brute.belief(net, {}, TARGET)[0])
    assert f"{100 * found.probability:.1f}".removesuffix(".0") in found.summary


def test_a_fuzzy_target_has_a_value_with_its_unit():
    shapes = [wb.Membership("triangular", (0, 10, 20)), wb.Membership("triangular", (20, 30, 40))]
    dose = wb.Node(
        "dose", ["low", "high"], "a", [[1, 0], [0.25, 0.75]], memberships=shapes, unit="mg"
    )
    found = answer(wb.Network([wb.Node("a", ["x", "y"]), dose]), {"a": "y"}, "dose")
    assert found.summary == (
        "For dose, the probability of 'high' is 75%, up 37.5 points from a baseline of 37.5%. "
        "The expected value is 25 mg (baseline 17.5 mg)."
    )


def test_each_finding_is_left_out_and_taken_alone(case):
    net, evidence, options, cut = case
    table = contributions(net, evidence, TARGET, "s0", **options).table
    forced = options.get("interventions") or {}
    assert set(table["node"]) == {*evidence, *forced}
    for row in table[table["node"].isin(forced)].itertuples():
        assert row.without == pytest.approx(chance(net, evidence, options))
        assert row.alone == pytest.approx(chance(cut, {}, options))
    for row in table[~table["node"].isin(forced)].itertuples():
        others = {name: finding for name, finding in evidence.items() if name != row.node}
        assert row.without == pytest.approx(chance(cut, others, options))
        assert row.alone == pytest.approx(chance(cut, {row.node: evidence[row.node]}, options))
        assert row.without + row.change == pytest.approx(chance(cut, evidence, options))


def test_a_response_curve_and_its_crisp_step(case):
    net, evidence, options, cut = case
    table = response_curve(net, evidence, TARGET, "n1", points=8, **options).table
    for row in table[table["state"] == "s0"].itertuples():
        best = f"s{brute.likelihood(net.nodes['n1'], row.value).argmax()}"
        assert row.probability == pytest.approx(chance(cut, evidence | {"n1": row.value}, options))
        assert row.crisp == pytest.approx(chance(cut, evidence | {"n1": best}, options))


def test_a_200_point_curve_is_one_batched_call(monkeypatch):
    batches, run = [], exact.posteriors
    monkeypatch.setattr(
        exact, "posteriors", lambda *a, **k: batches.append(a[1].rows) or run(*a, **k)
    )
    response_curve(brute.random_network(0), {"n0": "s0"}, TARGET, "n1")
    assert len(batches) == 2
    assert max(batches) >= 200


def test_a_curve_over_an_intervened_node_sets_it():
    net = brute.random_network(1)
    table = response_curve(net, {}, TARGET, "n2", 5, interventions={"n2": 0.5}).table
    for row in table.itertuples():
        forced = wb.query(net, interventions={"n2": row.value})
        assert row.probability == pytest.approx(forced[TARGET][row.state])


def test_a_value_in_a_gap_breaks_the_curve():
    shapes = [wb.Membership("crisp", (0, 1)), wb.Membership("crisp", (3, 4))]
    x = wb.Node("x", ["a", "b"], memberships=shapes, range=(0, 4))
    net = wb.Network([x, wb.Node("y", ["c", "d"], "x", [[0.9, 0.1], [0.2, 0.8]])])
    for method in METHODS:
        curve = response_curve(net, {}, "y", "x", 5, method=method).table["probability"]
        np.testing.assert_allclose(curve[:5], [0.9, 0.9, np.nan, 0.2, 0.2])


def test_a_heat_map_varies_two_values(case):
    net, evidence, options, cut = case
    table = response_surface(net, evidence, TARGET, "n1", "n5", "s0", 4, **options).table
    assert len(table) == 16
    for x, y, probability in table.itertuples(index=False):
        assert probability == pytest.approx(chance(cut, evidence | {"n1": x, "n5": y}, options))


def every_swing(cut, evidence, options):
    for name, node in cut.nodes.items():
        for *row, state in np.ndindex(node.cpt.shape):
            if name in options.get("interventions", {}) or (len(node.states), state) == (2, 1):
                continue
            ends = []
            for step in (-0.1, 0.1):
                cpt = node.cpt.copy()
                entries, value = cpt[tuple(row)], np.clip(cpt[(*row, state)] + step, 0, 1)
                entries += 1e-100
                entries *= (1 - value) / np.delete(entries, state).sum()
                entries[state] = value
                ends.append(chance(cut.with_tables({name: cpt}), evidence, options))
            yield abs(ends[1] - ends[0])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(3))
def test_the_tornado_finds_the_widest_swings(seed, method):
    zeros = 0.3 * (method == "virtual")
    net = brute.random_network(seed, size=5, most_parents=2, zeros=zeros)
    evidence, options = {"n4": 0.7, "n1": {"s0": 0.3, "s1": 0.6}}, {"method": method}
    table = tornado(net, evidence, TARGET, "s0", top=5, **options).table
    expected = [s for s in sorted(every_swing(net, evidence, options))[::-1][:5] if s > 1e-10]
    assert table["swing"].tolist() == pytest.approx(expected)


def test_the_tornado_leaves_out_what_an_intervention_set():
    net = brute.random_network(1, size=6)
    table = tornado(net, {}, "n5", top=100, interventions={"n2": "s1"}).table
    assert len(table) > 0
    assert "n2" not in set(table["node"])


def test_the_next_observation_has_the_most_mutual_information(case):
    net, evidence, options, cut = case
    table = next_observations(net, evidence, TARGET, "s0", **options).table
    after = brute.posterior(cut, evidence, options["method"])
    assert {*table["node"]} == {*net.nodes} - {TARGET, *evidence, *options.get("interventions", ())}
    assert table["bits"].is_monotonic_decreasing
    for row in table.itertuples():
        pair = brute.marginal(net, after, row.node, TARGET)
        apart = np.outer(pair.sum(axis=1), pair.sum(axis=0))
        assert row.bits == pytest.approx((pair * np.log2(pair / apart)).sum(), abs=1e-9)
        assert row.highest == pytest.approx((pair[:, 0] / pair.sum(axis=1)).max())


def assert_best_combination(found, net, after):
    best = np.unravel_index(after.argmax(), after.shape)
    assert found.states == {name: f"s{state}" for name, state in zip(net.nodes, best, strict=True)}
    assert found.probability == pytest.approx(after.max())


def test_the_explanation_is_the_most_probable_combination(case):
    net, evidence, options, cut = case
    found = most_probable_explanation(net, evidence, **options)
    assert_best_combination(found, net, brute.posterior(cut, evidence, options["method"]))


@pytest.mark.parametrize("approximate", [False, True])
def test_tied_explanations_are_not_mixed(approximate):
    net = wb.Network([wb.Node("a", ["x", "y"]), wb.Node("b", ["x", "y"], "a", [[0, 1], [1, 0]])])
    found = most_probable_explanation(net, approximate=approximate)
    assert found.states["a"] != found.states["b"]
    assert found.probability == pytest.approx(0.5)


def test_methods_and_scenarios_stand_side_by_side():
    net = brute.random_network(2)
    evidence = brute.random_evidence(net, 2, spare=[TARGET])
    for method, rows in compare_methods(net, evidence, TARGET).table.groupby("method"):
        assert [*rows["probability"]] == pytest.approx(brute.belief(net, evidence, TARGET, method))
    scenarios = [Scenario("Seen", evidence, method="soft"), Scenario("Old", {"gone": "s0"})]
    table = compare_scenarios(net, scenarios, TARGET).table.set_index("scenario")
    assert [*table["probability"]["Seen"]] == pytest.approx(
        brute.belief(net, evidence, TARGET, "soft")
    )
    assert table["probability"]["Old"].isna().all()
    assert "no node called 'gone'" in table["note"]["Old"].iloc[0]


def all_analyses(net, evidence, **options):
    return [
        answer(net, evidence, TARGET, **options),
        compare_methods(net, evidence, TARGET, **options),
        compare_scenarios(net, [Scenario("<b>One</b>", evidence)], TARGET, **options),
        contributions(net, evidence, TARGET, **options),
        response_curve(net, evidence, TARGET, "n1", 5, **options),
        response_surface(net, evidence, TARGET, "n1", "n2", points=3, **options),
        tornado(net, evidence, TARGET, top=3, **options),
        next_observations(net, evidence, TARGET, **options),
        most_probable_explanation(net, evidence, **options),
    ]


def test_every_approximate_result_says_so_and_is_exact_on_a_tree():
    net, evidence = brute.random_network(3, 5, most_parents=1), {"n4": "s1", "n0": 0.4}
    pairs = all_analyses(net, evidence), all_analyses(net, evidence, approximate=True)
    for precise, rough in zip(*pairs, strict=True):
        assert (precise.label, rough.figure().layout.title.text) == ("", rough.label)
        assert rough.summary.startswith(precise.summary)
        assert "Approximate" in rough.summary
        numbers = [result.table.select_dtypes("number") for result in (precise, rough)]
        np.testing.assert_allclose(*numbers, atol=1e-7)


@pytest.mark.parametrize(
    "evidence", [{}, {f"n{i}": "s0" for i in range(4)}, {"n1": 0.5, "n2": 0.2}]
)
def test_figures_keep_users_text_as_text(evidence):
    net = brute.random_network(0, 4)
    net = net.replace(
        replace(node, label=f"<b>{node.name}", unit="<b>") for node in net.nodes.values()
    )
    for result in all_analyses(net, evidence):
        assert "<b>" not in str(json.loads(result.figure().to_json()))
        assert "<b>" not in result._repr_html_()
