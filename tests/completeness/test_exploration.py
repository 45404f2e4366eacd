"""Exploration against a simulated expert, and on ontologies as an open world."""

import io
import json

import numpy as np
import pandas as pd
import pytest

import workbench as wb
from benchmarks.bench_exploration.expert import explored, rule_set
from tests.turtle import EX, ontology
from workbench import cli, limits
from workbench.fuzzy.authoring import graded_triples
from workbench.ontology.terms import RDF
from workbench.project.exploration import Answers, project_exploration

BIRDS = """
:Bird rdfs:subClassOf :Animal . :Flier rdfs:subClassOf :Animal . :Swimmer rdfs:subClassOf :Animal .
:robin a :Bird, :Flier . :lark a :Bird, :Flier . :tit a :Bird, :Flier . :emu a :Bird .
"""
PETS = pd.DataFrame({"a": [1, 0, 0], "b": [1, 1, 0], "c": [1, 1, 0]}, ["Rex", "Tom", "Nemo"])


def random_table(seed):
    rng = np.random.default_rng(seed)
    cells = rng.random((rng.integers(1, 25), rng.integers(1, 8))) < rng.uniform(0.2, 0.8)
    return pd.DataFrame(cells).rename(index="g{}".format, columns="m{}".format)


def until(exploration, text):
    while exploration.question.text != text:
        exploration = exploration.skip()
    return exploration


def all_questions(exploration):
    while exploration.question:
        exploration = exploration.skip()
    return exploration.table.question.tolist()


@pytest.mark.parametrize("seed", range(30))
def test_a_simulated_expert_ends_at_the_canonical_basis(seed):
    full = random_table(seed)
    start = wb.Exploration(full[: seed % 3], closed=seed % 5 > 0)
    done = explored(start, full, tells_all=seed % 2 == 0)
    assert rule_set(done.basis) == rule_set(wb.implications(full).table)
    assert done.table.question.is_unique
    again = wb.Exploration(
        full[: seed % 3], closed=start.closed, answers=json.loads(json.dumps(done.answers))
    )
    assert again.question is None


@pytest.mark.parametrize("seed", range(12))
def test_doubts_second_thoughts_and_other_attributes_lead_to_the_same_end(seed):
    full, rng = random_table(seed + 100), np.random.default_rng(seed)
    asking = wb.Exploration(full[:1])
    done = explored(asking.skip() if asking.question else asking, full, tells_all=False)
    kept = [a for a in done.answers if a["verdict"] != "unknown" and rng.random() < 0.7]
    assert rule_set(explored(done.resume(kept), full).basis) == rule_set(
        wb.implications(full).table
    )
    fewer = full.iloc[:, ::2]
    narrowed = explored(wb.Exploration(full[:1], list(fewer), answers=kept), fewer)
    assert rule_set(narrowed.basis) == rule_set(wb.implications(fewer).table)


def test_an_ontology_ends_at_the_basis_and_then_entails_it():
    full = pd.DataFrame(np.random.default_rng(3).random((7, 4)) < 0.5, columns=list("ABCD"))
    full = full.rename(index="g{}".format)
    done = explored(
        wb.Exploration(ontology(" ".join(f":{c} a owl:Class ." for c in full)), list(full)), full
    )
    assert rule_set(done.basis) == rule_set(wb.implications(full).table)
    assert wb.Exploration(done.apply(), list(full)).question is None


def test_a_contradiction_is_refused_with_the_answer_that_it_contradicts():
    asking = wb.Exploration(PETS).confirm()
    assert asking.table.statement.tolist() == ["Everything that has “a” also has “b”."]
    assert asking.question.text == "Does everything that has “b” also have “c”?"
    with pytest.raises(wb.WorkbenchError, match="The table says: Tom has “c”"):
        asking.refute("tom")
    asking = asking.refute("Eve")
    assert asking.question.text == "Does everything that has “c” also have “b”?"
    with pytest.raises(wb.WorkbenchError, match="You confirmed: Everything that has “a” also"):
        asking.refute("Bo", has=["a"])
    with pytest.raises(wb.WorkbenchError, match="You said: Eve"):
        asking.refute("Eve")
    assert asking.take_back(0).question.text == wb.Exploration(PETS).question.text


