"""Functional syntax, Manchester syntax and OBO, and the conversion that OWL/XML shares."""

import json
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pyoxigraph as ox

from workbench.core.errors import TooLarge, UnreadableFile
from workbench.ontology.interning import Interner, encoded_iri, is_absolute, resolved
from workbench.ontology.terms import STANDARD_PREFIXES

_TITLES = {"owx": "OWL/XML", "ofn": "functional syntax", "omn": "Manchester syntax", "obo": "OBO"}
_DECLARATION = {"ofn": "Prefix({}:=<{}>) ", "omn": "Prefix: {}: <{}> "}
_TOKENS = re.compile(
    r'"(?:[^"\\]++|\\.)*+"|#[^\n]*'  # Strings and comments, which stay as they are.
    r'|<(?![=\s]|[-+.\d]+[fF]?\s*[,\]])(?P<iri>[^<>"\n]*)>'  # Not a facet, as in [<5, >2].
    r"|(?<=[\s(,])(?:that|integer|decimal|float|string)(?![^\s()\[,])",
    re.DOTALL,
)
_KEYWORDS = {"that": "and"} | {
    word: f"xsd:{word}" for word in ("integer", "decimal", "float", "string")
}
"""Manchester's words that the parser lacks."""
_OBO_REPAIRS = {
    r'^(def|synonym):[ \t]*+([^"\\\r\n]+)(?=\r?$)': r'\1: "\2" []',
    r'^(synonym:\s*"(?:[^"\\\n]|\\.)*+")(?=\s*\[)': r"\1 RELATED",
    r'^creation_date:[ \t]*+(?!\d{4}-\d\d-\d\d(?:T[\d:]{8}Z)?\s)([^"\\!{\r\n]+)(?=\r?$)': (
        "property_value: http://www.geneontology.org/formats/oboInOwl#creation_date "
        r'"\1" xsd:string'
    ),
    r"^is_obsolete:[ \t]*(?:True|TRUE)": "is_obsolete: true",
}
"""Clauses that the parser would drop without a word."""
_PATIENCE = 20
"""Seconds that the parser may take, for a file and again for each megabyte in it."""


def read(text: str, syntax: str, name: str, interner: Interner) -> dict[str, str]:
    """Read ``ofn``, ``omn`` or ``obo``. Whatever is changed for the parser keeps its line."""

    declared = set(re.findall(r"(?:Class|Property|Individual):\s+(\w+)\s", text))
    keywords = {word: meant for word, meant in _KEYWORDS.items() if word not in declared}

    def as_the_parser_needs(token: re.Match[str]) -> str:
        if (iri := token["iri"]) is not None:
            return f"<{encoded_iri(iri if is_absolute(iri) else resolved(iri, interner.base))}>"
        return keywords.get(token[0], token[0])

    if syntax in _DECLARATION:
        # A file's own declaration of a prefix comes later, and so wins.
        implied = {"": f"{interner.base}#", **STANDARD_PREFIXES}
        header = "".join(_DECLARATION[syntax].format(*pair) for pair in implied.items())
        text = header + _TOKENS.sub(as_the_parser_needs, text)
    else:
        for written, meant in _OBO_REPAIRS.items():
            text = re.sub(written, meant, text, flags=re.MULTILINE)
    content = f"{text}\n".encode()
    last = len(content.rstrip())
    return convert(
        content, syntax, name, interner, lambda at: content.count(b"\n", 0, min(at, last)) + 1
    )


def convert(
    content: bytes, syntax: str, name: str, interner: Interner, line: Callable[[int], int | None]
) -> dict[str, str]:
    """Map OWL to RDF. ``line`` finds the user's line for an offset in ``content``.

    The parser recurses without a limit and panics on some input, so it runs in its own process.
    """
    command = [sys.executable, "-P", str(Path(__file__).with_name("horned.py")), syntax]
    seconds = _PATIENCE * (1 + len(content) / 2**20)
    try:
        done = subprocess.run(command, input=content, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        done = None
    if done is None or done.returncode:
        raise TooLarge(
            f"{name} is nested too deeply, or is too large, for the {_TITLES[syntax]} "
            "parser. Simplify its expressions, or save it as Turtle."
        )
    head, _, triples = done.stdout.partition(b"\n")
    answer = json.loads(head)
    if fault := answer.get("fault"):
        offset = re.search(r"Byte(?:Position|Span)\((\d+)[.\d]*\)\)$", fault)
        reason = f"it is not valid {_TITLES[syntax]} ({_in_words(fault)})."
        raise UnreadableFile(name, reason, line(int(offset[1])) if offset else None)
    interner.add(ox.parse(triples, ox.RdfFormat.N_TRIPLES, lenient=True))
    return {key: iri for key, iri in answer["prefixes"].items() if iri != f"{interner.base}#"}


def _in_words(fault: str) -> str:
    """The gist of a Rust error's debug form."""
    if expected := re.search(r"positives: \[([\w, ]+)\]", fault):
        choices = [
            rule.removesuffix("Kw").replace("EOI", "the end") for rule in expected[1].split(", ")
        ]
        return f"expected {' or '.join(choices[:6])}"
    if message := re.search(r'ValidityError\("(.*)", ', fault):
        return message[1][:200].replace("Unexpected EoF", "an element lacks one of its parts")
    return fault.removeprefix("Failed to open ontology: ")[:200]
