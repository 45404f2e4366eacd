import numpy as np
import pytest

import workbench as wb
from tests.turtle import EX, ontology
from workbench.axioms.classes.wording import in_words
from workbench.ontology.syntaxes.manchester import parse_expression

ILL = [f"p{number}" for number in range(10)]
WELL = [f"p{number}" for number in range(10, 30)]


def clinic(axioms="", ill="", well=""):
    """The ill have a fever from 39, and the first ten record numbers."""
    people = [
        f":p{n} a :Patient ; :recordId {n} ; :name 'n{n}' ; :fever {39 + n % 3 if n < 10 else 37} ;"
        f" {ill if n < 10 else well} ."
        for n in range(30)
    ]
    return ontology(" ".join([":Patient a owl:Class . :rex a :Dog .", axioms, *people]))


@pytest.fixture(scope="module")
def visits():
    return wb.load_example("visits").ontology


@pytest.mark.parametrize(
    ("axioms", "ill", "well"),
    [
        ("", "a :Ill", ""),
        (":Flu rdfs:subClassOf :Ill .", "a :Flu", ""),
        (":Ill rdfs:subClassOf :Treated .", "a :Ill", ""),
        (":Ill owl:disjointWith :Well .", "a :Ill", "a :Well"),
        (":Case owl:equivalentClass [ owl:intersectionOf (:Ill :Patient) ] .", "a :Ill", ""),
        (":Case owl:equivalentClass [ owl:intersectionOf (:Ill :Patient) ] .", "a :Case", ""),
        (":Ill rdfs:subClassOf [ owl:onProperty :in ; owl:hasValue :ward ] .", "a :Ill", ""),
    ],
)
def test_neither_the_class_nor_what_gives_it_away_nor_an_identifier_is_used(axioms, ill, well):
    found = wb.learn_class(clinic(axioms, ill, well), "Ill", folds=0)
    assert found.expression == "fever some xsd:decimal[>= 38]"
    assert all("fever" in text or text == "Patient" for text in found.table.expression)


def test_examples_as_lists_a_query_or_an_expression_agree():
    onto = clinic(ill=":score 5", well=":score 1")
    query = "SELECT ?x { ?x :score 5 }"
    ways = [(ILL, WELL), (ILL, None), (query, "Patient"), ("score value 5", WELL)]
    found = {wb.learn_class(onto, *way, ignore=["score"], folds=0).expression for way in ways}
    assert found == {"fever some xsd:decimal[>= 38]"}
    assert "score" not in wb.learn_class(onto, "score value 5", folds=0).table.to_csv()


@pytest.mark.parametrize(
    ("positives", "negatives", "message"),
    [
        ([], WELL, "no positive examples"),
        (ILL, [*WELL, "p3"], "both positive and negative: 'p3'"),
        (["p1", "p99"], WELL, "p99"),
        (["p1", "owl:Thing"], WELL, "owl:Thing"),
        ("Patient", "Patient", "Every example is positive"),
        ("Patient and Dog", None, "No individual is known"),
        ("SELECT ?x { ?x a :Cat }", None, "no answers"),
    ],
)
def test_bad_examples_are_refused_by_name(positives, negatives, message):
    with pytest.raises(wb.WorkbenchError, match=message):
        wb.learn_class(clinic(), positives, negatives)


def test_one_example_of_each_is_enough_but_is_not_cross_validated():
    found = wb.learn_class(clinic(), "p1", ["p20"])
    assert np.isnan(found.cross_validated_f1)
    assert "two positives" in found.notes[-1]


def test_a_fuzzy_definition_keeps_its_degrees_as_a_saved_class(visits, tmp_path):
    found = wb.learn_class(visits, "Complication", fuzzy=True, folds=0)
    assert found.sentence == (
        "A patient that (has at least 2 visits that each have glucose “high”) or (is a smoker "
        "and has a visit that has pressure “about 160 or more”)."
    )
    wb.save_ontology(found.define("At risk"), tmp_path / "saved.owl")
    reasoner = wb.Reasoner(saved := wb.load_ontology(tmp_path / "saved.owl"))
    degrees = found.degrees(reasoner.individuals)
    assert ((degrees > 0) & (degrees < 1)).any()
    np.testing.assert_allclose(reasoner.lower("At risk"), degrees)
    np.testing.assert_allclose(reasoner.lower(found.expression), degrees)
    assert saved.problems.empty
    assert not wb.property_states(saved, "pressure")


