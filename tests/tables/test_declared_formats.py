import gzip
from io import StringIO

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.io import arff

import workbench as wb
from tests.shared_data import each_shared
from tests.tables.files import load, report

HEAD = """% A comment
@RELATION 'a ward'
@attribute 'age in years' INTEGER % whole
@attribute\tpain{'very mild', severe,
   "it's \\"bad\\"", 1}
@attribute remark string
@data
"""


def cells(column):
    return column.astype(object).where(column.notna(), None).tolist()


def test_arff_dense_sparse_and_weighted():
    rows = "007, severe, 'a, b%' % why\n\n?\t1\t?\n{2 x}\n{0 5, 1 'it\\'s \"bad\"', 2 y}, {2.5}\n"
    table = load(HEAD + rows)
    assert {name: cells(column) for name, column in table.items()} == {
        "age in years": [7, None, 0, 5],
        "pain": ["severe", "1", "very mild", 'it\'s "bad"'],
        "remark": ["a, b%", None, "x", "y"],
        "instance weight": [1, 1, 1, 2.5],
    }
    assert list(table["pain"].cat.categories) == ["very mild", "severe", 'it\'s "bad"', "1"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "1,severe\n", "line 8: the row has 2 values where 3"),
        (HEAD + "1,severe,a\nold,severe,a\n", "line 9: 'old' in age in years is not a number"),
        (HEAD + "{7 x}\n", "line 8: a sparse row"),
        (HEAD.replace("string", "relational"), "line 6: 'remark' has the type 'relational'"),
        (HEAD.replace("@data", ""), "needs @attribute lines, and then @data"),
    ],
)
def test_faults_in_arff_are_named(text, cause):
    with pytest.raises(wb.UnreadableFile, match=cause):
        load(text)


@pytest.mark.parametrize("path", each_shared("uci/c*.arff.gz"))
def test_arff_agrees_with_scipy(path):
    theirs, about = arff.loadarff(StringIO(gzip.decompress(path.read_bytes()).decode()))
    for name, (_, ours) in zip(about.names(), wb.load_table(path).items(), strict=True):
        if theirs[name].dtype.kind == "f":
            np.testing.assert_array_equal(ours, theirs[name])
        else:
            assert [c or "?" for c in cells(ours)] == [c.decode().strip("'") for c in theirs[name]]


@pytest.mark.parametrize("ending", ["sav", "dta"])
def test_value_labels_become_states(ending, tmp_path):
    frame = pd.DataFrame(
        {"pain": [3, 1, 2, 1], "age": [61, 99, 47, 90], "mood": [1, 2, 3, 5], "who": list("ab d")}
    )
    labels = {
        "pain": {1: "none", 2: "mild", 3: "sévère"},
        "age": {90: "90 or older", 99: "Refused"},
        "mood": {1: "low", 5: "high"},
    }
    path = tmp_path / f"ward.{ending}"
    write = getattr(pyreadstat, f"write_{ending}")
    write(frame, path, column_labels={"pain": "Pain at rest"}, variable_value_labels=labels)
    table = wb.load_table(path)
    assert {name: cells(column) for name, column in table.items()} == {
        "pain": ["sévère", "none", "mild", "none"],
        "age": [61, None, 47, 90],
        "mood": ["low", "2", "3", "high"],
        "who": ["a", "b", None, "d"],
    }
    assert "'90 = 90 or older' were left out" in report(table)
    pain = wb.suggest_network(table[["pain", "mood"]]).nodes["pain"]
    assert (pain.states, pain.comment) == (("none", "mild", "sévère"), "Pain at rest")


def test_spss_declares_its_own_missing_values(tmp_path):
    frame = pd.DataFrame({"sex": [1, 2, 9], "bmi": [21.5, -8, -9]})
    pyreadstat.write_sav(
        frame,
        tmp_path / "a.sav",
        variable_value_labels={"sex": {1: "m", 2: "f", 9: "Withheld"}},
        missing_ranges={"sex": [9], "bmi": [{"lo": -9, "hi": -1}]},
    )
    table = wb.load_table(tmp_path / "a.sav")
    assert (cells(table["sex"]), cells(table["bmi"])) == (["m", "f", None], [21.5, None, None])
    assert "2 cells with '-9' or '-8'" in report(table)


@pytest.mark.parametrize("kind", ["xport", "por"])
def test_transport_files(kind, tmp_path):
    getattr(pyreadstat, f"write_{kind}")(pd.DataFrame({"AGE": [61.5, 47]}), tmp_path / "a")
    assert wb.load_table(tmp_path / "a").to_dict("list") == {"AGE": [61.5, 47]}


def test_missing_codes_reach_labelled_columns(tmp_path):
    labels = {"sex": {1: "m", 2: "f", 9: "Withheld"}}
    pyreadstat.write_dta(
        pd.DataFrame({"sex": [1, 2, 9]}), tmp_path / "a", variable_value_labels=labels
    )
    assert cells(wb.load_table(tmp_path / "a", missing=[9])["sex"]) == ["m", "f", None]


def test_stata_keeps_labels_beside_missing_values_and_floats_as_entered(tmp_path):
    sex, heat = pd.Categorical(["m", "f", None]), np.float32([37.1, 0.1, np.nan])
    pd.DataFrame({"sex": sex, "heat": heat}).to_stata(tmp_path / "a.dta", write_index=False)
    table = wb.load_table(tmp_path / "a.dta")
    assert (cells(table["sex"]), cells(table["heat"])) == (["m", "f", None], [37.1, 0.1, None])
    pyreadstat.write_dta(
        pd.DataFrame({"sex": [1, "a", 2], "age": [61.5, 40.0, "b"]}),
        tmp_path / "b.dta",
        variable_value_labels={"sex": {1: "m", 2: "f", "a": "refused"}},
        missing_user_values={"sex": ["a"], "age": ["b"]},
    )
    table = wb.load_table(tmp_path / "b.dta")
    assert (cells(table["sex"]), cells(table["age"])) == (["m", None, "f"], [61.5, 40, None])
    assert table["age"].dtype == float
    assert "'.a'" in str(wb.reading_report(table).lines())
