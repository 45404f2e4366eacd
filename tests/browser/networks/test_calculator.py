"""The calculator file, offline in Chromium, against the library."""

from dataclasses import replace
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import workbench as wb
from benchmarks.inputs.calculators import random_findings, read_calculator
from tests.bayes.decisions.random_diagrams import random_diagram
from tests.shared_data import shared
from workbench.bayes.editing import mark_causal

MARKUP = "</script><img src=x onerror=alert(1)> & <b>"


@pytest.fixture
def page(window):
    tab, troubles = window.new_page(), []
    window.set_offline(True)
    tab.on("request", lambda sent: sent.url.startswith("file:") or troubles.append(sent.url))
    tab.on("pageerror", lambda error: troubles.append(error))
    yield tab
    tab.close()
    window.set_offline(False)
    assert troubles == []


def clinic(**options):
    rng = np.random.default_rng(3)
    ill = rng.random(300) < 0.3
    table = pd.DataFrame(
        {
            "age": rng.normal(50 + 12 * ill, 9).round(3),
            "grade": rng.choice([1, 2, 4], 300) * ~ill + 4 * ill,
            MARKUP: np.where(rng.random(300) < 0.2 + 0.5 * ill, MARKUP, "plain"),
            "smoker": np.where(rng.random(300) < 0.2 + 0.4 * ill, "yes", "no"),
            "ill": np.where(ill, "yes", "no"),
        }
    )
    return wb.learn(wb.suggest_network(table, "ill", structure="naive"), table, **options).network


def watching():
    rng = np.random.default_rng(0)
    ill = rng.random(200) < 0.4
    marker = np.where(rng.random(200) < 0.2 + 0.7 * ill, rng.normal(50 + 9 * ill, 9), np.nan)
    table = pd.DataFrame({"marker": marker, "ill": np.where(ill, "yes", "no")})
    net = wb.suggest_network(table, "ill", not_measured=True)
    return wb.learn(net, table, objective="likelihood").network


def odd_curves():
    rather, about = wb.Modifier("linear", (0.4,)), wb.Modifier("triangular", (0.2, 0.6, 0.9))
    curves = [
        wb.Membership("crisp", (0, 2)),
        wb.Membership("trapezoidal", (2, 2, 3, 5), modifiers=(rather,)),
        wb.Membership("rightshoulder", (6, 9), modifiers=(about,)),
        wb.Membership("linear", (9, 0.3), range=(8, 12)),
    ]
    x = wb.Node("x", list("abcd"), cpt=[0.1, 0.2, 0.3, 0.4], memberships=curves, range=(0, 13))
    y = wb.Node("y", ["yes", "no"], ["x"], [[1, 0], [0.5, 0.5], [0.2, 0.8], [0, 1]])
    return wb.Network([x, y, wb.Node("apart", ["on", "off"], cpt=[1, 0])], target="y")


def check(page, net, evidence):
    shown = read_calculator(page, evidence)
    try:
        beliefs = wb.query(net, evidence)
    except wb.WorkbenchError:
        assert (bool(shown["refusal"]), shown["answer"]) == (True, None), evidence
        return
    assert shown["refusal"] is None, evidence
    expected = [list(beliefs[name].values()) for name in net.nodes]
    assert np.concatenate(shown["bars"]) == pytest.approx(np.concatenate(expected), abs=1e-9)
    if net.target:
        state = shown["outcome"].rpartition("“")[2][:-1]
        found = wb.answer(net, evidence, net.target, state)
        assert shown["answer"] == pytest.approx(
            [found.probability, *(found.interval or ())], abs=1e-7
        )
        changes = wb.contributions(net, evidence, net.target, state).table["change"]
        assert sorted(shown["changes"]) == pytest.approx(sorted(changes), abs=1e-9)


def test_it_answers_and_refuses_as_query_does(page, tmp_path):
    spellings = [
        *({"age": text} for text in ("61", " 61.5", "17,3", "1e9", "-4", "NA", "old?", "inf", "")),
        *({"SMOKER": text} for text in ("Yes", "1", "TRUE", "n", "2", "?")),
        *({"grade": text} for text in ("3", "4.0", "5", "9", "2.5")),
        {"height": "3"},
        {"smoker": "yes", "Smoker": "no"},
    ]
    steps = [{"x": x} for x in np.arange(-1, 14, 0.25).tolist()]
    networks = [
        (clinic(), spellings),
        (clinic(smoothing=0), []),
        (odd_curves(), [*steps, {"apart": "off"}, {"x": 1, "y": "no"}]),
        (wb.load_example("tumour").network, []),
        (watching(), [{"marker": 52}, {"marker": 52, "marker measured": "no"}]),
    ]
    for number, (net, special) in enumerate(networks):
        wb.save_calculator(net, path := tmp_path / f"{number}.html")
        page.goto(path.as_uri())
        for evidence in [*special, *random_findings(net, 6)]:
            check(page, net, evidence)
    net = wb.load_network(shared("networks/bif/insurance.bif.gz"))
    wb.save_calculator(net, path := tmp_path / "insurance.html")
    page.goto(path.as_uri())
    assert path.stat().st_size < 500_000
    for evidence in random_findings(net, 6):
        check(page, net, evidence)


