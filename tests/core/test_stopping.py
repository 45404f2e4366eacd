"""Jobs that could run away end with a refusal, or when they are told to."""

import signal
import subprocess
import sys
import tempfile
import time

import numpy as np
import pytest
from scipy import sparse

import workbench as wb
from benchmarks.bench_growth import shapes
from tests.turtle import EX, ontology
from workbench import limits
from workbench.core.progress import heed, heeding
from workbench.core.sparse import transitive_closure
from workbench.core.threads import each
from workbench.drawing import layout
from workbench.ontology.schema import disjointness
from workbench.reasoning.full import repairs
from workbench.reasoning.full.rustdl_calls import OutOfTime

_SOFT = {"n1": [0.3, 0.7], "n2": [0.9, 0.1]}
_SOLVERS = {
    "soft evidence": lambda: wb.query(shapes.node_chain(3), _SOFT, method="soft"),
    "propagation": lambda: wb.query(shapes.node_chain(3), approximate=True),
    "Reasoning": lambda: wb.Reasoner(shapes.link_chain(5)),
    "taxonomy": lambda: wb.taxonomy_network(shapes.class_tree(3), {"C1 | Top": 0.2}),
    "concepts": lambda: wb.lattice(shapes.objects(20)),
}
_CAPPED = """
import resource, signal, numpy as np, workbench as wb
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
resource.setrlimit(resource.RLIMIT_AS, (6 * 2**30,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (100, 100))
wb.lattice({"name": ["a"], "b": [1]})
context = wb.Context({f"a{i}": np.random.default_rng(i).random(100_000) < 0.9 for i in range(60)})
from workbench.fca import mining
begin = mining.stoppable
mining.stoppable = lambda *given: (print(flush=True), begin(*given))[1]
wb.implications(context)
"""


class Stopped(BaseException):
    pass


def stop():
    raise Stopped


@pytest.mark.parametrize("name", _SOLVERS)
def test_a_solver_can_be_stopped_and_names_its_limit_of_time(name, monkeypatch):
    with pytest.raises(Stopped), heeding(stop):
        _SOLVERS[name]()
    monkeypatch.setattr(limits, "SOLVER_SECONDS", -1)
    with pytest.raises(wb.TooLarge, match=f"{name}.*SOLVER_SECONDS"):
        _SOLVERS[name]()


def test_a_question_that_was_stopped_leaves_no_half_answer():
    reasoner, question = wb.Reasoner(shapes.link_chain(6)), "p0 some (p0 some Top)"
    with pytest.raises(Stopped), heeding(stop):
        reasoner.instances(question)
    assert len(reasoner.instances(question)) == 4


def test_ctrl_c_ends_a_kernel_that_would_run_past_its_cap():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", _CAPPED], **pipes) as child:
        child.stdout.readline()
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate()[1]
    assert child.returncode == -signal.SIGINT


def test_threads_end_with_their_caller():
    def endless(_):
        while True:
            heed()
            time.sleep(0.01)

    with pytest.raises(Stopped), heeding(stop):
        list(each(endless, range(9), 2))


def test_stop_never_cuts_a_save_short(tmp_path):
    project = wb.Project.create(tmp_path / "p")
    with heeding(stop), project._change():
        heed()
    with pytest.raises(Stopped), heeding(stop):
        heed()


def test_no_time_for_repairs_is_not_no_repair(monkeypatch):
    def late(*_):
        raise OutOfTime

    logic = wb.check_logic(ontology(":A owl:disjointWith :B . :X rdfs:subClassOf :A, :B ."))
    with monkeypatch.context() as patch:
        patch.setattr(repairs, "justify", late)
        with pytest.raises(wb.WorkbenchError, match="time limit"):
            logic.repairs_for("X")
        assert "within the limits" in logic.findings.repair[0]
    assert len(logic.repairs_for("X")) == 3


@pytest.mark.parametrize(("count", "direction"), [(5, "TB"), (300, "LR"), (1500, "BT")])
def test_a_graph_is_laid_out_without_a_temporary_folder(count, direction, monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    links = (*((0, box) for box in range(1, count)), (1, 2), (2, 1))
    found = layout.arrange(((50.0, 20.0),) * count, links, direction)
    centres = np.array(found.centres)
    overlaps = (abs(centres[:, None] - centres) < [50, 20]).all(axis=2)
    assert overlaps.sum() == count
    assert len(found.curves) == len(links)


def test_a_long_list_of_disjoint_classes_keeps_every_pair_apart():
    names, pairs = [f":C{i}" for i in range(130)], [(0, 1), (3, 129), (17, 33)]
    said = f"[] a owl:AllDisjointClasses; owl:members ({' '.join(names)}) ."
    said += "".join(f"{name} rdfs:subClassOf :Top ." for name in names)
    onto = ontology(said + "".join(f":X{a} rdfs:subClassOf :C{a}, :C{b} ." for a, b in pairs))
    marks, bans, _ = disjointness(onto)
    assert ((bans @ marks.T).nnz, (bans @ marks.T).diagonal().any()) == (130 * 129, False)
    logic = wb.check_logic(onto)
    assert set(logic.unsatisfiable) == {EX.X0, EX.X3, EX.X17}
    assert not logic.hierarchy.inferred.any()


def test_the_closure_of_a_long_chain_has_each_later_step():
    chain = sparse.eye_array(400, k=1, dtype=bool, format="csr")
    assert (transitive_closure(chain).toarray() == np.triu(np.ones((400, 400)), 1)).all()
