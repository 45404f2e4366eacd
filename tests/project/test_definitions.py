import numpy as np
import pytest

import workbench as wb
from workbench.project.axioms.definitions import DefinitionReview, proposals, with_definition_node


@pytest.fixture(scope="module")
def found():
    return wb.learn_class(wb.load_example("visits").ontology, "Recalled", fuzzy=True, folds=0)


def test_a_class_and_a_probable_axiom_come_and_go_without_a_trace(found, tmp_path):
    onto, project = wb.load_example("visits").ontology, wb.Project.create(tmp_path / "p")
    project.save(ontology=onto)
    review, rows = DefinitionReview(project), proposals(found)
    with pytest.raises(wb.WorkbenchError, match="already has"):
        review.accept_as_class(found, "smoker", rows[:1])
    review.accept_as_class(found, "", rows[:1])
    review.accept_as_probable(found, "", rows[1:2])
    assert review.apply() == 2
    assert [name[-22:] for name in review.brought_classes(project.ontology)] == [
        "LearnedRecalledPatient"
    ]
    stated = wb.sparql(project.ontology, "SELECT ?p { [] prob:value ?p }").p
    assert stated.tolist() == [pytest.approx(rows.precision[1], abs=0.02)]
    review.decide(review.rows("accepted"), None)
    assert project.ontology.fingerprint == onto.fingerprint


def test_a_node_has_the_degrees_of_its_definition(found):
    parts = with_definition_node(wb.load_example("visits").ontology, None, found, 0, "untreated")
    cases = wb.case_table(parts["ontology"], parts["network"])
    assert len(cases) == 300
    np.testing.assert_allclose(cases["untreated"].astype(float), found.degrees(cases.index))
    with pytest.raises(wb.WorkbenchError, match="already"):
        with_definition_node(parts["ontology"], parts["network"], found, 0)


def test_a_node_bears_on_the_class_that_it_was_learned_for(found):
    parts = with_definition_node(found.ontology, None, found, 0, "first")
    net = with_definition_node(found.ontology, parts["network"], found, 1, "second")["network"]
    assert net.nodes[net.target].binding.entity == found.examples.target
    assert (len(net), set(net.children(net.target))) == (3, {"first", "second"})
    fit = wb.learn(net, wb.case_table(found.ontology, net)).network
    assert wb.answer(fit, {"first": "yes"}, net.target, "yes").probability > 0.8
