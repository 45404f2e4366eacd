import shutil

import psutil
import pytest

import workbench as wb
from benchmarks.bench_soundness import real_ontologies, w3c_cases
from benchmarks.bench_soundness.hermit import hermit, ours, saved
from tests.shared_data import shared
from tests.turtle import EX, ontology
from workbench.core.files import named_bytes
from workbench.core.workers.calling import stop_workers
from workbench.reasoning.editing import with_axiom
from workbench.reasoning.full.theory import theory_of
from workbench.reasoning.full.verdicts import can_clash


def functional(body):
    declared = "Declaration(DataProperty(:p)) Declaration(DataProperty(:q))"
    text = f"Prefix(:=<{EX}>) Ontology({declared} {body})"
    return wb.load_ontology(named_bytes("test.ofn", text.encode()))


def between(kind, low, high, ends="Inclusive"):
    limits = f'xsd:min{ends} "{low}"^^xsd:{kind} xsd:max{ends} "{high}"^^xsd:{kind}'
    return f"DatatypeRestriction(xsd:{kind} {limits})"


def two_values(first, second, other=":a"):
    values = f"DataPropertyAssertion(:p :a {first}) DataPropertyAssertion(:p {other} {second})"
    return f"FunctionalDataProperty(:p) {values}"


def at_least(count, values):
    return f"ClassAssertion(DataMinCardinality({count} :p {values}) :a)"


