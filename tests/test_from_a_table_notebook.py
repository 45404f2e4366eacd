"""The notebook's road from a file to a calculator, with only its first cell changed."""

from pathlib import Path

import nbformat
import pytest

import workbench as wb
from benchmarks.inputs.clinical import PIMA_COLUMNS
from benchmarks.inputs.heart_ontology import COLUMNS
from tests.bridge.ward import untidy_workbook
from tests.shared_data import shared

NOTEBOOK = Path(__file__).parents[1] / "notebooks" / "from_a_table.ipynb"


def heart():
    codebook = {"disease": {"values": "0 = no; 1-4 = yes"}}
    path = shared("tables/heart/processed.cleveland.data")
    return {"path": path, "columns": COLUMNS, "target": "disease", "codebook": codebook}


def pima():
    path = shared("tables/pima-indians-diabetes.csv")
    return {"path": path, "columns": PIMA_COLUMNS, "target": PIMA_COLUMNS[-1]}


def workbook():
    return {"path": untidy_workbook(Path("ward.xlsx")), "target": "Diagnosis"}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("settings", "rows"), [(heart, 303), (pima, 768), (workbook, 160)])
def test_a_file_becomes_a_calculator_that_beats_guessing(settings, rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, *rest = (c.source for c in nbformat.read(NOTEBOOK, 4).cells if c.cell_type == "code")
    names = {}
    exec(first, names)
    names |= settings()
    exec("\n".join(rest), names)
    assert len(names["cases"]) == rows
    assert names["validation"].table["auc"].iloc[0] > 0.78
    assert names["validation"].summary in Path("risk.html").read_text().replace("&#39;", "'")
    assert wb.extract_network(wb.load_ontology("model.ttl")) == names["net"]
