import numpy as np
import pytest

import workbench as wb
from tests.tables.files import load, report

CASES = "id,age,dose\n" + "".join(f"p{n},{20 + n * n},{n}\n" for n in range(5))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("age sbp\n61 140\n47 125\n", {"age": [61, 47], "sbp": [140, 125]}),
        ("61 140\n47 125\n", {"column 1": [61, 47], "column 2": [140, 125]}),
        ("  age   w\n   61  80,5\n    7   9,5\n", {"age": [61, 7], "w": [80.5, 9.5]}),
        (
            'n  w\tcar\n8  3.5\t"a, b"\n4  2.5\t"c d"\n',
            {"n": [8, 4], "w": [3.5, 2.5], "car": ["a, b", "c d"]},
        ),
        ("a\tb\tc\n1\t\t2\t3\n4\t5\t6\n", {"a": [1, 4], "b": [2, 5], "c": [3, 6]}),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n', {"column 1": [1, 2], "a": [5, 7], "b": [6, 8]}),
        ("# ward 3\nage ill\n61 yes\n47 no\n", {"age": [61, 47], "ill": ["yes", "no"]}),
        ("# by Lee, Bo\n# 2020\na,b\n1,x\n2,y\n", {"a": [1, 2], "b": ["x", "y"]}),
        ('"a" "b"\n1 "say \\"hi\\" now"\n2 "x"\n', {"a": [1, 2], "b": ['say "hi" now', "x"]}),
        ("weight\n80,5\n70,25\n66\n", {"weight": [80.5, 70.25, 66]}),
        ("income\n1 500\n2 250\n950\n", {"income": [1500, 2250, 950]}),
        ("body weight\n50 kg\n61 kg\n72 kg\n", {"body weight": [50, 61, 72]}),
        ("full name\nAnn Lee\nBo Chan\n", {"full name": ["Ann Lee", "Bo Chan"]}),
        ("a b\tc\n1 500\tx\n2 250\ty\n", {"a b": [1500, 2250], "c": ["x", "y"]}),
        ("a, b\n1, 2\n3, 4\n", {"a": [1, 3], "b": [2, 4]}),
    ],
)
def test_spaces_part_columns_only_where_they_are_meant_to(text, expected):
    assert load(text).to_dict("list") == expected


def test_a_short_row_among_spaces_is_refused_with_a_way_out():
    text = "yearly pay\n1 500\n2 250\n3 100\n950\n"
    with pytest.raises(wb.UnreadableFile, match="line 5: the row has 1 cells") as caught:
        load(text)
    (remedy,) = caught.value.remedies
    assert load(text, **{remedy.keyword: remedy.value})["yearly pay"].sum() == 7800


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("smoker,cough", "smoker,cough\nnon-smoker,no cough\n"),
        ("Fever,Flu", "fever,flu\nchills,cold\n"),
        ("fever,rash,diagnosis", "fever,rash,flu\nchills,spots,cold\n"),
        ("id,1,2,3", "p1,1,2,3\np2,2,0,1\n"),
        ("rat,0,30,60", "r1,5,30,61\nr2,2,28,70\n"),
        ("1,2,3,4,5", "1,5,3,2,2\n2,2,1,4,5\n"),
    ],
)
def test_a_header_that_looks_like_its_states(header, rows):
    table = load(f"{header}\n{rows * 6}")
    assert (list(table), len(table)) == (header.split(","), 12)
    assert "row 1: It was taken as the header" in report(table)


@pytest.mark.parametrize(
    "rows", ["sunny,hot,high\nrain,cool,normal\n", "p1,1,2,3\np2,2,0,1\n", "50 kg,a\n61 kg,b\n"]
)
def test_a_first_case_is_kept_and_that_is_told(rows):
    table = load(rows * 6)
    assert len(table) == 12
    assert "no header" in report(table)


@pytest.mark.parametrize(
    "foot",
    [
        ",130,10",
        "Summe,130,10",
        "Yhteensä,130,10",
        "Median,24,2",
        "Total (n=5),,10",
        "Total,999,",
        ",26.0,2.0",
        "Min,20,0\nMax,36,4\nMoyenne,26,2",
        "All patients,130,2.0",
    ],
)
def test_summaries_are_no_cases(foot):
    table = load(f"{CASES}{foot}\n")
    assert len(table) == 5
    assert "Left out as totals" in report(table)


@pytest.mark.parametrize(
    "foot", ["p5,24,2", "Max,36,4", "Sum,21,1", "Total hip,82,9", ",31,2", "p5,130,3"]
)
def test_a_last_case_stays(foot):
    assert len(load(f"{CASES}{foot}\n")) == 6


def test_no_random_last_row_is_taken_for_a_total():
    rng = np.random.default_rng(0)
    for _ in range(100):
        cells = rng.integers(0, rng.integers(2, 6), (rng.integers(6, 12), 3))
        assert len(load("a,b,c\n" + "\n".join(",".join(map(str, r)) for r in cells))) == len(cells)


def test_totals_above_and_among_the_cases():
    groups = "ward,n\nA,1\nA,2\nA Total,3\nB,4\nB,6\nB Total,10\nGrand Total,13\n"
    assert load(groups)["n"].tolist() == [1, 2, 4, 6]
    assert load("ward,n\nTotal,7\nA,1\nB,2\nC,4\n")["n"].tolist() == [1, 2, 4]


@pytest.mark.parametrize("name", ["", "P{},", "{},"])
def test_a_state_called_total_costs_no_case(name):
    for random in map(np.random.default_rng, range(8)):
        kinds = random.choice(["partial", "total", "subtotal"], 120)
        rows = [f"{name.format(n)}{kind},{random.poisson(1)}" for n, kind in enumerate(kinds)]
        assert len(load("\n".join([f"{name and 'id,'}resection,nodes", *rows]))) == 120


def test_a_total_of_ticks():
    assert len(load("name,flies,swims\nduck,x,x\ndog,,x\nbat,x,\nTotal,2,2\n")) == 3


def test_blank_rows_can_keep_their_places():
    text = "Ward 3\n\nglucose,sex\n,\n170,m\n\n85,f\n,\n"
    np.testing.assert_array_equal(load(text, blank_rows=True)["glucose"], [np.nan, 170, np.nan, 85])
    assert "rows 4, 6: Left out as blank" in report(load(text))


@pytest.mark.parametrize("names", [["id", "1 month", "6 months"], ["id", "<40", ">40"]])
def test_a_header_of_quantities(names):
    assert list(load(",".join(names) + "\na,4,5\nb,3,2\nc,1,1\n")) == names


@pytest.mark.parametrize("second", ["How old?,How many?,How often?", "-,-,-", "---,---,---"])
def test_a_second_row_of_the_header(second):
    table = load(f"a,b,c\n{second}\n" + "1,2,3\n2,1,1\n" * 3)
    assert table["a"].tolist() == [1, 2] * 3
    assert "row 2" in report(table)


def test_a_state_called_average_is_no_summary():
    assert len(load("grade,x\naverage,1\nhigh,3\nlow,2\naverage,2\n")) == 4