def test_an_empty_cell_is_a_gap_or_an_exception_as_the_expert_says():
    onto, text = ontology(BIRDS), "Is every Bird also a Flier?"
    assert text not in all_questions(wb.Exploration(onto, closed=True))
    asking = wb.Exploration(onto, about="Bird", attributes=["Flier", "Swimmer"])
    assert (asking.question.text, asking.question.undecided) == (text, ("emu",))
    assert wb.Reasoner(asking.confirm().apply()).degree("emu", "Flier") == 1
    assert wb.Reasoner(asking.refute("emu").apply()).degree("emu", "not Flier") == 1
    enriched = wb.Reasoner(asking.refute("Little penguin", ["Swimmer"]).apply())
    assert enriched.degree("Little penguin", "Bird and Swimmer and not Flier") == 1


def test_what_the_ontology_entails_is_not_asked_and_cannot_be_denied():
    onto = ontology(
        BIRDS + ":Bird rdfs:subClassOf [ owl:unionOf (:Flier :Runner) ] ."
        ":Runner owl:disjointWith :Swimmer . :Small rdfs:subClassOf :Animal ."
        "[ owl:intersectionOf (:Small :Runner) ] rdfs:subClassOf owl:Nothing ."
    )
    asking = wb.Exploration(onto, ["Flier", "Swimmer", "Small"], about="Bird")
    assert asking.question.text == "Is every Bird also a Flier?"
    with pytest.raises(wb.WorkbenchError, match="either a Flier or a Runner"):
        asking.refute("Wren", ["Small"])
    done = asking.refute("emu")
    while question := done.question:
        assert question.conclusion != "Flier"
        new = f"bird {len(done.answers)}"
        done = done.refute(new, ["Flier"] if "Flier" in question.premise else [])
    assert (["Bird", "Swimmer"], ["Flier"]) in rule_set(done.basis)


def test_a_class_without_individuals_is_an_exception_too():
    onto = ontology(BIRDS + ":Kiwi rdfs:subClassOf :Bird ; owl:disjointWith :Flier .")
    assert "Is every Bird also a Flier?" not in all_questions(
        wb.Exploration(onto, ["Flier"], about="Bird")
    )


def test_a_long_shot_waits_and_is_mostly_refuted_by_then():
    asking = wb.Exploration(
        ontology(":Flu rdfs:subClassOf :Viral . :Polio rdfs:subClassOf :Viral .")
    )
    assert asking.question.text == "Is it true that no Flu is a Polio?"
    assert asking.confirm().question is None
    assert "Is every Viral also a Flu?" in all_questions(asking)


def test_a_member_in_part_of_two_disjoint_classes_is_no_contradiction():
    onto = wb.load_example("wine").ontology
    asked = all_questions(wb.Exploration(onto, ["dry wine", "sweet wine"]))
    assert not [question for question in asked if "dry" in question and "sweet" in question]


def test_the_values_of_one_column_are_not_asked_about():
    table = pd.DataFrame({"colour": ["red", "blue", "red"], "sweet": [1, 0.5, 0.5]}, list("xyz"))
    asked = all_questions(wb.Exploration(wb.Context(table, {"sweet": "degrees"})))
    assert asked
    assert not [q for q in asked if q.count("colour") > 1 or q.count("sweet") > 1]


@pytest.mark.parametrize("seed", range(8))
def test_a_graded_table_ends_at_its_graded_basis(seed):
    table = pd.DataFrame(np.random.default_rng(seed).integers(0, 3, (6, 3)) / 2, columns=[*"abc"])
    asking = wb.Exploration(table)
    while asking.question:
        asking = asking.confirm()
    assert rule_set(asking.basis) == rule_set(wb.implications(table).table)


def test_a_plural_name_reads_as_english():
    onto = ontology(':A rdfs:label "Small nuclei" . :B rdfs:label "Mitoses" . :x a :A, :B .')
    asked = all_questions(wb.Exploration(onto, ["A", "B"]))
    assert "Is everything an instance of Small nuclei?" in asked


def test_the_first_choice_leaves_something_to_ask():
    apart = ":X rdfs:subClassOf :Z . :Y rdfs:subClassOf :Z ; owl:disjointWith :X ."
    wider = f"{apart} :W rdfs:subClassOf :Z ; owl:disjointWith :X, :Y ."
    onto = ontology(wider + ":Cat rdfs:subClassOf :Pet . :Dog rdfs:subClassOf :Pet .")
    assert wb.Exploration(onto).subject.titles == ["Pet", "Cat", "Dog"]
    assert wb.Exploration(onto, about="owl:Thing").subject.titles == ["Z", "Pet"]
    assert wb.Exploration(ontology(":x a :A . :y a :B .")).subject.titles == ["A", "B"]


