"""Loading a file, suggesting a network and scaling a context all take one judge's answer."""

import pandas as pd
import pytest

import workbench as wb
from workbench.core.files import named_bytes
from workbench.tables import StrayValues
from workbench.tables.columns import MOST_CODES


def attributes(table):
    return list(wb.Context(table).attributes)


@pytest.mark.parametrize("distinct", range(MOST_CODES - 1, 12))
def test_all_agree_on_what_is_a_measurement(distinct):
    table = pd.DataFrame({"score": [*range(distinct)] * 5})
    measured = distinct > MOST_CODES
    assert wb.suggest_network(table).nodes["score"].fuzzy == measured
    assert ("score = 1" not in attributes(table)) == measured
    with_word = named_bytes("a.csv", (table.to_csv(index=False) + "many\n").encode())
    if measured:
        with pytest.raises(StrayValues, match="many"):
            wb.load_table(with_word)
    else:
        assert wb.load_table(with_word)["score"].dtype == "str"


@pytest.mark.parametrize(
    "cells", [("Yes", "no"), ("Y", "N"), ("t", "f"), (True, False), (1.0, 0.0), ("yes", "N")]
)
def test_all_agree_on_what_is_a_yes(cells):
    table = pd.DataFrame({"smokes": [cells[0], cells[1], cells[1], cells[1]]}, index=list("abcd"))
    net = wb.Network([wb.Node("smokes", ["yes", "no"])])
    assert wb.learn(net, table, smoothing=0).network.nodes["smokes"].cpt.tolist() == [0.25, 0.75]
    assert wb.Context(table).table["smokes"].tolist() == [True, False, False, False]


@pytest.mark.parametrize("cells", ["FM", "TN"])
def test_an_initial_beside_other_letters_is_no_answer(cells):
    table = pd.DataFrame({"kind": list(cells * 3)}, index=list("abcdef"))
    assert sorted(attributes(table)) == sorted(f"kind = {cell}" for cell in cells)
    net = wb.suggest_network(table)
    assert not wb.match_columns(net, pd.DataFrame({"kind": ["no"]})).ready


def test_all_agree_on_what_is_an_identifier():
    table = pd.DataFrame({"patient_id": range(1000, 1120, 3), "ill": ["yes", "no"] * 20})
    assert list(wb.review_table(table).network.nodes) == attributes(table) == ["ill"]
