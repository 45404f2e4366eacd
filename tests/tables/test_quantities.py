import numpy as np
import pytest

import workbench as wb
from tests.tables.files import load, report
from workbench.tables import StrayValues
from workbench.tables.units import unit_of


def column(*cells):
    return load("x,y\n" + "".join(f'"{cell}",a\n' for cell in cells))


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["40%", "55 %", "?", "7.5%"], [40, 55, np.nan, 7.5], "%"),
        (["50 kg", "61,5kg", "72 KG", "80"], [50, 61.5, 72, 80], "kg"),
        (["$50.50", "-$3", "($4.00)", "$1,200.25"], [50.5, -3, -4, 1200.25], "$"),
        (["1.200,50 €", "3,00 €", "12,10 €"], [1200.5, 3, 12.1], "€"),
        (["1 year", "20 years", "31 years"], [1, 20, 31], "years"),
        (["5.1 mmol/L", "<0.5 mmol/L", "7.3 mmol/L"], [5.1, 0.5, 7.3], "mmol/L"),
        (["3 visits", "14 visits", "9 visits"], [3, 14, 9], "visits"),
        (["<5", "12", "> 200", "31", "≤5"], [5, 12, 200, 31, 5], ""),
        (["1", ".", "-", "n.a.", "1"], [1, np.nan, np.nan, np.nan, 1], ""),
        (["950", "1,200", "12,500"], [950, 1200, 12500], ""),
    ],
)
def test_numbers_as_people_type_them(cells, values, unit):
    table = column(*cells)
    np.testing.assert_array_equal(table["x"], values)
    assert unit_of(table, "x").lower() == unit.lower()
    assert "column x" in report(table)


@pytest.mark.parametrize(
    "cells",
    [
        ["10mg", "20mg"] * 4,
        ["0", "1", "2", ">2"] * 3,
        ["<40", "40-60", ">60"],
        ["1st", "2nd", "3rd"],
        ["12A", "13A", "14A"],
        ["1990s", "1980s", "1990s", "1980s"],
        ["+", "-", "+"],
        ["50 kg", "110 lb", "61 kg"],
    ],
)
def test_states_that_hold_digits_stay_text(cells):
    assert column(*cells)["x"].tolist() == cells


def test_one_cell_in_another_unit_is_a_stray():
    with pytest.raises(StrayValues, match="'150 lb' in row 4"):
        column("70.5", "81", "150 lb", "64")


@pytest.mark.parametrize("units", ["years,kg,", "(years),[kg],-", "years,kg,m/f"])
def test_a_row_of_units(units):
    table = load(f"age,weight,sex\n{units}\n61,80.5,m\n47,72,f\n")
    assert table.to_dict("list") == {"age": [61, 47], "weight": [80.5, 72], "sex": ["m", "f"]}
    assert table.attrs["units"] == {"age": "years", "weight": "kg"}


def test_units_become_the_units_of_the_nodes():
    rows = "".join(f"{40 + n}%,{n * 1.5},{'ab'[n > 19]}\n" for n in range(40))
    net = wb.suggest_network(load(f"ef,dose (mg),y\n{rows}"), target="y")
    assert [node.unit for node in net.nodes.values()] == ["%", "mg", ""]


def test_a_node_whose_states_have_units_still_claims_its_cells():
    dose = wb.Node("x", ["10 mg", "20 mg", "40 mg"])
    net = wb.Network([dose, wb.Node("ill", ["yes", "no"], ["x"], cpt=[[1, 0], [0, 1], [0.5, 0.5]])])
    scores = wb.predict(net, column("20 mg", "10 mg", "40 mg"), "ill")
    assert scores.filter(like="yes").iloc[:, 0].tolist() == [0, 1, 0.5]


def test_scoring_knows_the_unit_of_a_node(tmp_path):
    rows = "".join(f"{40 + n} kg,{'ab'[n > 19]}\n" for n in range(40))
    table = load(f"w,y\n{rows}")
    net = wb.learn(wb.suggest_network(table, target="y"), table).network
    assert wb.predict(net, load("w,y\n75 kg,\n"), "y").equals(
        wb.predict(net, load("w,y\n75,\n"), "y")
    )
    with pytest.raises(wb.WorkbenchError, match="is in lb, and w is in kg"):
        wb.predict(net, load("w\n50 lb\n61 lb\n72 lb\n"), "y")
    (tmp_path / "new.csv").write_text("Ward 3\nw,y\n75,a\n")
    with pytest.warns(UserWarning, match="Left out as a title"):
        wb.predict(net, tmp_path / "new.csv", "y")
