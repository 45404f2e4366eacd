import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import workbench as wb
from workbench.bayes.columns import UnmatchedValues, match_columns, missing_cells, row_evidence
from workbench.bayes.columns.state_lookup import Texts
from workbench.core.files import named_bytes

LEVELS = wb.Membership("leftshoulder", (180, 240)), wb.Membership("triangular", (180, 240, 300))
CHOL = wb.Node(
    "chol", ["normal", "high"], memberships=LEVELS, range=(80, 600), label="Serum cholesterol"
)
NET = wb.Network([CHOL, wb.Node("smoker", ["yes", "no"]), wb.Node("kind", ["a", "b"], latent=True)])
TABLE = pd.DataFrame(
    {
        "id": range(6),
        " Serum_Cholesterol": [0, 0, 200, 400, np.nan, 240],
        "SMOKER": ["yes", "yess", "No", "?", None, "no"],
    }
)


def counts(states, cells):
    fit = wb.learn(
        wb.Network([wb.Node("x", list(states))]), pd.DataFrame({"x": cells}), smoothing=0
    )
    return (fit.network.nodes["x"].cpt * fit.match.observed("x")).round(2).tolist()


@pytest.mark.parametrize(
    ("states", "cells", "expected"),
    [
        ("012", [0.0, 1.0, 1.0, np.nan, 2.0], [1, 2, 1]),
        ("012", ["0.0", "1", "1.0", "", "2"], [1, 2, 1]),
        ("012", pd.array([0, 1, 1, None, 2], "Int64"), [1, 2, 1]),
        (["None", "NA", "null"], ["None", "NA", "NA", "null", "?", None], [1, 2, 1]),
        (["True", "TRUE", "False"], ["True", "TRUE", "TRUE", "false"], [1, 2, 1]),
        (["TRUE", "FALSE"], [True, True, False], [2, 1]),
        (["no", "yes"], [1, 1, 0], [1, 2]),
        (["yes", "no"], ["yes", " yes", "Yes", "\tno", "?", "NA"], [3, 1]),
        (
            ["yes", "no"],
            pd.Categorical(["yes", "no", "yes", None], ["unused", "no", "yes"]),
            [2, 1],
        ),
        (["<5", "5-12", "a, b", "高"], ["<5", "5-12", "a, b", "高", "高"], [1, 1, 1, 2]),
        (["1", "01", "1_0", "10"], ["1", "01", "01", "1_0", "10.0"], [1, 2, 1, 1]),
    ],
)
def test_cells_as_users_write_them(states, cells, expected):
    assert counts(states, cells) == pytest.approx(expected, abs=0.02)


def test_states_that_look_missing_survive_a_file(tmp_path):
    path = tmp_path / "cases.csv"
    path.write_text("x,y\nNone,1\nNA,None\nnull,2\n,1\nNone,None\n")
    net = wb.Network([wb.Node("x", ["None", "NA", "null"]), wb.Node("y", ["None", "1", "2"])])
    for table in (path, wb.load_table(path)):
        assert match_columns(net, table).table["observed"].tolist() == [4, 5]


def test_the_match_counts_what_does_not_fit():
    match = match_columns(NET, TABLE)
    assert match.columns == {"chol": " Serum_Cholesterol", "smoker": "SMOKER"}
    assert match.unused == ("id",)
    assert match.table.iloc[:, 2:].to_numpy().tolist() == [
        [2, 1, 0, 1, 2],
        [3, 2, 1, 0, 0],
        [0, 6, 0, 0, 0],
    ]
    assert match.problems[["value", "problem", "count"]].to_numpy().tolist() == [
        ["0", "out of range", 2],
        ["400", "in gap", 1],
        ["yess", "unknown", 1],
    ]
    assert match.problems["suggestion"].iloc[-1] == "yes"
    assert not match.ready
    assert missing_cells(NET, TABLE).sum().tolist() == [4, 3]


def test_unusable_cells_stop_learning_until_a_remedy_is_taken():
    with pytest.raises(UnmatchedValues, match=r"(?s)'400'.*gap.*'yess'.*fixes=") as refusal:
        wb.learn(NET, TABLE)
    assert "fixes=" not in refusal.value.cause
    remedy = refusal.value.remedies[-1]
    assert wb.learn(NET, TABLE, **{remedy.keyword: remedy.value}).match.observed("smoker") == 3


