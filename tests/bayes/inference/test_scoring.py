"""What a network says about cases that are not quite like those it was learned from."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from workbench.bayes import editing
from workbench.bayes.columns import UnreadCells
from workbench.bayes.columns.encoding import UnmatchedColumns
from workbench.bayes.inference.evidence import describe
from workbench.bayes.model import origin
from workbench.cli import main

RANDOM = np.random.default_rng(0)
ILL = RANDOM.random(300) < 0.3
CASES = pd.DataFrame(
    {
        "glucose": np.round(RANDOM.normal(95, 10, 300) + ILL * 50),
        "sex": RANDOM.choice(["m", "f"], 300),
        "grade": np.where(ILL, RANDOM.choice([1, 3, 4], 300), RANDOM.choice([0, 1, 3], 300)),
        "y": np.where(ILL, "ill", "well"),
    }
)
NET = wb.learn(wb.suggest_network(CASES, "y"), CASES).network


def ill(evidence, net=NET, **options):
    return wb.query(net, evidence, "y", **options)["y"]["ill"]


@pytest.mark.parametrize("header", ["glucose (mg/dL)", "Glucose [mg/dL]", " GLUCOSE(mg/dL) "])
def test_a_header_matches_through_its_unit(header):
    scores = wb.predict(NET, pd.DataFrame({header: [170]}), "y")
    assert scores["y", "ill"][0] == pytest.approx(ill({"glucose": 170}))
    assert scores.attrs["columns"] == {"glucose": header}


@pytest.mark.parametrize("header", ["glucose (mmol/L)", "glucose (father)", "sugar"])
def test_a_spare_column_beside_a_node_without_one_is_a_question(header):
    net = editing.change_node(NET, "glucose", unit="mg/dL").network
    table = pd.DataFrame({"id": ["A"], header: [170], "sex": ["m"], "grade": [1]})
    with pytest.raises(UnmatchedColumns, match="No column stands for 'glucose'") as question:
        wb.predict(net, table, "y")
    assert question.value.columns == (header,)
    read, skipped = (wb.predict(net, table, "y", fixes=r.value) for r in question.value.remedies)
    assert read["y", "ill"][0] == pytest.approx(ill({"glucose": 170, "sex": "m", "grade": 1}))
    assert skipped["y", "ill"][0] == pytest.approx(ill({"sex": "m", "grade": 1}))


def test_learning_asks_about_a_column_that_nearly_has_a_nodes_name():
    with pytest.raises(UnmatchedColumns, match="glucose_mg"):
        wb.learn(NET, CASES.rename(columns={"glucose": "glucose_mg"}))


@pytest.mark.parametrize(
    ("text", "first", "names"),
    [
        ("id,glucose\nA,170\n,\nC,85\n", "id", ["A", "", "C"]),
        ("id,glucose\n7,170\n,\n9,85\n", "id", ["7", "", "9"]),
        ("glucose,sex\n170,\n,\n85,\n", "row", [1, 2, 3]),
    ],
)
def test_the_command_gives_a_row_for_each_row(tmp_path, capsys, text, first, names):
    model, new, out = (str(tmp_path / name) for name in ("m.ttl", "new.csv", "out.csv"))
    wb.save_ontology(wb.embed_network(wb.Ontology.from_triples([]), NET), model)
    (tmp_path / "new.csv").write_text(text)
    assert main(["predict", model, new, "-o", out]) == 0
    scores = pd.read_csv(out, keep_default_na=False)
    assert scores[first].tolist() == names
    assert scores["y: ill"].tolist() == pytest.approx(
        [ill({"glucose": g}) for g in (170, None, 85)]
    )
    assert "Scored 3 rows from 'glucose'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("column", "value"),
    [("sex", "x"), ("grade", 9), ("glucose", -999), ("glucose", -1), ("glucose", 1700)],
)
def test_a_cell_that_cannot_be_believed_is_missing_and_noted(column, value):
    table = pd.concat([CASES] * 120, ignore_index=True)
    table.loc[35_000, column] = value
    rest = table.drop(columns=[column, "y"]).loc[35_000].to_dict()
    with pytest.warns(UnreadCells, match=f"row 35000. {column}: {value} "):
        assert wb.predict(NET, table, "y")["y", "ill"][35_000] == pytest.approx(ill(rest))
    notes = wb.score_table(NET, table, "y").table["note"]
    assert notes[notes != ""].index.tolist() == [35_000]
    with pytest.raises(wb.WorkbenchError, match=str(value)):
        ill({column: value})


def test_a_column_in_other_words_is_still_refused():
    with pytest.raises(wb.WorkbenchError, match="'female'"):
        wb.predict(NET, CASES.replace({"f": "female"}), "y")


def test_a_grade_that_training_lacked_is_read_by_its_neighbours():
    scores = wb.score_table(NET, pd.DataFrame({"grade": [2, 5]}), "y")
    expected = [ill({"grade": {"1": 0.5, "3": 0.5}}), ill({"grade": 4})]
    assert scores.table["y: ill"].tolist() == pytest.approx(expected)
    assert [ill({"grade": 2}), ill({"grade": 5})] == pytest.approx(expected)
    assert "between 1 and 3" in scores.notes[0]


def test_the_range_follows_the_cases_and_the_users_word():
    low, high = NET.nodes["glucose"].seen
    assert (low, high) == (CASES["glucose"].min(), CASES["glucose"].max())
    assert ill({"glucose": 2 * high - low}) > 0.9
    with pytest.raises(wb.WorkbenchError, match="far outside") as refusal:
        ill({"glucose": 900})
    wider = refusal.value.remedies[0].value["glucose"]
    assert ill({"glucose": 900}, editing.change_node(NET, "glucose", range=wider)) > 0.9
    again = wb.learn(NET, CASES.assign(glucose=CASES["glucose"] * 10)).network
    assert again.nodes["glucose"].seen == (10 * low, 10 * high)


@pytest.mark.parametrize("slips", [[-999] * 30, [-5], [1430], [9999] * 30])
def test_slips_are_noted_and_learned_as_missing(slips):
    dirty, clean = CASES.copy(), CASES.copy()
    dirty.loc[: len(slips) - 1, "glucose"], clean.loc[: len(slips) - 1, "glucose"] = slips, np.nan
    review = wb.review_table(dirty, "y")
    assert f"'{slips[0]}'" in review.table["note"][0]
    fit = wb.learn(review, dirty)
    assert fit.network == wb.learn(wb.suggest_network(clean, "y"), clean).network
    assert "taken as missing" in fit.summary


def test_a_rare_class_far_from_the_rest_is_no_slip():
    table = CASES.copy()
    table.loc[:5, "glucose"] = np.arange(2000, 2600, 100)
    review = wb.review_table(table, "y")
    assert "another unit?" in review.table["note"][0]
    assert wb.learn(review, table).match.observed("glucose") == len(table)


@pytest.mark.parametrize("declared", ["range", "seen", "datatype"])
def test_a_word_is_averaged_over_the_range(declared):
    span = (0, 100) if declared == "datatype" else None
    curves = [wb.Membership(shape, (10, 20), span) for shape in ("leftshoulder", "rightshoulder")]
    known = {} if span else {declared: (0, 100)}
    net = wb.Network([wb.Node("x", ["slight", "marked"], memberships=curves, **known)])
    share = wb.query(net, {"x": wb.Term("marked")})["x"]["marked"]
    assert share == pytest.approx((80 + 10 / 3) / 85, abs=1e-4)


def test_a_measured_node_has_the_value_that_it_was_given():
    found = wb.answer(NET, {"glucose": 130}, "glucose")
    assert found.value == 130
    assert found.summary.endswith("Its value is 130, as given.")


def test_arcs_from_data_are_no_causes_until_they_are_marked():
    setting = {"interventions": {"glucose": 170}}
    with pytest.raises(wb.NotCausal):
        wb.predict(NET, CASES, "y", **setting)
    with pytest.raises(wb.NotCausal, match="Arcs from data are not causes") as refusal:
        wb.answer(NET, {}, "y", **setting)
    assert refusal.value.arcs == (("y", "glucose"),)
    marked = editing.mark_causal(NET, refusal.value.arcs).network
    assert ill({}, marked, **setting) == pytest.approx(ill({}))
    renamed = wb.learn(editing.rename_node(marked, "glucose", "Glucose"), CASES).network
    assert set(origin.associations(renamed)) == set(NET.arcs) - {("y", "glucose")}
    turned = wb.learn(editing.reverse_arc(NET, "y", "glucose"), CASES)
    assert ill({}, turned, **setting) > 0.9
    with pytest.raises(wb.NotCausal):
        ill({}, editing.mark_causal(marked, causal=False), **setting)


def test_cells_in_another_unit_are_refused(tmp_path):
    CASES.assign(glucose=CASES["glucose"].astype(str) + " mg/dL").to_csv(
        tmp_path / "old.csv", index=False
    )
    (tmp_path / "new.csv").write_text("glucose,sex\n9.4 mmol/L,m\n5.1 mmol/L,f\n")
    with pytest.raises(wb.WorkbenchError, match="is in mmol/L, and glucose is in mg/dL"):
        wb.predict(wb.suggest_network(tmp_path / "old.csv", "y"), tmp_path / "new.csv", "y")


@pytest.mark.filterwarnings("ignore:.*new.csv")
def test_a_word_among_measurements_costs_only_its_cell(tmp_path):
    rows = [f"{80 + i},5;f" for i in range(30)]
    (path := tmp_path / "new.csv").write_text("\n".join(["glucose;sex", *rows, "m;m"]))
    scores = wb.score_table(NET, path, "y")
    expected = [ill({"glucose": 109.5, "sex": "f"}), ill({"sex": "m"})]
    assert scores.table["y: ill"][-2:].tolist() == pytest.approx(expected)
    assert scores.notes == {30: "glucose: m fits none of its states, and counts as missing."}


def test_rows_keep_their_numbers_and_labels(tmp_path):
    (path := tmp_path / "new.csv").write_text("glucose,sex\n170,m\n,\n,\n85,f\n90,f\n")
    assert wb.score_table(NET, wb.load_table(path), "y").table["row"].tolist() == [1, 4, 5]
    assert wb.score_table(NET, CASES.iloc[[7, 3]], "y").table["index"].tolist() == [7, 3]


def test_a_word_on_a_node_without_a_range_names_the_span_that_it_took():
    curves = [wb.Membership(shape, (40, 60)) for shape in ("leftshoulder", "rightshoulder")]
    node = wb.Node("rash", ["mild", "marked"], memberships=curves)
    assert "averaged from 35 to 65" in describe(node, wb.Term("marked"))
    assert "averaged" not in describe(replace(node, seen=(0, 90)), wb.Term("marked"))


def test_many_soft_findings_at_once_agree_with_fitting_them_in_turn(monkeypatch):
    random = np.random.default_rng(0)
    curves = wb.Membership("leftshoulder", (0, 1)), wb.Membership("rightshoulder", (0, 1))
    nodes = [wb.Node("y", ["a", "b"], cpt=[0.3, 0.7])]
    for place in range(25):
        parents = ["y", nodes[-1].name][: 1 + bool(place)]
        cpt = random.dirichlet([1, 1], [2] * len(parents))
        nodes.append(wb.Node(f"x{place}", ["low", "high"], parents, cpt, memberships=curves))
    rows = pd.DataFrame(random.uniform(-0.1, 1.1, (6, 25))).add_prefix("x")
    rows = rows.mask(random.random(rows.shape) < 0.1)
    together = wb.predict(wb.Network(nodes), rows, "y", "soft")
    monkeypatch.setattr("workbench.bayes.inference.soft._MANY_NODES", 99)
    assert np.allclose(together, wb.predict(wb.Network(nodes), rows, "y", "soft"), atol=1e-8)
