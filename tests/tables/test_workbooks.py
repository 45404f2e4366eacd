import zipfile
from io import BytesIO

import pytest

import workbench as wb
from tests.tables.files import load, report, workbook

CASES = [["age", "ill"], [61, "yes"], [47, "no"]]


@pytest.mark.parametrize(
    "first",
    [
        [["Variable", "Meaning"], ["a", "b"], ["c", "d"], ["e", "f"]],
        [["Name", "Bedeutung"], ["age", "Alter"], ["ill", "krank"]],
    ],
)
def test_a_codebook_is_passed_over(first):
    table = load(workbook(Sheet1=first, Sheet2=CASES, Sheet3=[]))
    assert list(table) == ["age", "ill"]
    assert report(table).endswith("Only the sheet 'Sheet2' was read, not 'Sheet1'.")


def test_further_sheets_are_named_and_can_be_stacked():
    content = workbook(y2023=CASES, y2024=[CASES[0], [55.5, "no"]], other=[["a", "b"], [1, 2]])
    assert "not 'y2024' or 'other'" in report(load(content))
    assert load(content, sheet=["y2023", "y2024"]).to_dict("list") == {
        "age": [61, 47, 55.5],
        "ill": ["yes", "no", "no"],
        "sheet": ["y2023", "y2023", "y2024"],
    }
    with pytest.raises(wb.UnreadableFile, match="differ in their columns"):
        load(content, sheet=["y2023", "other"])


def test_typed_commas_leave_stored_numbers_alone():
    rows = [["a", "b", "c"], ["1,020", "70,5", 1.125], [1.005, "71,5", 2.375]]
    expected = {"a": [1.02, 1.005], "b": [70.5, 71.5], "c": [1.125, 2.375]}
    assert load(workbook(S=rows)).to_dict("list") == expected
    assert load(workbook(S=rows), decimal=",").to_dict("list") == expected
    with pytest.raises(wb.UnreadableFile, match="decimals or thousands"):
        load(workbook(S=[["a", "b"], ["1,020", 1.5], ["1,005", 2]]))


def test_formulas_without_results_are_reported():
    content = workbook(notes=[["Read me"]], S=[["w", "x"], [70, "=A2*2"], [80, "=A3*2"]])
    assert "cells B2, B3: Read as missing: 2 formulas" in report(load(content))
    with zipfile.ZipFile(BytesIO(content)) as old, zipfile.ZipFile(zeros := BytesIO(), "w") as new:
        for member in old.namelist():
            text = old.read(member)
            new.writestr(
                member, text.replace(b"<v></v>", b"<v>0</v>").replace(b"<v />", b"<v>0</v>")
            )
    assert load(zeros.getvalue())["x"].isna().all()


def test_merged_cells_in_opendocument():
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p></table:table-cell>'  # noqa: E501

    gap = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        cell("ward") + cell("age"),
        cell("A", 'table:number-rows-spanned="2"') + cell(61),
        "<table:covered-table-cell/>" + cell(47),
    ]
    body = '<table:table-row table:number-rows-repeated="2"><table:table-cell/></table:table-row>'
    body += "".join(f"<table:table-row>{gap}{row}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<table:table {spaces} table:name="S">{body}</table:table>'
        )
    table = load(content.getvalue())
    assert table.to_dict("list") == {"ward": ["A", "A"], "age": [61, 47]}
    assert "cell C4: A merged cell" in report(table)
