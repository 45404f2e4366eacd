"""OWL/XML, mapped to triples by py-horned-owl."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pyoxigraph as ox

from workbench.core.errors import TooLarge, UnreadableFile
from workbench.ontology.interning import Interner

_PATIENCE = 20
"""Seconds that the parser may take, for a file and again for each megabyte in it."""


def convert(
    content: bytes, name: str, interner: Interner, line: Callable[[int], int | None]
) -> dict[str, str]:
    """Map OWL to RDF. ``line`` finds the user's line for an offset in ``content``.

    The parser recurses without a limit and panics on some input, so it runs in its own process.
    """
    command = [sys.executable, "-P", str(Path(__file__).with_name("horned.py"))]
    seconds = _PATIENCE * (1 + len(content) / 2**20)
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        done = None
    if done is None or done.returncode:
        raise TooLarge(
            f"{name} is nested too deeply, or is too large, for the OWL/XML "
            "parser. Simplify its expressions, or save it as Turtle."
        )
    head, _, triples = done.stdout.partition(b"\n")
    answer = json.loads(head)
    if fault := answer.get("fault"):
        offset = re.search(r"Byte(?:Position|Span)\((\d+)[.\d]*\)\)$", fault)
        reason = f"it is not valid OWL/XML ({_in_words(fault)})."
        raise UnreadableFile(name, reason, line(int(offset[1])) if offset else None)
    interner.add(ox.parse(triples, ox.RdfFormat.N_TRIPLES, lenient=True))
    return {key: iri for key, iri in answer["prefixes"].items() if iri != f"{interner.base}#"}


def _in_words(fault: str) -> str:
    """The gist of a Rust error's debug form."""
    if message := re.search(r'ValidityError\("(.*)", ', fault):
        return message[1][:200].replace("Unexpected EoF", "an element lacks one of its parts")
    return fault.removeprefix("Failed to open ontology: ")[:200]
