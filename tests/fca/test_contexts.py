import gzip
import random

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import workbench as wb
from workbench.completeness.plots import plot_cross_table
from workbench.core.files import named_bytes
from workbench.fca.diagrams import lattice_diagram, lattices_around
from workbench.fca.formats import save_context, to_cxt
from workbench.fca.implications import near_implications

PETS = pd.DataFrame(
    {"barks": [True, False, False], "furry": [True, True, False]}, ["Rex", "NA", "007"]
)
CXT = "B\n\n3\n2\n\nRex\nNA\n007\nbarks\nfurry\nXX\n.X\n..\n"


def load(name, text, **options):
    return wb.load_context(
        named_bytes(name, text.encode() if isinstance(text, str) else text), **options
    )


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        (1, 0),
        (1.0, np.nan),
        (True, None),
        ("x", ""),
        (" X", np.nan),
        ("yes", "No"),
        ("y", "n"),
        ("✓", "?"),
    ],
)
def test_tick_marks_give_the_same_context(yes, no):
    frame = PETS.map(lambda cross: yes if cross else no)
    for table in (frame, frame.convert_dtypes(), frame.reset_index()):
        pd.testing.assert_frame_equal(wb.Context(table).table, PETS)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.cxt", CXT),
        ("a.cxt", CXT.replace("B\n\n", "B\nMy pets\n")),
        ("a.cxt", CXT.replace("B\n\n", "B\n2024\n")),
        ("a.cxt", CXT.replace("\n\n", "\n").replace("X", "x").strip()),
        ("a.CXT", CXT.replace("\n", " \r\n").encode("utf-16")),
        ("a.cxt.gz", gzip.compress(CXT.encode(), mtime=0)),
        ("a.csv", ",barks,furry\nRex,X,X\nNA,,X\n007,,\n"),
        ("a.csv", "pet;barks;furry\nRex;1;1\nNA;0;1\n007;0;0\n"),
        ("a.tsv", "name\tbarks\tfurry\nRex\tTRUE\tTRUE\nNA\tFALSE\tTRUE\n007\tNA\tFALSE\n"),
    ],
)
def test_files_give_the_same_context(name, content):
    pd.testing.assert_frame_equal(load(name, content).table, PETS)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "starts with"),
        ("B\n\nthree\n2\n", "numbers of objects"),
        (CXT[:-3], "need 8 lines"),
        (CXT.replace(".X", ".XX"), "line 12"),
        (CXT.replace(".X", ".o"), "line 12"),
        ("B\n\n999999999999\n999999999999\n", "but 0 follow"),
    ],
)
def test_a_broken_cxt_names_its_fault(content, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        load("a.cxt", content)


def test_damaged_cxt_files_raise_nothing_but_workbench_errors():
    rng, read = random.Random(0), 0
    pieces = [b"\n", b"0", b"1", b"-1", b"X", b".", b"B", b"\xff", b"\0", "²٣é".encode(), b"9" * 30]
    for _ in range(1_000):
        content = bytearray(CXT.encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(content) + 1)
            content[at : at + rng.randint(0, 3)] = rng.choice([b"", *pieces])
        try:
            context = load("a.cxt", bytes(content))
        except wb.WorkbenchError:
            continue
        read += 1
        assert context.table.shape == context.shape
    assert 50 < read < 950


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 1), (70, 130)])
def test_cxt_round_trip(shape, tmp_path):
    crosses = np.random.default_rng(0).random(shape) < 0.4
    names = [
        [f"{side} {n} é中" for n in range(count)] for side, count in zip("gm", shape, strict=True)
    ]
    context = wb.Context(pd.DataFrame(crosses, *names))
    save_context(context, tmp_path / "a.cxt")
    assert wb.load_context(tmp_path / "a.cxt").fingerprint == context.fingerprint


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 1), (2, 3), (2, 300)])
@pytest.mark.parametrize("full", [False, True])
def test_empty_and_full_contexts_work(shape, full):
    context = wb.Context(np.full(shape, full))
    report, lattice = wb.check_completeness(context), wb.lattice(context)
    empty_cells = 0 if full else shape[0] * shape[1]
    assert len(report.table) == len(report.arrows) == empty_cells
    assert report.likely_missing == report.indicator == 0
    assert "too few" in report.recovery.summary or shape[1] == 300
    assert len(lattice) == len(lattice.covers) + 1 == (2 if empty_cells else 1)
    assert len(lattice_diagram(lattice).nodes) == len(lattice)
    assert len(wb.implications(context)) <= shape[1]
    assert near_implications(context).table.empty
    assert plot_cross_table(report.cross_table(), report.table).data


