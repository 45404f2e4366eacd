"""Compile this package's kernels."""

import numpy as np

from workbench.completeness.contexts.relations import relation_context
from workbench.completeness.gap_rules import first_served
from workbench.completeness.report import check_completeness
from workbench.core.sparse_kernels import meet
from workbench.fca.context import Context
from workbench.fca.lattices import lattice
from workbench.ontology.store import Ontology
from workbench.ontology.terms import RDFS


def warm_up() -> None:
    context = Context(np.tri(4, dtype=bool)[:, :3])
    len(lattice(context).covers)
    report = check_completeness(context)
    _ = report.table, report.indicator, report.arrows, report.supports(0, 1)
    meet(context.crosses, report.rows, context.crosses, report.columns)
    first_served(report.rows, report.columns, context.crosses.T, context.crosses.T)
    onto = Ontology.from_triples([("x:Dog", RDFS.subClassOf, "x:Pet")])
    check_completeness(relation_context(onto, RDFS.subClassOf))
