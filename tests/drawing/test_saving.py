import pytest

import workbench as wb
from workbench.drawing.chrome import has_chrome

STARTS = {"png": b"\x89PNG", "svg": b"<svg", "pdf": b"%PDF"}
needs_chrome = pytest.mark.skipif(not has_chrome(), reason="Chromium renders it, and is missing.")


@pytest.mark.parametrize("ending", ["png", "svg"])
def test_a_drawing_is_saved_in_each_format(tmp_path, ending):
    wb.save_figure(wb.draw_network(wb.load_example("cancer").network), tmp_path / f"a.{ending}")
    assert (tmp_path / f"a.{ending}").read_bytes().startswith(STARTS[ending])


@needs_chrome
@pytest.mark.parametrize("ending", ["svg", "pdf"])
def test_a_results_chart_is_saved(tmp_path, ending):
    found = wb.answer(wb.load_example("cancer").network, {"coma": "yes"}, "cancer")
    wb.save_figure(found, tmp_path / f"a.{ending}")
    content = (tmp_path / f"a.{ending}").read_bytes()
    assert content.startswith(STARTS[ending])
    assert ending == "pdf" or b"42.5%" in content


def test_other_things_and_endings_are_refused(tmp_path):
    net = wb.load_example("cancer").network
    with pytest.raises(wb.WorkbenchError, match="not DataFrame"):
        wb.save_figure(net.table, tmp_path / "a.png")
    with pytest.raises(wb.WorkbenchError, match=r"'\.jpg'"):
        wb.save_figure(wb.draw_network(net), tmp_path / "a.jpg")
    assert not [*tmp_path.iterdir()]


@needs_chrome
def test_a_drawings_pdf_has_text_and_no_picture():
    content = wb.draw_network(wb.load_example("cancer").network).content(".pdf")
    assert b"/FontFile" in content
    assert b"/Subtype /Image" not in content
