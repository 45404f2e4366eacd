"""The commands that improve an ontology: completeness, match and axioms."""

from argparse import Namespace

import workbench as wb
from workbench.commands.inputs import TABLES, ontology_in, table_options
from workbench.commands.terminal import emit, progress_bar, say
from workbench.core import files

CHECK_FAILED = 1


def completeness(options: Namespace) -> int:
    if files.suffix(options.files[0]) in {".cxt", *TABLES}:
        if len(options.files) > 1:
            raise wb.WorkbenchError("Check one context at a time.")
        context = wb.load_context(options.files[0], **table_options(options))
        found = wb.check_completeness(context, options.top)
        suggestions = found.table
    else:
        onto = ontology_in(options.files)
        with progress_bar() as progress:
            found = wb.check_ontology(onto, options.relation, top=options.top, progress=progress)
        suggestions = found.suggestions[: options.top]
    say(found.summary)
    emit(suggestions, options)
    if options.fail_above is not None and found.likely_missing > options.fail_above:
        say(f"That is more than the {options.fail_above:,} allowed.")
        return CHECK_FAILED
    return 0


def match(options: Namespace) -> None:
    given = {
        name: value
        for name in ("method", "threshold")
        if (value := getattr(options, name)) is not None
    }
    reference = options.reference and wb.load_alignment(options.reference)
    with progress_bar() as progress:
        alignment = wb.match(
            ontology_in([options.source]),
            ontology_in([options.target]),
            one_to_one=not options.many,
            seed=wb.load_alignment(options.start_from) if options.start_from else None,
            embeddings=options.embeddings,
            wordnet=options.wordnet,
            background=ontology_in([options.background]) if options.background else None,
            progress=progress,
            **given,
        )
    say(
        alignment.summary,
        wb.evaluate_alignment(alignment, reference).summary if options.reference else "",
    )
    if options.save:
        wb.save_alignment(alignment, options.save)
    emit(alignment.table, options)


def axioms(options: Namespace) -> None:
    onto = ontology_in(options.files)
    with progress_bar() as progress:
        proposals = wb.learn_axioms(
            onto,
            options.patterns,
            min_score=options.min_score,
            seed=options.seed,
            progress=progress,
        )
    say(*dict.fromkeys([proposals.summary, *proposals.notes]))
    if options.save:
        wb.save_ontology(proposals.to_ontology(), options.save)
    emit(proposals.table.assign(terms=proposals.table["terms"].map(" ".join)), options)