def test_a_name_on_both_axes_repeated_names_and_markup():
    frame = pd.DataFrame([[1, 0], [1, 1], [0, 1]], ["<b>a", "x", "x"], ["x", "<b>a"])
    context = wb.Context(frame)
    assert context.objects.tolist() == ["<b>a", "x", "x (2)"]
    assert len(context.to_concepts().lattice) == len(wb.lattice(context)) == 4
    before, after = lattices_around(context, "<b>a", "<b>a")
    assert (len(before.nodes), len(after.nodes)) == (4, 2)
    chart = plot_cross_table(wb.check_completeness(context).cross_table())
    assert "<b>" not in before.svg + context._repr_html_() + repr(chart.to_dict())


def test_sparse_matrices_and_stored_zeros():
    matrix = sparse.csr_array(([1.0, 0.0, np.nan], ([0, 1, 1], [0, 0, 1])))
    assert to_cxt(wb.Context(matrix)).endswith(b"X.\n..\n")


def test_names_may_stand_in_a_later_column():
    context = load("a.csv", "barks,pet\nx,Rex\n,Tom\n,Ian\nx,Ben\n")
    assert context.extent(["barks"]) == ["Rex", "Ben"]


def test_scales():
    text = "pet;coat;weight\nRex;Fur;30,5\nTom;fur ;4\nIan;scales;?\nBen;NA;0,1\n"
    context = load("a.csv", text, scales={"weight": [1, 10]})
    assert [context.intent([name]) for name in context.objects] == [
        ["coat = Fur", "weight ≥ 10"],
        ["coat = Fur", "weight ≥ 1 and < 10"],
        ["coat = scales"],
        ["weight < 1"],
    ]
    unknown = wb.check_completeness(context).table
    assert {(g, m.split()[0]) for g, m in zip(unknown.object, unknown.attribute, strict=True)} == {
        ("Ian", "weight"),
        ("Ben", "coat"),
    }
    both_ways = load("a.csv", text, scales={"weight": "interordinal"})
    assert both_ways.intent(["Tom"])[1:] == ["weight ≥ 0.1", "weight ≥ 4", "weight < 30.5"]
    many = wb.Context(pd.DataFrame({"age": np.arange(100) * 0.5}))
    assert many.table.sum().tolist() == [25, 25, 24, 26]


def test_bad_tables_name_the_culprit():
    with pytest.raises(wb.WorkbenchError, match="row 3 has 'xx'"):
        wb.Context({"barks": ["x", "", "x", "xx", ""]})
    with pytest.raises(wb.WorkbenchError, match="'nominal'"):
        wb.Context(PETS, {"barks": "nominl"})
    with pytest.raises(wb.WorkbenchError, match="load_context"):
        wb.lattice(wb.load_example("animals").ontology)
    with pytest.raises(wb.WorkbenchError, match="Did you mean 'Rex'"):
        wb.Context(PETS).intent(["Rexx"])


def test_an_unknown_value_gets_one_suggestion():
    colours = ["red", "red", "blue", "blue", None]
    table = wb.check_completeness(wb.Context(pd.DataFrame({"colour": colours}))).table
    assert table["object"].tolist() == [4]
