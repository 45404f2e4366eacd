"""The commands that write one file from others: convert and report."""

from argparse import Namespace

import workbench as wb
from workbench.commands.inputs import (
    NETWORKS,
    TABLES,
    model_in,
    ontology_in,
    project_at,
    table_in,
    table_options,
)
from workbench.commands.networks import save_model
from workbench.commands.terminal import progress_bar
from workbench.core import files


def convert(options: Namespace) -> None:
    (first, *others), output = options.files, options.output
    endings = {files.suffix(first), files.suffix(output)}
    alignment = options.alignment or any(".sssom." in path.lower() for path in (first, output))
    if not alignment and endings.isdisjoint({".cxt", *NETWORKS, *TABLES}):
        wb.save_ontology(ontology_in(options.files), output)
    elif others:
        raise wb.WorkbenchError("Only ontologies can be merged. Convert the others one at a time.")
    elif alignment:
        wb.save_alignment(wb.load_alignment(first), output)
    elif endings & NETWORKS:
        save_model(*model_in(first), output)
    elif ".cxt" in endings:
        wb.save_context(wb.load_context(first, **table_options(options)), output)
    elif files.suffix(first) in TABLES:
        table = table_in(first, options)
        wb.save_table(wb.load_table(table) if isinstance(table, str) else table, output)
    else:
        wb.save_table(ontology_in([first]).table, output)


def report(options: Namespace) -> None:
    with progress_bar() as progress:
        wb.save_report(project_at(options.project), options.output, progress=progress)