@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize(
    "fixes",
    [
        {"values": {"chol": {"0": None, "400": "high"}, "smoker": {"yess": "yes"}}},
        {
            "values": {"chol": {"400": 240}, "smoker": {"YESS": "yes"}},
            "missing": {"chol": ["out of range"]},
        },
    ],
)
def test_fixes_give_the_clean_tables_result(fixes, as_text):
    table, fixes = TABLE.astype("str") if as_text else TABLE, json.loads(json.dumps(fixes))
    clean = pd.DataFrame(
        {
            "chol": [None, None, 200, 240, None, 240],
            "smoker": ["yes", "yes", "no", None, None, "no"],
        }
    )
    assert match_columns(NET, table, fixes).problems.empty
    assert wb.learn(NET, table, fixes=fixes).network == wb.learn(NET, clean).network
    pd.testing.assert_frame_equal(wb.predict(NET, table, fixes=fixes), wb.predict(NET, clean))
    assert row_evidence(NET, table, 1, fixes) == {"smoker": "yes"}


def test_values_out_of_range_count_as_missing():
    fit = wb.learn(NET, pd.DataFrame({"chol": [0, 200]}))
    assert "In 'chol', 1 value is out of range, and taken as missing" in fit.summary


def test_columns_can_be_chosen_and_ignored():
    fixes = {"columns": {"id": "chol", "SMOKER": None}}
    assert match_columns(NET, TABLE, fixes).columns == {"chol": "id"}


@pytest.mark.parametrize(
    ("table", "fixes", "message"),
    [
        (pd.DataFrame([[1, 2]], columns=["chol", "chol"]), None, "all stand for"),
        (TABLE, {"value": {}}, "Did you mean 'values'"),
        (TABLE, {"values": {"smoker": {"yess": "sure"}}}, "no state of smoker called 'sure'"),
        (TABLE, {"missing": {"smoker": ["odd"]}}, "kind of problem"),
        ([1, 2], None, "must be a DataFrame"),
        ("absent.parquet", None, "Cannot read absent.parquet"),
    ],
)
def test_bad_input_is_named(table, fixes, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        match_columns(NET, table, fixes)


WORDS = st.builds(
    lambda a, b, c: "p" * a + b + "q" * c,
    st.integers(0, 10),
    st.text("ab\0é", max_size=2),
    st.integers(0, 10),
)


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.lists(WORDS, min_size=2, max_size=8, unique=True), st.data())
def test_texts_are_recognised_from_their_bytes(words, data):
    known = words[data.draw(st.integers(0, 1)) :]
    cells = data.draw(st.lists(st.sampled_from([None, *words]), min_size=4, max_size=40))
    found = Texts(known).find(pd.array(cells, "str")[3:])
    if {*cells[3:]} <= {None, *known}:
        assert found.tolist() == [-1 if cell is None else known.index(cell) for cell in cells[3:]]
    else:
        assert found is None


def test_a_state_called_na_beside_numbers_survives_load_table():
    net = wb.Network([wb.Node("x", ["NA", "1", "2"]), wb.Node("y", ["1", "2"])])
    table = wb.load_table(named_bytes("a.csv", b"x,y\nNA,1\nNA,NA\n1,1\n2,2\n"))
    fit = wb.learn(net, table, smoothing=0)
    assert fit.network.nodes["x"].cpt == pytest.approx([0.5, 0.25, 0.25])
    assert row_evidence(net, table, 1) == {"x": "NA"}
    with pytest.raises(wb.WorkbenchError, match=r"text=\['x'\]"):
        wb.learn(net, wb.load_table(named_bytes("a.csv", b"x,y\nNA,1\n,1\n1,1\n2,2\n")))


def test_composed_and_decomposed_accents_are_one_name():
    net = wb.Network([wb.Node("r\xe9gion", ["Z\xfcrich", "Bern"])])
    table = pd.DataFrame({"re\u0301gion": ["Zu\u0308rich"]})
    assert row_evidence(net, table, 0) == {"r\xe9gion": "Z\xfcrich"}
