from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Literal

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from tests.turtle import ontology
from workbench.core.arguments import Count, Numbers, Share, checked
from workbench.core.files import Source

ONTO = ontology(":a a :A .")
Arc = tuple[str, str]


class Holder:
    stands_for = "network"
    network = wb.Network()


def passed(hint, value):
    def function(given):
        return given

    function.__annotations__["given"] = hint
    return checked(function)(value)


@pytest.mark.parametrize(
    ("hint", "value", "meant"),
    [
        (wb.Network | None, Holder(), Holder.network),
        (Iterable[str], "age", ["age"]),
        (Iterable[str], iter("ab"), ["a", "b"]),
        (str | Iterable[str], "age", "age"),
        (Sequence[str], pd.Index(["a"]), ["a"]),
        (tuple[str, ...], ["a", "b"], ("a", "b")),
        (Iterable[Arc], ("ab", "cd"), [("ab", "cd")]),
        (Iterable[Arc], [["a", "b"]], [("a", "b")]),
        (Iterable[object], -9, [-9]),
        (Mapping[str, float], pd.Series({"a": 0.5}), {"a": 0.5}),
        (Mapping[str, list[str]], {"a": "bc"}, {"a": ["bc"]}),
        (Count, 1e3, 1000),
        (bool, np.True_, True),
        (Source, PurePath("a"), Path("a")),
        ("tables.Series | None", None, None),
    ],
)
def test_what_is_plainly_meant_is_taken(hint, value, meant):
    assert passed(hint, value) == meant
    assert type(passed(hint, value)) is type(meant)


@pytest.mark.parametrize(
    ("hint", "value", "words"),
    [
        (Share, 95, "a number from 0 to 1, not 95"),
        (float, float("nan"), "not nan"),
        (Count, 2.5, "a whole number"),
        (int, True, "not True"),
        (bool, "False", "True or False"),
        (Literal["owl", "skos"], "OWL", "'owl' or 'skos'"),
        (Iterable[str], ["a", 3], "but it holds 3"),
        (Iterable[str], pd.DataFrame({"a": [1]}), "DataFrame"),
        (Iterable[Arc], [("a", "b", "c")], "holds"),
        (tuple[str, ...], {"a", "b"}, "a list"),
        (Mapping[str, float], ["a"], "a dictionary"),
        (Numbers, [[1], [1, 2]], "equal length"),
        (wb.Ontology, Holder(), "load_ontology"),
        ("tables.Series", [1], "Series"),
    ],
)
def test_the_rest_is_refused_by_name(hint, value, words):
    with pytest.raises(wb.WorkbenchError, match=f"'given' must be .*{words}"):
        passed(hint, value)


def test_a_class_is_checked_with_its_methods_and_its_own_faults_are_left_alone():
    @checked
    @dataclass
    class Dose:
        amount: float

        @classmethod
        def total(cls, *amounts: float):
            return cls(sum(amounts))

        def broken(self):
            return self.amount + ""

    assert Dose.total(1, 2) == Dose(3)
    for slip, words in [
        (lambda: Dose("1"), "'amount' must be"),
        (lambda: Dose.total(1, "2"), "'amounts' must be"),
        (lambda: Dose(amuont=1), "Did you mean 'amount'"),
        (lambda: Dose(), "missing 1 required"),
    ]:
        with pytest.raises(wb.WorkbenchError, match=words):
            slip()
    with pytest.raises(TypeError):
        Dose(1).broken()


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: wb.Reasoner("wine.owl"), "load_ontology"),
        (lambda: wb.sparql(ONTO.graph, "ASK {}"), "load_ontology"),
        (lambda: wb.save_ontology("out.ttl", ONTO), "load_ontology"),
        (lambda: wb.query("alarm.bif", {}), "load_network"),
        (lambda: wb.save_alignment(ONTO.table, "out.rdf"), "load_alignment"),
        (lambda: wb.save_table(ONTO, "out.csv"), "load_table"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused_with_the_remedy(call, remedy):
    with pytest.raises(wb.WorkbenchError, match=remedy):
        call()