def test_what_cannot_be_asked_about_is_refused():
    with pytest.raises(wb.WorkbenchError, match="x both is and is not an A"):
        wb.Exploration(ontology(":A owl:disjointWith :B . :x a :A, :B ."), ["A", "B"])
    with pytest.raises(wb.WorkbenchError, match="a name of its own"):
        wb.Exploration(PETS.rename(columns={"c": ""}))


def test_answers_about_another_ontology_are_held_back():
    answers = wb.Exploration(ontology(BIRDS), ["Flier"], about="Bird").confirm().answers
    pets = ontology(":Cat rdfs:subClassOf :Pet .")
    with pytest.warns(wb.HeldBack, match="no 'Bird' or 'Flier'"):
        assert wb.Exploration(pets, answers=answers).apply().triples() == pets.triples()


def test_an_exception_outlasts_the_answer_that_first_named_it(tmp_path):
    onto, choices = ontology(BIRDS), {"about": "Bird", "attributes": ["Flier", "Swimmer"]}
    project = wb.Project.create(tmp_path / "p", parts={"ontology": onto, "exploration": choices})
    answers = Answers(project, onto)
    for _ in range(2):
        answers.record(project_exploration(project).refute("Penguin"))
        answers.apply()
    answers.decide(answers.rows("accepted")[:1], None)
    assert wb.Reasoner(project.ontology).degree("Penguin", "Bird and Swimmer") == 1


def test_the_check_of_degrees_can_be_stopped_and_has_a_limit(monkeypatch):
    onto = ontology(BIRDS)
    onto = onto.edit(add=graded_triples(onto, (EX.emu, RDF.type, EX.Swimmer), 0.3))
    asking = wb.Exploration(onto, ["Flier"], about="Bird")
    assert asking.question

    def stop(share, step):
        if "degrees" in step:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        asking.confirm(stop)
    monkeypatch.setattr(limits, "SOLVER_SECONDS", 0)
    assert "SOLVER_SECONDS" in asking.confirm().doubt


def test_the_search_stops_at_its_limit(monkeypatch):
    monkeypatch.setattr(limits, "EXPLORED_SETS", 100)
    with pytest.raises(wb.TooLarge, match="EXPLORED_SETS"):
        wb.Exploration(~np.eye(12, dtype=bool)).next_question()


def test_answers_are_steps_that_belong_to_their_ontology(tmp_path):
    onto, choices = ontology(BIRDS), {"about": "Bird", "attributes": ["Flier", "Swimmer"]}
    project = wb.Project.create(tmp_path / "p", parts={"ontology": onto, "exploration": choices})
    Answers(project, onto).record(project_exploration(project).refute("Penguin", ["Swimmer"]))
    Answers(project, onto).record(project_exploration(project).refute("Duck"))
    Answers(project, onto).record(project_exploration(project).confirm())
    assert project.undo().note == "Answer “Is every Bird also a Swimmer?”"
    project.redo()
    assert Answers(project, onto).apply() == 3
    project = wb.Project(project.folder)
    assert wb.Reasoner(project.ontology).degree("emu", "Swimmer") == 1
    assert project_exploration(project).question is None
    wb.save_report(project, tmp_path / "report.html")
    assert "Every Bird is a Swimmer." in (tmp_path / "report.html").read_text(encoding="utf-8")
    project.save(ontology=ontology(":Cat rdfs:subClassOf :Pet ."))
    assert project_exploration(project).answers == []
    project.undo()
    answers = Answers(project, onto)
    answers.decide(answers.rows("accepted"), None)
    assert set(project.ontology.triples()) == set(onto.triples())


def test_the_command_keeps_each_answer_and_resumes(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    PETS.to_csv("pets.csv", index_label="name")
    for typed in ("y\nu\ny\nn\nTom\n\n\nn\nEve\n\na\n", "y\ny\n"):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert cli.main(["explore", "pets.csv", "--answers", "a.json", "--save", "more.cxt"]) == 0
    assert "The table says: Tom" in (said := capsys.readouterr().err)
    assert "either known or refuted" in said
    assert wb.load_context("more.cxt").intent(["Eve"]) == ["b"]
    PETS.rename(columns=str.upper).to_csv("other.csv", index_label="name")
    for slip in (["other.csv"], ["pets.csv", "-o", "a.json"]):
        assert cli.main(["explore", *slip, "--answers", "a.json"]) != 0
        assert "Name another file" in capsys.readouterr().err
