"""The command that puts an exploration's questions in a terminal."""

import json
import sys
from argparse import Namespace
from pathlib import Path

import workbench as wb
from workbench.commands.inputs import CONTEXTS, READING, TABLES, given, ontology_in, reported
from workbench.commands.terminal import emit, progress_bar, say
from workbench.core import files
from workbench.core.errors import listing

_KEYS = "y: yes. n: no, with an exception. ?: I don't know. u: take back. q: stop for now."


def explore(options: Namespace) -> None:
    subject: wb.Ontology | wb.Context
    if files.suffix(options.files[0]) in {*CONTEXTS, *TABLES}:
        if len(options.files) > 1:
            raise wb.WorkbenchError("Explore one context at a time.")
        subject = reported(wb.load_context(options.files[0], **given(options, *READING)))
    else:
        subject = ontology_in(options.files)
    if Path(options.answers).resolve() in {Path(p).resolve() for p in _written(options)}:
        raise wb.WorkbenchError(f"{options.answers} is for the answers. Name another file.")
    choices = given(options, "about", "closed")
    exploration = wb.Exploration(subject, options.ask, **choices, answers=_stored(options.answers))
    if (absent := exploration.subject.absent) and not any(
        absent.isdisjoint([*answer["premise"], answer["conclusion"]])
        for answer in exploration.answers
    ):
        raise wb.WorkbenchError(
            f"The answers in {options.answers} are about something else than "
            f"{files.file_name(options.files[0])}. Name another file."
        )
    _store(exploration, options.answers)
    say(_KEYS)
    try:
        while (later := _turn(exploration)) is not None:
            _store(exploration := later, options.answers)
    except EOFError:
        say("")
    exploration.next_question()  # A contradiction or a limit ends the command as an error.
    say(exploration.summary)
    emit(exploration.table, options)
    if not options.save:
        return
    if isinstance(result := exploration.apply(), wb.Ontology):
        wb.save_ontology(result, options.save)
    else:
        wb.save_context(result, options.save)


def _written(options: Namespace) -> list[str]:
    return [path for path in (options.save, options.output) if path]


def _stored(path: str) -> list[dict[str, object]]:
    if not Path(path).exists():
        return []
    try:
        stored = json.loads(files.read_bytes(path) or b"[]")
    except json.JSONDecodeError as error:
        raise wb.UnreadableFile(
            files.file_name(path),
            f"line {error.lineno} is not JSON. Mend it, or name another file.",
        ) from None
    except ValueError:
        stored = None
    if not isinstance(stored, list):
        raise wb.UnreadableFile(files.file_name(path), "it holds no answers. Name another file.")
    return stored


def _store(exploration: wb.Exploration, path: str) -> None:
    files.write_bytes(path, json.dumps(exploration.answers, indent=1).encode())


def _typed(prompt: str) -> str:
    print(prompt, end=" ", file=sys.stderr, flush=True)
    return input().strip()


def _turn(exploration: wb.Exploration) -> wb.Exploration | None:
    """The exploration after one answer, or None to stop."""
    try:
        with progress_bar() as progress:
            question = exploration.next_question(progress)
    except wb.WorkbenchError:
        question = None  # The summary says why.
    if question is None:
        prompt = f"\n{exploration.summary}\nu: take back the last answer. Enter: finish."
        undo = exploration.answers and _typed(prompt).lower() == "u"
        return exploration.take_back() if undo else None
    key = _typed(f"\n{question.text}").lower()
    try:
        if key in ("n", "no"):
            if question.undecided:
                say(f"It is not known for {listing(question.undecided)}.")
            name = _typed("Name the exception:")
            has, lacks = (
                [
                    part.strip()
                    for part in _typed(f"{side} of it (a; b):").split(";")
                    if part.strip()
                ]
                for side in ("Also true", "Not true")
            )
            exploration = exploration.refute(name, has, lacks)
        elif key in ("y", "yes"):
            exploration = exploration.confirm()
        elif key == "?":
            return exploration.skip()
        elif key == "u":
            return exploration.take_back()
        elif key == "q":
            return None
        else:
            say(_KEYS)
        say(exploration.doubt and f"The answer could not be checked in full. {exploration.doubt}")
    except wb.WorkbenchError as error:
        say(error.cause)
    return exploration
