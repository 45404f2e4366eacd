"""The commands that improve an ontology: check, completeness, match, axioms and define."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import workbench as wb
from workbench.commands.inputs import CONTEXTS, READING, TABLES, given, ontology_in, reported
from workbench.commands.terminal import emit, progress_bar, say
from workbench.core import files

CHECK_FAILED = 1


def check(options: Namespace) -> int:
    onto = ontology_in(options.files)
    with progress_bar() as progress:
        logic = wb.check_logic(onto, seconds=options.seconds, progress=progress)
    say(logic.summary, logic.meaning)
    if not logic.faults and logic.doubts:
        say(*(f"Not used: {axiom}. {reason}" for axiom, reason in logic.unused.to_numpy()))
    emit(logic.findings, options)
    failed = len(logic.findings) or (logic.doubts and not options.allow_undecided)
    return CHECK_FAILED if failed else 0


def completeness(options: Namespace) -> int:
    if files.suffix(options.files[0]) in {*CONTEXTS, *TABLES}:
        if len(options.files) > 1:
            raise wb.WorkbenchError("Check one context at a time.")
        context = reported(wb.load_context(options.files[0], **given(options, *READING)))
        report = wb.check_completeness(context, options.top)
        summary, suggestions, missing = report.summary, report.table, report.likely_missing
    else:
        onto = ontology_in(options.files)
        with progress_bar() as progress:
            found = wb.check_ontology(onto, options.relation, top=options.top, progress=progress)
        summary, missing = found.summary, found.likely_missing
        suggestions = found.suggestions[: options.top]
    say(summary)
    emit(suggestions, options)
    if options.fail_above is not None and missing > options.fail_above:
        say(f"That is more than the {options.fail_above:,} allowed.")
        return CHECK_FAILED
    return 0


def match(options: Namespace) -> None:
    reference = options.reference and reported(wb.load_alignment(options.reference))
    with progress_bar() as progress:
        alignment = wb.match(
            ontology_in([options.source]),
            ontology_in([options.target]),
            one_to_one=not options.many,
            subsumption=options.subsumption,
            seed=reported(wb.load_alignment(options.start_from)) if options.start_from else None,
            embeddings=options.embeddings,
            wordnet=options.wordnet,
            background=ontology_in([options.background]) if options.background else None,
            progress=progress,
            **given(options, "method", "threshold"),
        )
    say(alignment.summary)
    if options.reference:
        say(wb.evaluate_alignment(alignment, reference).summary)
    if options.save:
        wb.save_alignment(alignment, options.save)
    emit(alignment.table, options)


def axioms(options: Namespace) -> None:
    onto, settings = ontology_in(options.files), given(options, "patterns", "min_score", "seed")
    with progress_bar() as progress:
        proposals = wb.learn_axioms(onto, progress=progress, **settings)
    say(*dict.fromkeys([proposals.summary, *proposals.notes]))
    if options.save:
        wb.save_ontology(proposals.to_ontology(), options.save)
    emit(proposals.table.assign(terms=proposals.table["terms"].map(" ".join)), options)


def define(options: Namespace) -> None:
    onto = ontology_in(options.files)
    sides = [_examples(text) for text in (options.positives, options.negatives) if text is not None]
    settings = given(options, "ignore", "fuzzy", "max_length", "folds", "seed")
    with progress_bar() as progress:
        found = wb.learn_class(onto, *sides, progress=progress, **settings)
    say(*filter(None, [found.summary, found.assumption(), *found.notes]))
    if options.save:
        wb.save_ontology(found.define(options.name, members=options.members), options.save)
    emit(found.table, options)


def _examples(text: str) -> str | Sequence[str]:
    from workbench.axioms.classes.examples import typed_examples

    with suppress(OSError):  # A query may be too long for a file's name.
        if Path(text).is_file():
            return typed_examples(files.read_text(text))
    return text
