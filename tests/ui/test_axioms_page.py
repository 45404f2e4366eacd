from pathlib import Path

from streamlit.testing.v1 import AppTest

import workbench as wb
from workbench.project.workspace import Workspace
from workbench.ui.axioms import running

PAGE = Path(__file__).parents[2] / "pages" / "axioms.py"


def test_a_large_ontology_waits_for_a_click_and_its_result_goes_out_of_date(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKBENCH_HOME", str(tmp_path))
    monkeypatch.setattr(running, "_RUNS_UNASKED", 100)
    parts = {**wb.load_example("wards").parts, "axioms": {"patterns": ["P12"]}}
    page = AppTest.from_file(str(PAGE), default_timeout=120)
    page.session_state.project = project = Workspace(tmp_path).create("Large", parts)
    assert not page.run().dataframe

    page.button[0].click().run()
    assert list(page.dataframe[0].value.axiom) == ["treatedBy InverseOf treats"]
    assert not page.warning

    project.save(axioms={"patterns": ["P3"]})
    assert "Out of date" in page.run().warning[0].value