KEYED = "HasKey(:C () (:p)) DifferentIndividuals(:a :b) ClassAssertion(:C :a)"
SEVEN = 'DataPropertyAssertion(:p :a "7"^^xsd:int) DataPropertyAssertion(:p :b "7.0"^^xsd:decimal)'
APART = "DifferentIndividuals(:a :b) ClassAssertion(:C :a) ClassAssertion(:C :b)"
ONE, TWO = '"1"^^xsd:integer', '"2"^^xsd:integer'
CASES = [
    ("ObjectPropertyAssertion(owl:bottomObjectProperty :a :b)", False),
    (f"DataPropertyAssertion(owl:bottomDataProperty :a {ONE})", False),
    (
        "ObjectPropertyRange(:r :C) DisjointUnion(:C :A :B) "
        "ClassAssertion(ObjectIntersectionOf(ObjectMaxCardinality(1 :r :A) "
        "ObjectMaxCardinality(1 :r :B) ObjectMinCardinality(3 :r)) :a)",
        False,
    ),
    (
        f"DataPropertyRange(:p DataOneOf({ONE} {TWO})) {at_least(2, 'rdfs:Literal')} "
        f"NegativeDataPropertyAssertion(:p :a {TWO})",
        False,
    ),
    (
        f"HasKey(owl:Thing () (:p)) HasKey(:C (:r) ()) {APART} DataPropertyAssertion(:p :x {ONE}) "
        f"DataPropertyAssertion(:p :y {ONE}) ObjectPropertyAssertion(:r :a :x) "
        "ObjectPropertyAssertion(:r :b :y)",
        False,
    ),
    (
        f"HasKey(:C () (:p)) {APART} "
        f"SubClassOf(:C DataSomeValuesFrom(:p {between('integer', 0, 2, 'Exclusive')}))",
        False,
    ),
    (
        f"HasKey(:C () (:p)) {APART} ObjectPropertyDomain(:r DataHasValue(:p {ONE})) "
        "ObjectPropertyAssertion(:r :a :a) ObjectPropertyAssertion(:r :b :b)",
        False,
    ),
    (
        "SubClassOf(:C ObjectHasValue(:r :o)) InverseFunctionalObjectProperty(:r) "
        "ClassAssertion(ObjectMinCardinality(2 :s :C) :a)",
        None,
    ),
    (
        two_values('"2020-01-01T24:00:00Z"^^xsd:dateTime', '"2020-01-02T00:00:00Z"^^xsd:dateTime'),
        True,
    ),
    ('DataPropertyAssertion(:p :a "yesterday"^^xsd:dateTime)', False),
    (two_values('"1"^^xsd:int', '"1.0"^^xsd:decimal'), True),
    (two_values('"1"^^xsd:int', '"1"^^xsd:double'), False),
    (two_values('"a"@en', '"a"@de'), False),
    (two_values('"2020-01-01"^^xsd:date', '"2020-01-02"^^xsd:date'), False),
    (two_values('"1"', '"2"', ":b"), True),
    (two_values('"1"', '"2"', ":b") + " SameIndividual(:a :b)", False),
    (at_least(3, between("integer", 1, 3)), True),
    (at_least(4, between("integer", 1, 3)), False),
    (at_least(4, between("decimal", 1, 2)), True),
    (at_least(1, between("integer", 1, 2, "Exclusive")), False),
    (at_least(3, "xsd:boolean"), False),
    (at_least(21, between("byte", 1, 20)), False),
    (at_least(1, "DataIntersectionOf(xsd:string xsd:integer)"), False),
    (at_least(1, "DataIntersectionOf(xsd:int DataComplementOf(xsd:long))"), False),
    (at_least(1, "DataIntersectionOf(xsd:long DataComplementOf(xsd:int))"), True),
    ('DataPropertyRange(:p xsd:byte) DataPropertyAssertion(:p :a "300"^^xsd:int)', False),
    ('DataPropertyAssertion(:p :a "many"^^xsd:integer)', False),
    (
        'DisjointDataProperties(:p :q) DataPropertyAssertion(:p :a "1"^^xsd:int) '
        'DataPropertyAssertion(:q :a "01"^^xsd:integer)',
        False,
    ),
    (
        'SubDataPropertyOf(:p :q) DataPropertyAssertion(:p :a "x") '
        'NegativeDataPropertyAssertion(:q :a "x")',
        False,
    ),
    (f"SubClassOf(owl:Thing ObjectOneOf(:a)) {at_least(2, 'xsd:string')}", True),
    (f"{KEYED} {SEVEN}", True),
    (f"{KEYED} {SEVEN} ClassAssertion(:C :b)", False),
    (f'{KEYED} ClassAssertion(:C :b) SubClassOf(:C DataHasValue(:p "x"))', False),
    ("DisjointClasses(:C :D) ClassAssertion(:C _:x) ClassAssertion(:D _:x)", False),
    (
        "FunctionalObjectProperty(:r) ObjectPropertyAssertion(:r :a :b) "
        "ObjectPropertyAssertion(:r :a :c)",
        True,
    ),
    ("SubClassOf(owl:Thing owl:Nothing)", False),
    ("ClassAssertion(owl:Nothing :a)", False),
    ("ClassAssertion(ObjectSomeValuesFrom(owl:bottomObjectProperty owl:Thing) :a)", False),
    ("ClassAssertion(DataSomeValuesFrom(owl:bottomDataProperty rdfs:Literal) :a)", False),
    ("ClassAssertion(ObjectAllValuesFrom(owl:topObjectProperty owl:Nothing) :a)", False),
    (at_least(1, 'DatatypeRestriction(xsd:string xsd:pattern "a+")'), None),
]


@pytest.mark.parametrize(("body", "consistent"), CASES)
def test_values_keys_and_names_follow_owl(body, consistent):
    logic = wb.check_logic(functional(body), seconds=20)
    assert logic.consistent is consistent
    assert logic.unused.empty == (consistent is not None)
    if consistent is False:
        assert len(logic.explain())


