import csv
import gzip
import zipfile
from io import BytesIO, StringIO

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import workbench as wb
from tests.shared_data import each_shared
from tests.tables.files import load, report, workbook
from workbench.tables import StrayValues

ROWS = [
    ["age", "weight", "smoker", "city"],
    ["61", "80.5", "yes", "Besançon"],
    ["47", "", "no", "Paris, Hôpital"],
    ["55", "72.25", "", "Besançon"],
    ["38", "-1.5", "no", "Orléans"],
]
CLEAN = pd.DataFrame(
    {
        "age": [61, 47, 55, 38],
        "weight": [80.5, np.nan, 72.25, -1.5],
        "smoker": ["yes", "no", None, "no"],
        "city": [row[3] for row in ROWS[1:]],
    }
)


def written(rows=ROWS, change=str, **dialect):
    text = StringIO()
    csv.writer(text, **dialect).writerows([map(change, row) for row in rows])
    return text.getvalue()


CELLS = [list(CLEAN), *CLEAN.astype(object).where(CLEAN.notna(), None).to_numpy().tolist()]
SAVED = {
    "plain": written(),
    "tabs": written(delimiter="\t"),
    "bars": written(delimiter="|"),
    "all quoted": written(quoting=csv.QUOTE_ALL),
    "old Mac lines": written(lineterminator="\r"),
    "semicolons and decimal commas": written(change=lambda c: c.replace(".", ","), delimiter=";"),
    "quoted decimal commas": written(change=lambda cell: cell.replace(".", ",")),
    "separator hint": "sep=;\n" + written(delimiter=";"),
    "title": "Ward 3\n\n" + written(),
    "padded titles": written([["Ward 3", "", "", ""], ["Printed", "Monday", "", ""], *ROWS]),
    "title with commas": "Ward 3, east, spring, 2020, final\n" + written(),
    "empty rows": written([[], ROWS[0], [""] * 4, *ROWS[1:3], [" "], *ROWS[3:], [], []]),
    "empty columns": written([["", *row, "", ""] for row in ROWS]),
    "spaces and tabs": written(change=lambda cell: f"\t{cell} \xa0"),
    "question marks": written(change=lambda cell: cell or "?"),
    "totals": written([*ROWS, ["Total", "151.25", "", ""]]),
    "mean and SD": written([*ROWS, [], ["Mean", "50.4", "", ""], ["SD", "36.8", "", ""]]),
    "footnotes": written([*ROWS, [], ["Source: ward 3"], ["* in kg"]]),
    "repeated header": written([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "Markdown fence": f"```csv\n{written()}```\n",
    "gzip": gzip.compress(written().encode()),
    "Excel": workbook(notes=[["Read me"]], cases=[["Ward 3"], [], *CELLS]),
    "Parquet": CLEAN.to_parquet(),
    **{name: written().encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
}
REPORTED = {
    "separator hint": "row 1: Left out as a title",
    "title": "row 1: Left out as a title above the table: 'Ward 3'",
    "padded titles": "rows 1, 2: Left out as a title",
    "title with commas": "row 1: Left out as a title",
    "empty rows": "rows 3, 6: Left out as blank",
    "totals": "row 6: Left out as totals",
    "mean and SD": "rows 7, 8: Left out as totals or other summaries of the cases (Mean, SD)",
    "footnotes": "rows 7, 8: Left out as notes",
    "repeated header": "row 4: Left out as a repeat",
    "Excel": "Only the sheet 'cases' was read, not 'notes'",
    "utf-16": "read as UTF-16",
    "utf-16-be": "read as utf-16-be",
    "cp1252": "read as Windows-1252",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_saved_gives_the_clean_table(form):
    table = load(SAVED[form])
    assert_frame_equal(table, CLEAN)
    assert REPORTED[form] in report(table) if form in REPORTED else not report(table)


@pytest.mark.parametrize("path", each_shared("tables/heart/*.data", "tables/*.csv"))
def test_files_without_a_header_keep_their_first_row(path):
    expected = pd.read_csv(path, header=None)
    np.testing.assert_array_equal(wb.load_table(path).to_numpy(float), expected.to_numpy(float))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("5.1,setosa\n4.9,virginica\n", ["column 1", "column 2"]),
        ("yes,no\nno,no\nyes,yes\n", ["column 1", "column 2"]),
        ("smoke,lung\nyes,no\nno,no\n", ["smoke", "lung"]),
        ("name,2019,2020\na,1,2\nb,3,4\n", ["name", "2019", "2020"]),
        (",a,b\no1,x,\no2,,x\n", ["column 1", "a", "b"]),
        ('"a","b"\n"1",5,6\n"2",7,8\n', ["column 1", "a", "b"]),
        ("a,b\n", ["a", "b"]),
    ],
)
def test_headers(text, names):
    assert list(load(text)) == names


@pytest.mark.parametrize("rows", [ROWS, ROWS[1:]])
def test_given_names_serve_with_or_without_a_header(rows):
    assert_frame_equal(
        load(written(rows), columns=list("abcd")), CLEAN.set_axis(list("abcd"), axis=1)
    )


def test_words_that_may_be_states_stay_text():
    table = load(
        "word,code,size,id\nNone,0,NA,007\nNA,None,2.5,008\nnull,1,null,009\nTRUE,1,3,010\n"
    )
    assert table["word"].tolist() == ["None", "NA", "null", "TRUE"]
    assert table["code"].tolist() == ["0", "None", "1", "1"]
    assert table["id"].tolist() == ["007", "008", "009", "010"]
    np.testing.assert_array_equal(table["size"], [np.nan, 2.5, np.nan, 3])
    assert table.attrs["missing_marks"] == {"size": ["NA", "null"]}


def test_a_stray_word_is_shown_with_its_row_and_can_be_marked_missing():
    text = "Ward 3\nage,sex\n61,f\n\nold,m\n47,f\n-9,m\n"
    with pytest.raises(StrayValues, match="'old' in row 5 of age") as caught:
        load(text)
    assert caught.value.cells.to_numpy().tolist() == [[5, "age", "old"]]
    np.testing.assert_array_equal(load(text, missing=["Old", -9])["age"], [61, np.nan, 47, np.nan])
    kept = load(text, text=["age"])
    assert kept["age"].tolist() == ["61", "old", "47", "-9"]


@pytest.mark.parametrize(
    "content",
    ["a,b\n-9.0,1\n2.5,1\n", pd.DataFrame({"a": [-9, 2.5]}).to_parquet()],
    ids=["CSV", "Parquet"],
)
def test_a_number_can_mean_missing(content):
    np.testing.assert_array_equal(load(content, missing=[-9])["a"], [np.nan, 2.5])


def test_an_error_in_a_sheet_does_not_vanish():
    with pytest.raises(StrayValues, match="'#DIV/0!' in row 4"):
        load(workbook(a=[[], ["bmi", "n"], [20.5, 1], ["#DIV/0!", 1], [31.5, 1], [22.0, 2]]))


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ("a;b\n1.234;2,5\n12.000;3\n", {}, [1234, 12000]),
        ("a;b\n1,500;x\n2,250;y\n", {}, [1.5, 2.25]),
        ('a,b\n"1,500",x\n"2,250.5",y\n', {}, [1500, 2250.5]),
        ('a,b\n"1,500",x\n"2,250",y\n', {"decimal": ","}, [1.5, 2.25]),
        ("a,b\n1.500,x\n−2.250,y\n", {}, [1.5, -2.25]),
        ("a;b\n1 500;x\n2'250;y\n", {}, [1500, 2250]),
    ],
)
def test_decimal_and_thousands_marks(text, options, values):
    assert load(text, **options)["a"].tolist() == values


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a\tb\n1,500\tx\n2,250\ty\n", "line 2: '1,500' in a could have decimals or thousands"),
        ('a,b\n1,"x\n2,y\n3,z\n', "line 2: a quotation mark is never closed"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3: the row has 3 cells where 2"),
        ("x\n1,5\n2,5\n", "line 2: the row has 2 cells where 1"),
        ("a,a\n1,2\n", "several columns are called 'a'"),
        (" \n,\n", "it is empty"),
        (b"PK\x03\x04 xl/workbook.xml", "not a workbook"),
        (b"PAR1\x15 damaged PAR1", "not valid Parquet"),
    ],
)
def test_what_is_ambiguous_or_broken_is_named(content, cause):
    with pytest.raises(wb.WorkbenchError, match=cause):
        load(content)


