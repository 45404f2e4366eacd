"""Turtle and its relatives: N-Triples, N-Quads and TriG."""

from collections.abc import Iterable, Iterator
from typing import IO

import numpy as np
import pyoxigraph as ox

from workbench.core.errors import UnreadableFile
from workbench.ontology.interning import RDF_12, Interner

_BLOCK = 2**21
_QUOTED_TRIPLES = 1000
"""Many times as many, one inside the other, would overflow the parser's stack."""


def read(stream: IO[bytes], name: str, interner: Interner) -> dict[str, str]:
    """N-Quads includes N-Triples and TriG includes Turtle, so one of the two readings fits."""
    if (as_lines := _read_lines(stream, name, interner)) is None:
        return {}
    interner.clear()
    _refuse_quoted_triples(_blocks(stream), name)
    stream.seek(0)
    parser = ox.parse(stream, ox.RdfFormat.TRIG, base_iri=interner.base, lenient=True)
    try:
        interner.add(parser)
    except SyntaxError as as_turtle:
        furthest = max(as_turtle, as_lines, key=lambda fault: fault.lineno or 0)
        reason = f"it is not valid Turtle, nor another known syntax ({gist(furthest)})."
        raise UnreadableFile(name, reason, furthest.lineno) from furthest
    return parser.prefixes


def _read_lines(stream: IO[bytes], name: str, interner: Interner) -> SyntaxError | None:
    """Read a statement a line, or give the fault. Most dumps are canonical and need no parser."""
    done = 0
    for block in _blocks(stream):
        lines = np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n"))
        if not interner.add_canonical(block, int(lines)):
            _refuse_quoted_triples([block], name)
            try:
                interner.add(ox.parse(block, ox.RdfFormat.N_QUADS, lenient=True))
            except SyntaxError as fault:
                fault.lineno = done + (fault.lineno or 1)
                return fault
        done += int(lines)
    return None


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    stream.seek(0)
    while block := stream.read(_BLOCK):
        block += stream.readline()
        yield block.replace(b"\r\n", b"\n") if b"\r" in block else block


def _refuse_quoted_triples(blocks: Iterable[bytes], name: str) -> None:
    if sum(block.count(b"<<(") for block in blocks) > _QUOTED_TRIPLES:
        raise UnreadableFile(name, RDF_12)


def gist(fault: SyntaxError) -> str:
    """The parser's complaint without its position."""
    return fault.msg.split(": ", fault.msg.startswith("Parser error"))[-1][:200]