def test_an_intervention_has_the_interval_of_answer(page, tmp_path):
    net = mark_causal(net := clinic(), net.arcs).network
    wb.save_calculator(net, path := tmp_path / "set.html")
    page.goto(f"{path.as_uri()}#age=61&!smoker=yes")
    found = wb.answer(net, {"age": 61}, "ill", "yes", interventions={"smoker": "yes"})
    shown = page.locator(".figure").evaluate("({dataset}) => [+dataset.low, +dataset.high]")
    assert shown == pytest.approx(found.interval, abs=1e-7)


def measurable(diagram):
    """Every other chance node takes a number."""

    def fuzzy(node):
        peaks = range(len(node.states))
        curves = tuple(wb.Membership("triangular", (at - 1, at, at + 1)) for at in peaks)
        return replace(node, memberships=curves, range=(0, peaks[-1]))

    chance = [node for name, node in diagram.nodes.items() if name not in diagram.decisions]
    return diagram.with_nodes(*map(fuzzy, chance[::2]))


def test_a_diagram_gives_the_advice_of_decide(page, tmp_path):
    met = set()
    for seed in range(8):
        net = measurable(random_diagram(seed))
        wb.save_calculator(net, path := tmp_path / f"{seed}.html")
        page.goto(path.as_uri())
        taken = [{name: node.states[-1]} for name, node in net.decisions.items()]
        for evidence in [{}, *taken, *(dict([*e.items()][:3]) for e in random_findings(net, 6))]:
            shown = read_calculator(page, evidence)
            try:
                plan = wb.decide(net, evidence)
            except wb.WorkbenchError:
                assert shown["refusal"], (seed, evidence)
                met.add("refused")
                continue
            assert dict(shown["worths"]) == pytest.approx(plan.options, abs=1e-9), (seed, evidence)
            if plan.decision:
                assert (plan.action or "it depends") in shown["advice"]
                met.add("one action" if plan.action else "it depends")
            beliefs = wb.query(plan.followed, evidence)
            expected = [list(beliefs[name].values()) for name in net.diagram if name in net.nodes]
            assert np.concatenate(shown["bars"]) == pytest.approx(
                np.concatenate(expected), abs=1e-9
            )
    assert met == {"refused", "one action", "it depends"}


def test_a_doctor_fills_it_in_slips_and_comes_back(page, tmp_path):
    net = wb.set_actions(clinic(), {MARKUP: {"yes": 1, "no": 1}, "wait": {"yes": 3, "no": 0}})
    vague = {"age": wb.Term(net.nodes["age"].states[-1]), "grade": wb.Not("1")}
    scenarios = [wb.Scenario(MARKUP, vague, comment=MARKUP)]
    wb.save_calculator(net, path := tmp_path / "risk.html", scenarios=scenarios, title=MARKUP)
    page.goto(f"{path.as_uri()}#smoker=yes&{quote(MARKUP, safe='')}=plain")
    verdict, age = page.get_by_role("status"), page.get_by_role("textbox", name="age")

    def expect_answer(evidence):
        found = wb.answer(net, evidence, "ill", "yes")
        expect(verdict).to_contain_text(f"{found.probability:.1%}")
        expect(verdict).to_contain_text(found.summary.partition("(")[2].partition(")")[0])
        expect(verdict).to_contain_text(f"Recommended: {wb.decide(net, evidence).action} ")

    age.press_sequentially("61,5")
    expect_answer({"smoker": "yes", MARKUP: "plain", "age": 61.5})
    page.get_by_role("group", name="smoker").get_by_role("button", name="yes").dblclick()
    page.reload()
    expect_answer({MARKUP: "plain", "age": 61.5})
    age.fill("615")
    expect(verdict).to_contain_text("No answer. age = 615 is outside its range")
    page.get_by_role("button", name="Retract age").click()
    expect_answer({MARKUP: "plain"})

    page.locator(".scenarios button").click()
    page.reload()
    expect_answer(vague)
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)