def test_sheets_can_be_chosen():
    content = workbook(first=[["a", "b"], [1, 2]], second=[["c", "d"], [3, 4]])
    assert load(content, sheet="second").to_dict("list") == {"c": [3], "d": [4]}
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'second'"):
        load(content, sheet="secnd")


def test_a_long_table_with_short_rows_keeps_its_order_and_digits():
    values = np.random.default_rng(0).normal(size=20_000)
    lines = [
        f"{value!r},{n}" if n % 997 else repr(value) for n, value in enumerate(values.tolist())
    ]
    table = load("\n".join(["value,n", *lines]))
    np.testing.assert_array_equal(table["value"], values)
    assert table.index[table["n"].isna()].tolist() == list(range(0, 20_000, 997))


def test_cases_that_only_look_like_a_header_or_a_foot_stay():
    assert len(load("smoker,ill\nsmoker,ill\nnever,well\n", header=True)) == 2
    assert len(load("name,age\nAnn,30\nBo,40\nMax,40\n")) == 3
    assert len(load("name,age\nAnn,30\nBo,40\nJan van der Berg,\n")) == 3


def test_merged_cells_hold_for_each_of_their_rows():
    book, content = openpyxl.Workbook(), BytesIO()
    rows = [["Study"], ["ward", "Findings"], [None, "age", "ill"]]
    for row in [*rows, ["A", 61, "yes"], [None, 47, "no"], ["B", 55, "no"]]:
        book.active.append([None, *row])
    for cells in ("B1:D1", "B2:B3", "C2:D2", "B4:B5"):
        book.active.merge_cells(cells)
    book.save(content)
    expected = {"ward": list("AAB"), "age": [61, 47, 55], "ill": ["yes", "no", "no"]}
    assert load(content.getvalue()).to_dict("list") == expected


def test_a_far_cell_is_refused_before_its_rectangle_is_set_aside():
    book, content = openpyxl.Workbook(), BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "a", 1
    book.save(content)
    with pytest.raises(wb.WorkbenchError, match="1,048,576 rows by 16,384 columns"):
        load(content.getvalue())


def test_an_opendocument_sheet():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in "a12")
    with zipfile.ZipFile(content := BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{rows}</table:table>')
    assert load(content.getvalue()).to_dict("list") == {"a": [1, 2]}