@pytest.mark.parametrize(
    ("body", "consistent"),
    [
        (":A owl:oneOf (:a), (:b) . :a owl:differentFrom :b .", False),
        (":A owl:intersectionOf (:B :C); owl:complementOf :B . :x a :A .", False),
        (":p owl:propertyDisjointWith :p . :a :p :b .", False),
        (":x a [ owl:onProperty :p; owl:minCardinality 2; owl:maxCardinality 1 ] .", None),
        (":p rdfs:range xsd:integer . :a :p :b .", None),
    ],
)
def test_no_part_of_a_statement_is_passed_over(body, consistent):
    logic = wb.check_logic(ontology(body))
    assert logic.consistent is consistent
    assert bool(logic.repairs) == (consistent is False)
    assert all(wb.check_logic(repair.apply()).consistent for repair in logic.repairs)


def test_a_missing_import_leaves_consistency_open():
    logic = wb.check_logic(ontology(":o a owl:Ontology; owl:imports :elsewhere . :a a :C ."))
    assert logic.consistent is None
    assert logic.unused.axiom.tolist() == [f"Import {EX}elsewhere"]


def test_a_class_that_names_an_individual_is_tested_when_that_individual_changes():
    onto = functional(
        "SubClassOf(:C ObjectOneOf(:a)) SubClassOf(:C :A) DisjointClasses(:A :B) "
        "ClassAssertion(:D :a)"
    )
    with pytest.raises(wb.WorkbenchError, match="leave C without"):
        with_axiom(onto, "D SubClassOf B")


def test_an_edit_that_the_reasoner_may_miscount_comes_with_a_doubt():
    onto = functional(
        "SubClassOf(:C ObjectHasValue(:r :o)) SubClassOf(:D ObjectMinCardinality(2 :s :C))"
    )
    assert "counted" in with_axiom(onto, "r is InverseFunctional")[1]


def test_a_characteristic_may_come_first_and_is_checked():
    onto = functional(f"DataPropertyAssertion(:p :a {ONE}) DataPropertyAssertion(:p :a {TWO})")
    with pytest.raises(wb.WorkbenchError, match="bring a contradiction"):
        with_axiom(onto, "Functional: p")


def test_chains_without_any_negation_need_no_search():
    chain = "SubObjectPropertyOf(ObjectPropertyChain(:r :s) :r) FunctionalObjectProperty(:s)"
    assert not can_clash(theory_of(functional(chain)))
    assert can_clash(theory_of(functional(f"{chain} IrreflexiveObjectProperty(:s)")))


def test_classes_and_hierarchy_equal_hermits(tmp_path):
    shared("matching")
    if not shutil.which("java"):
        pytest.skip("needs Java, for HermiT")
    found = real_ontologies()
    found = {name: found[name] for name in ("pizza", "cmt-confOf", "cmt-ekaw", "conference-ekaw")}
    answers = hermit([saved(onto, tmp_path / f"{name}.owl") for name, onto in found.items()])
    assert any(answer.empty for answer in answers)
    for onto, answer in zip(found.values(), answers, strict=True):
        assert ours(onto) == answer


def test_no_w3c_case_is_decided_wrongly(tmp_path):
    shared("owl")
    cases = [case for case in w3c_cases(tmp_path) if "description-logic" not in case[0].name]
    found = [wb.check_logic(wb.load_ontology(path)).consistent for path, _ in cases]
    assert found == [consistent for _, consistent in cases]


def pigeons(count=12):
    """More pigeons than holes, which takes any tableau very long."""
    holes = range(count - 1)
    said = [
        f"ClassAssertion(ObjectUnionOf({' '.join(f':P{p}H{h}' for h in holes)}) :a)"
        for p in range(count)
    ]
    said += [f"DisjointClasses({' '.join(f':P{p}H{h}' for p in range(count))})" for h in holes]
    return functional(" ".join(said))


def test_out_of_time_is_not_decided_and_the_next_check_works():
    logic = wb.check_logic(pigeons(), seconds=0.5)
    assert (logic.consistent, logic.verdict) == (None, "Not decided")
    assert wb.check_logic(ontology(":A rdfs:subClassOf :B .")).consistent


