import workbench as wb
from tests.turtle import EX, ontology
from workbench.ontology.details import describe
from workbench.ontology.outline import outline, search
from workbench.ontology.terms import local_name


def lines(*arguments, **options):
    branches = outline(*arguments, **options)
    return [f"{'-' * b.depth}{local_name(b.iri or 'more')} {b.size}" for b in branches]


def test_the_tree_opens_along_the_path_and_caps_each_level():
    leaves = "".join(f":L{i} rdfs:subClassOf :A . " for i in range(9))
    onto = ontology(f"{leaves} :Deep rdfs:subClassOf :L7 . :Z a owl:Class .")
    assert lines(onto) == ["A 10", "Z 0"]
    assert lines(onto, EX.L7, most=1) == ["A 10", "-L0 0", "-L7 1", "--Deep 0", "-more 7", "Z 0"]


def test_the_main_branch_is_not_lost_among_stray_classes():
    chain = "".join(f":Z{i + 1} rdfs:subClassOf :Z{i} . " for i in range(30))
    onto = ontology(f"{chain} :A a owl:Class . :B1 rdfs:subClassOf :B . :B2 rdfs:subClassOf :B .")
    assert lines(onto, most=2) == ["Z0 30", "A 0", "more 1"]


def test_a_place_that_nobody_stated_is_marked():
    onto = ontology(
        ":B rdfs:subClassOf :A . :r a owl:ObjectProperty ; rdfs:domain :A . "
        ":C a owl:Class ; rdfs:subClassOf [ owl:onProperty :r ; owl:someValuesFrom :B ] ."
    )
    branches = outline(onto, EX.A, hierarchy=wb.check_logic(onto).tree)
    assert {b.iri: b.inferred for b in branches} == {EX.A: False, EX.B: False, EX.C: True}


def test_a_circle_of_classes_ends():
    onto = ontology(":A rdfs:subClassOf :B, :Top . :B rdfs:subClassOf :A .")
    assert lines(onto, EX.B) == ["Top 2", "-A 1", "--B 1"]


def test_search_matches_every_word_of_labels_and_names():
    onto = ontology(':C1 a owl:Class ; rdfs:label "Heart (left) valve" . :x a :HeartValve .')
    assert search(onto, "valve HEART")["iri"].tolist() == [EX.HeartValve, EX.C1]
    assert search(onto, "(left")["kind"].tolist() == ["classes"]


def test_statements_are_shown_in_words():
    onto = ontology(
        ":A a owl:Class ; rdfs:subClassOf [ owl:onProperty :r ; owl:hasValue :x ] . :x :r :x ."
    )
    assert describe(onto, EX.A).to_numpy().tolist() == [
        ["type", "Class"],
        ["sub class of", "r value x"],
    ]
