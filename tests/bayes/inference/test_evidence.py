import json

import numpy as np
import pytest

import workbench as wb
from workbench.bayes.inference.evidence import METHODS, Not, Term, describe, weights
from workbench.bayes.inference.scenario import Scenario
from workbench.fuzzy.membership import Modifier

YOUNG, OLD = wb.Membership("leftshoulder", (20, 60)), wb.Membership("rightshoulder", (20, 60))
VERY = Modifier("linear", (3,))
AGE = wb.Node(
    "age", ["young", "old"], memberships=[YOUNG, OLD], range=(0, 100), unit="years", label="Age"
)
GAPPED = [wb.Membership("triangular", (0, 1, 2)), wb.Membership("triangular", (4, 5, 6))]
NET = wb.Network(
    [
        AGE,
        wb.Node("pain", ["none", "mild", "bad"], ["age"], [[0.6, 0.3, 0.1], [0.2, 0.3, 0.5]]),
        wb.Node("dose", ["low", "high"], memberships=GAPPED),
    ]
)


@pytest.mark.parametrize(
    ("finding", "words"),
    [
        (" OLD", "Age is old"),
        (50, "Age is 50 years (young 0.25, old 0.75)"),
        ("50", "Age is 50 years (young 0.25, old 0.75)"),
        (np.int64(90), "Age is 90 years (old 1)"),
        ({"young": 1, "old": 4}, "Age is uncertain (young 0.25, old 1)"),
        (Not("young"), "Age is not young"),
        (Term("old"), "Age is old (young 0.11, old 0.89)"),
        (np.nan, "Age is not known"),
    ],
)
def test_each_finding_has_plain_words(finding, words):
    assert describe(AGE, finding) == words


def test_a_term_is_the_likelihood_of_its_values():
    x = np.linspace(0, 100, 100_001)
    cover = VERY(OLD(x))
    very_old = weights(AGE, Term("old", VERY, "very"))
    assert very_old == pytest.approx(cover @ AGE.degrees(x) / cover.sum(), abs=1e-3)
    assert very_old[1] > weights(AGE, Term("old"))[1]


@pytest.mark.parametrize("method", METHODS)
def test_ruling_a_state_out_is_the_same_under_every_method(method):
    beliefs = wb.query(NET, {"pain": Not("none")}, method=method)
    assert beliefs["age"]["old"] == pytest.approx(0.8 / 1.2)


def test_nan_is_missing_but_a_state_called_none_is_not():
    assert wb.query(NET, {"age": np.nan, "pain": None, "dose": "?"}) == wb.query(NET)
    assert wb.query(NET, {"pain": "None"})["age"]["young"] == pytest.approx(0.75)


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ({"dose": 3}, "dose = 3 falls in a gap"),
        ({"age": np.inf}, "gap"),
        ({"agee": 3}, "Did you mean 'age'"),
        ({"pain": "mildd"}, "Did you mean 'mild'"),
        ({"pain": 2.5}, "no state of pain called 2.5"),
        ({"pain": {"mild": -1}}, "0 or more"),
        ({"pain": {"mild": np.nan}}, "0 or more"),
        ({"pain": {"mild": 0}}, "any weight"),
        ({"pain": [1, 2]}, "a weight for each"),
        ({"pain": Not("none", "mild", "bad")}, "Every state"),
        ({"pain": Term("mild")}, "no fuzzy states"),
        ({"age": 3, "Age": 4}, "two findings"),
        (["age"], "must be a dictionary"),
    ],
)
def test_a_bad_finding_is_named(evidence, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.query(NET, evidence)


@pytest.mark.parametrize(
    "finding",
    [
        "old",
        41.5,
        np.int64(41),
        {"young": 0.2, "old": 0.5},
        [0.2, 0.5],
        Not("old"),
        Term("old", VERY, "very"),
        Term(wb.Membership("triangular", (30, 40, 50), (0, 99), (VERY,), "urn:x#Forty")),
    ],
)
def test_a_scenario_survives_json(finding):
    scenario = Scenario("Mr 李", {"age": finding}, {"dose": 1.0}, "soft", "as seen")
    assert Scenario.from_json(json.loads(json.dumps(scenario.to_json()))) == scenario


def test_the_stored_form_of_a_scenario_still_opens():
    evidence = {
        "a": {"state": "x"},
        "b": {"value": 2.5},
        "c": {"weights": {"x": 0.5}},
        "d": {"not": ["x"]},
        "e": {
            "term": {
                "state": "old",
                "modifier": {"shape": "linear", "parameters": [3]},
                "hedge": "very",
            }
        },
    }
    opened = Scenario.from_json({"name": "n", "evidence": evidence}).evidence
    assert [*opened.values()] == ["x", 2.5, {"x": 0.5}, Not("x"), Term("old", VERY, "very")]
