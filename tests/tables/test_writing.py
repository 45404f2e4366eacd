import csv
from io import BytesIO, StringIO

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import workbench as wb
from workbench.core.files import named_bytes
from workbench.tables import save_table, table_bytes

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=A1", "=-1"]
RISKY = pd.DataFrame({"=name": [*FORMULAS, "-2.5", "+/-"], "change": range(-8, 0)})


def test_no_cell_of_a_csv_is_a_formula_and_numbers_are_untouched():
    header, *rows = csv.reader(StringIO(table_bytes(RISKY).decode()))
    assert header == ["'=name", "change"]
    assert [row[0] for row in rows] == [*(f"'{cell}" for cell in FORMULAS), "-2.5", "+/-"]
    assert [int(row[1]) for row in rows] == list(range(-8, 0))


def test_a_workbook_holds_them_as_text():
    sheet = openpyxl.load_workbook(BytesIO(table_bytes(RISKY, ".xlsx"))).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert [cell.value for cell in sheet["A"]] == ["=name", *RISKY["=name"]]
    assert sheet["B2"].value == -8


def test_names_in_the_index_and_two_level_columns_are_kept(tmp_path):
    columns = pd.MultiIndex.from_product([["lung"], ["yes", "no"]])
    save_table(
        pd.DataFrame([[0.25, 0.75]], pd.Index(["=Ann"], name="who"), columns), tmp_path / "a.csv.gz"
    )
    expected = {"who": ["=Ann"], "lung: yes": [0.25], "lung: no": [0.75]}
    assert wb.load_table(tmp_path / "a.csv.gz").to_dict("list") == expected


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(wb.WorkbenchError, match=r"'\.parquet'"):
        save_table(RISKY, tmp_path / "a.doc")


WORDS = st.text('ab,;"\n=-@温é ', min_size=1, max_size=6).map(lambda text: f"{text}z".strip())
NUMBERS = st.floats(-1e6, 1e6).map(lambda value: round(value) + 0.125)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(st.lists(st.tuples(WORDS, NUMBERS, st.integers(-999, 999)), min_size=1, max_size=6))
def test_tables_survive_a_round_trip(suffix, rows):
    frame = pd.DataFrame(rows, columns=["word", "number", "count"])
    assert_frame_equal(wb.load_table(named_bytes("table", table_bytes(frame, suffix))), frame)