def test_raising_in_progress_ends_the_search():
    def stop(share, step):
        if started := set(psutil.Process().children()) - others:
            workers.extend(started)
            raise KeyboardInterrupt

    stop_workers()
    others, workers = set(psutil.Process().children()), []
    with pytest.raises(KeyboardInterrupt):
        wb.check_logic(pigeons(), progress=stop)
    stop_workers()
    assert [worker.is_running() for worker in workers] == [False]


def test_a_fuzzy_ontology_keeps_its_terms_apart():
    logic = wb.check_logic(wb.load_example("wine").ontology)
    assert (logic.consistent, logic.equivalences, logic.unsatisfiable) == (True, [], [])
    assert logic.meaning


def test_subsumptions_by_counting_and_by_cases_reach_the_degrees():
    onto = functional(
        "EquivalentClasses(:Busy ObjectMinCardinality(2 :r)) "
        "SubClassOf(:Swamped ObjectMinCardinality(3 :r)) ClassAssertion(:Swamped :a) "
        "SubClassOf(:Pet ObjectUnionOf(:Cat :Dog)) DisjointClasses(:Barker :Cat) "
        "SubClassOf(:Barker :Pet) ClassAssertion(:Barker :b) "
        "SubClassOf(:Odd ObjectSomeValuesFrom(:r ObjectIntersectionOf(:Barker :Cat)))"
    )
    reasoner = wb.Reasoner(onto)
    assert (reasoner.degree("a", "Busy"), reasoner.degree("b", "Dog")) == (1, 1)
    assert reasoner.subsumption("Odd", "owl:Nothing") == 1
    assert reasoner.subsumption("Pet", "Dog") == 0
    assert "Barker" in str(reasoner.explain("b", "Dog"))


def test_a_subsumption_by_merged_links_needs_no_defined_class():
    onto = functional(
        "SubClassOf(ObjectSomeValuesFrom(:r :C) :B) SubClassOf(:A ObjectSomeValuesFrom(:s :C)) "
        "SubClassOf(:A ObjectSomeValuesFrom(:r :D)) SubObjectPropertyOf(:s :t) "
        "SubObjectPropertyOf(:r :t) FunctionalObjectProperty(:t) ClassAssertion(:A :a)"
    )
    assert wb.Reasoner(onto).degree("a", "B") == 1


@pytest.mark.parametrize(
    "body",
    [
        "EquivalentClasses(:C ObjectComplementOf(:B)) DisjointClasses(:A :B)",
        "SubClassOf(:A ObjectHasValue(:r :a)) InverseFunctionalObjectProperty(:r) "
        "ObjectPropertyAssertion(:r :c :a) ClassAssertion(:C :c)",
        "SubClassOf(:A ObjectOneOf(:c)) ObjectPropertyRange(:r :C) "
        "ObjectPropertyAssertion(:r :c :c)",
    ],
)
def test_subsumptions_that_the_classifier_alone_misses(body):
    assert ours(functional(body)) == (set(), {(f"{EX}A", f"{EX}C")})


@pytest.mark.parametrize(
    "body",
    [
        "SubClassOf(:A ObjectComplementOf(ObjectMaxCardinality(2 :r ObjectOneOf(:a :b))))",
        "SubClassOf(:A ObjectComplementOf(ObjectMaxCardinality(2 ObjectInverseOf(:r) :B))) "
        "InverseFunctionalObjectProperty(:r)",
    ],
)
def test_a_denied_count_can_empty_a_class(body):
    assert wb.check_logic(functional(body)).unsatisfiable == [f"{EX}A"]


def test_counting_in_a_class_bounded_by_denial_is_not_called_consistent():
    onto = functional(
        "EquivalentClasses(:B ObjectComplementOf(ObjectOneOf(:c))) "
        "ObjectPropertyRange(:s ObjectExactCardinality(2 :s ObjectComplementOf(:B))) "
        "ObjectPropertyAssertion(:s :a :b)"
    )
    assert not wb.check_logic(onto).consistent
