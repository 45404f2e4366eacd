"""Fuzzy contexts against the definitions, worked out on the degrees themselves."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import workbench as wb
from tests.turtle import ontology
from workbench import limits
from workbench.fuzzy.authoring import graded_triples
from workbench.ontology.names import resolve
from workbench.project.completeness import scaled

DRINKS = pd.DataFrame(
    [[1, 0.5, 0], [0.5, 1, 0.5], [0, 0.5, 1], [0.5, 0.5, 0]],
    index=["tea", "cola", "juice", "milk"],
    columns=["bitter", "fizzy", "sweet"],
)


def random_degrees(seed):
    rng = np.random.default_rng(seed)
    values = rng.choice([0, 0.2, 0.5, 0.7, 1], (rng.integers(1, 8), rng.integers(1, 5)))
    return pd.DataFrame(values).rename(index="g{}".format, columns="m{}".format)


def as_degrees(names, frame):
    given = dict(name.partition(" ≥ ")[::2] for name in names)
    assert len(given) == len(names)
    return np.array([float(given.get(column, 0) or 1) * (column in given) for column in frame])


def closed(values, wanted):
    return values[(values >= wanted).all(axis=1)].min(axis=0, initial=1)


@pytest.mark.parametrize("seed", range(25))
def test_the_lattice_is_the_one_sided_fuzzy_lattice(seed):
    frame = random_degrees(seed)
    values, found = frame.to_numpy(), wb.lattice(frame)
    groups = product([False, True], repeat=len(frame))
    intents = {tuple(values[list(group)].min(axis=0, initial=1)) for group in groups}
    rows = found.degrees.to_numpy()
    assert sorted(map(tuple, rows)) == sorted(intents)
    for place, row in enumerate(rows):
        assert found[place].extent == frame.index[(values >= row).all(axis=1)].tolist()
        assert as_degrees(found[place].intent, frame).tolist() == row.tolist()
    under = (rows[:, None] <= rows).all(axis=2) & ~np.eye(len(rows), dtype=bool)
    assert sorted(found.covers.tolist()) == np.argwhere(under & ~(under @ under)).tolist()
    pd.testing.assert_frame_equal(found.context.degrees, frame.astype(float))


@pytest.mark.parametrize("seed", range(40))
def test_graded_implications_are_those_of_the_pseudo_intents(seed):
    frame = random_degrees(seed)
    values, expected = frame.to_numpy(), []
    levels = [sorted({0, 1, *frame[column]}) for column in frame]
    for wanted in map(np.array, sorted(product(*levels), key=sum)):
        respects = all((c <= wanted).all() for p, c in expected if (p <= wanted).all())
        if respects and (closed(values, wanted) > wanted).any():
            expected.append((wanted, closed(values, wanted)))
    rules = wb.implications(frame).table
    found = [
        (as_degrees(premise, frame), as_degrees(conclusion, frame))
        for premise, conclusion in zip(rules.premise, rules.conclusion, strict=True)
    ]
    assert sorted((*p, *c) for p, c in found) == sorted((*p, *c * (c > p)) for p, c in expected)
    assert rules.support.tolist() == [(values >= p).all(axis=1).sum() for p, _ in found]


def test_every_way_in_keeps_the_degrees(tmp_path):
    DRINKS.to_csv(tmp_path / "drinks.csv", sep=";", decimal=",", index_label="name")
    single = (DRINKS * 0.6).astype("float32")
    for context in (wb.load_context(tmp_path / "drinks.csv"), wb.Context(sparse.csr_array(DRINKS))):
        assert context.degrees.to_numpy().tolist() == DRINKS.to_numpy().tolist()
        assert len(wb.lattice(context)) == 7
    assert wb.Context(single).intent(["tea"]) == ["bitter ≥ 0.6", "fizzy ≥ 0.3"]
    assert "sweet ≥ 0.5" in wb.lattice_diagram(wb.lattice(DRINKS)).svg
    more = wb.Context(DRINKS).with_crosses([("tea", "sweet ≥ 1")])
    assert "tea" in more.extent(["sweet ≥ 0.5"])


def test_degrees_beside_other_columns():
    mixed = wb.Context(
        DRINKS.assign(hot=["x", "", "", ""], colour=["brown", "brown", "red", "red"])
    )
    assert mixed.intent(["tea"]) == ["bitter ≥ 1", "fizzy ≥ 0.5", "hot", "colour = brown"]
    assert "sweet = 0.5" in wb.Context(DRINKS, {"sweet": "nominal"}).attributes
    with pytest.raises(wb.WorkbenchError, match="'sweet' has 5 in row 'milk'"):
        wb.Context(DRINKS.assign(sweet=[0, 0.5, 1, 5]))
    measured = pd.DataFrame({"ash": np.linspace(0.1, 0.9, 20), "age": np.arange(20) * 3})
    assert wb.Context(measured).shape[1] == 8
    assert wb.Context(measured, {"ash": "degrees"}).degrees["ash"].nunique() == 20
    with pytest.raises(wb.WorkbenchError, match="'age' has 3 in row 1"):
        wb.Context(measured, {"age": "degrees"})


def test_measurements_from_0_to_1_are_not_taken_for_degrees():
    trial = pd.DataFrame({"dose": [0.25, 0.5, 0.5], "age": [30, 30, 45]})
    assert wb.Context(trial).extent(["dose = 0.5"]) == [1, 2]
    shares = np.random.default_rng(0).random((200, 3))
    assert wb.Context(shares).shape == (200, 12)
    assert wb.Context(sparse.csr_array(shares)).shape == (200, 3)
    assert "sweet = 0.5" in scaled(DRINKS, "bins").attributes


def test_too_many_degrees_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "DEGREE_CROSSES", 1000)
    values = np.random.default_rng(0).random((40, 3)).round(2)
    with pytest.raises(wb.TooLarge, match="Round them"):
        wb.Context(values)
    assert wb.Context(values.round(1)).degrees.shape == (40, 3)


def test_the_reasoners_degrees_are_kept():
    onto = ontology(
        ":likes a owl:ObjectProperty . :Giant rdfs:subClassOf :Tall . :Sporty a owl:Class ."
        ":ann a :Sporty ; :likes :bob . :bob a :Tall ."
    )
    for names, degree in (("ann type Giant", 0.3), ("bob likes ann", 0.8)):
        triple = tuple(resolve(onto, name.replace("type", "rdf:type")) for name in names.split())
        onto = onto.edit(add=graded_triples(onto, triple, degree))
    types = wb.fuzzy_context(onto, "rdf:type", ["Tall", "Sporty"]).degrees
    assert types.to_dict("index") == {
        "ann": {"Tall": 0.3, "Sporty": 1},
        "bob": {"Tall": 1, "Sporty": 0},
    }
    assert wb.fuzzy_context(onto, "likes").intent(["bob"]) == ["ann ≥ 0.8"]
    assert set(wb.fuzzy_context(onto, "rdfs:subClassOf").intent(["Giant"])) == {"Giant", "Tall"}
