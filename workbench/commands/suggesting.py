"""What ``learn --suggest`` makes of a table: a network, and for an ontology's file the ontology."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import workbench as wb
from workbench.bayes.columns.sources import in_memory, repeated
from workbench.bayes.model.origin import Recipe
from workbench.bridge.from_table import codebook_for, planned_network, planned_ontology
from workbench.bridge.from_table.plan import column_in, named_columns, plan_table
from workbench.commands.inputs import NETWORKS, given, table_in
from workbench.commands.terminal import say
from workbench.core import files
from workbench.core.reading import ReadingReport, recording
from workbench.tables.columns import LEFT_OUT


def suggested(options: Namespace) -> tuple[wb.Network, wb.Ontology | None, Any]:
    """The network, its ontology if it has one, and the cases to learn from."""
    bare = files.suffix(options.save) in NETWORKS
    if options.individuals and (bare or options.weights):
        raise wb.WorkbenchError(
            "--individuals needs an ontology's file after --save, and a row for each case."
        )
    table = table_in(options.model, options)
    frame = named_columns(in_memory(table))
    with recording(files.file_name(options.codebook or options.model)) as notes:
        book = codebook_for(frame, options.codebook, options.model)
    say(*ReadingReport(tuple(notes)).lines())
    unwanted = [column_in(frame, name) for name in options.ignore]
    rules = given(options, "structure")
    arcs = {"required": options.require, "forbidden": options.forbid, "likely": options.likely}
    for rule, groups in {**arcs, "tiers": options.tier}.items():
        rules[rule] = tuple(tuple(column_in(frame, name) for name in own) for own in groups)
    if options.not_measured and (book or options.individuals or options.population):
        raise wb.WorkbenchError(
            "An ontology leaves open what it does not state, so --not-measured cannot go with a "
            "codebook, --population or --individuals."
        )
    if (bare and not book) or options.not_measured:
        named = [*unwanted, *filter(None, [options.id])]
        kinds = dict.fromkeys(named, LEFT_OUT)
        rules |= {"weights": options.weights, "not_measured": options.not_measured}
        review = wb.review_table(frame, options.suggest, kinds=kinds, **rules)
        remarks = review.table.query("note != ''")
        say(review.summary, *(remarks["column"] + ": " + remarks["note"]))
        return review.network, None, table
    book |= {name: {"kind": LEFT_OUT} for name in unwanted}
    rows = repeated(in_memory(frame, options.weights))
    plan = plan_table(rows, book, options.population or "Case", options.suggest, options.id)
    onto = planned_ontology(plan, Path(options.model).stem, individuals=options.individuals)
    network, cases = planned_network(plan, onto, Recipe(**rules)), plan.tidied(frame)
    spare = (found for found in plan.variables.values() if found.kind == LEFT_OUT)
    say(
        plan.summary,
        *(f"{column}: {said}" for column, _, said in plan.notes),
        *(f"{found.column}: No node. {said}" for found in spare for said in found.notes),
    )
    if options.weights:
        cases[options.weights] = frame[options.weights]
    return network, None if bare else onto, cases