def test_a_definition_that_rests_on_silence_says_so_and_can_state_its_members():
    onto = clinic(well="a :Vaccinated")
    found = wb.learn_class(onto, ILL, WELL, ignore=["fever"], folds=0)
    assert found.expression == "Patient and (not Vaccinated)"
    assert "is not known to be a Vaccinated" in found.assumption()
    assert found.unproven() == [EX[name] for name in ILL]
    for members, count in ((False, 0), (True, 10)):
        assert len(wb.Reasoner(found.define("Open", members=members)).instances("Open")) == count


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("hasVisit only EmergencyVisit", "has no visit on record except one that is an emergency"),
        ("not (takes value ramipril)", "is not known to take ramipril"),
        ("hasVisit max 3", "has at most 3 visits on record"),
        ("inverse hasVisit some Smoker", "is a visit of a smoker"),
        ("age some integer[<= 40]", "has age 40 years or less"),
    ],
)
def test_plain_words(visits, text, words):
    assert words in in_words(visits, parse_expression(visits, text))


def test_an_individual_with_two_names_is_one_example():
    onto = clinic(" ".join(f":alias{n} owl:sameAs :p{n} ." for n in range(30)))
    found = wb.learn_class(onto, [*ILL, "alias0"], folds=0)
    assert found.fit() == "It takes 10 of 10 positives and 0 of 20 negatives."
    with pytest.raises(wb.WorkbenchError, match="both positive and negative: 'p3'"):
        wb.learn_class(onto, ILL, [*WELL, "alias3"])


def test_a_query_for_values_is_refused_as_such():
    with pytest.raises(wb.WorkbenchError, match="first column must hold individuals"):
        wb.learn_class(clinic(), "SELECT ?name { ?x :name ?name }")


@pytest.mark.parametrize(
    ("kind", "time"), [("date", ""), ("dateTime", "T23:30:00"), ("dateTime", "T23:30:00-05:00")]
)
@pytest.mark.parametrize("gap", [1, 45])
@pytest.mark.parametrize("early", [True, False])
def test_dates_are_compared(kind, time, gap, early):
    days = np.datetime64("2024-02-29") + gap * (np.arange(30) - 9)
    seen = (f':p{n} a :Patient ; :seen "{d}{time}"^^xsd:{kind} .' for n, d in enumerate(days))
    onto, (yes, no) = ontology(" ".join(seen)), (ILL, WELL) if early else (WELL, ILL)
    found = wb.learn_class(onto, yes, no, folds=0, fuzzy=True)
    assert found.degrees([*yes, *no]).tolist() == [1] * len(yes) + [0] * len(no)
    assert parse_expression(onto, found.expression) == found.expressions[0]
    assert ("before 2024-0" if early else "or later") in found.sentence


@pytest.mark.parametrize("members", [False, True])
def test_a_definition_that_counts_leaves_the_logic_decided(visits, members):
    found = wb.learn_class(visits, "Complication", folds=0)
    assert "min 2" in found.expression
    assert wb.check_logic(found.define("At risk", members=members)).consistent


@pytest.mark.parametrize(
    "use",
    [
        ":ann a :Busy, [ owl:onProperty :sees ; owl:allValuesFrom :Well ] .",
        ":ann :sees [ a :Ill ] ; a [ owl:complementOf :Busy ] .",
        ":ann :sees [ a :Ill ] ; a :Idle . :Busy owl:disjointWith :Idle .",
        ":ann a :H . :H rdfs:subClassOf :Busy, [ owl:onProperty :sees ; owl:maxCardinality 0 ] .",
    ],
)
def test_a_definition_that_is_built_on_still_clashes(use):
    defined = ":Busy owl:equivalentClass [ owl:onProperty :sees ; owl:someValuesFrom :Ill ] ."
    onto = ontology(f"{defined} :Ill owl:disjointWith :Well . {use}")
    assert wb.check_logic(onto).consistent is False


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("takes min 3", "takes at least 3 drugs"),
        (
            "hasVisit max 2 (EmergencyVisit and glucose some HighGlucose)",
            "has at most 2 visits on record that each (are an emergency visit and have glucose",
        ),
    ],
)
def test_a_count_does_not_read_as_if_it_held_of_every_link(visits, text, said):
    assert said in in_words(visits, parse_expression(visits, text))
