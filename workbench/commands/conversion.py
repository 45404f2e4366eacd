"""The command that writes one file from others: convert."""

from argparse import Namespace

import workbench as wb
from workbench.commands.inputs import (
    CONTEXTS,
    NETWORKS,
    READING,
    TABLES,
    given,
    model_in,
    ontology_in,
    reported,
    table_in,
)
from workbench.commands.networks import save_model
from workbench.core import files


def convert(options: Namespace) -> None:
    (first, *others), output = options.files, options.output
    endings = {files.suffix(first), files.suffix(output)}
    alignment = options.alignment or any(".sssom." in path.lower() for path in (first, output))
    if not alignment and endings.isdisjoint({*CONTEXTS, *NETWORKS, *TABLES}):
        wb.save_ontology(ontology_in(options.files), output)
    elif others:
        raise wb.WorkbenchError("Only ontologies can be merged. Convert the others one at a time.")
    elif alignment:
        wb.save_alignment(reported(wb.load_alignment(first)), output)
    elif endings & NETWORKS:
        save_model(*model_in(first), output)
    elif endings & CONTEXTS:
        wb.save_context(reported(wb.load_context(first, **given(options, *READING))), output)
    elif files.suffix(first) in TABLES:
        table = table_in(first, options)
        wb.save_table(wb.load_table(table) if isinstance(table, str) else table, output)
    else:
        wb.save_table(ontology_in([first]).table, output)
