"""Network files: BIF, XMLBIF, Hugin's NET, GeNIe's XDSL and Netica's DNE, in and out."""

import re
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from workbench.bayes.formats import bif, hugin, netica, xdsl, xmlbif
from workbench.bayes.formats.assembly import assemble
from workbench.bayes.formats.intervals import bins_of
from workbench.bayes.formats.names import network_of, respelled, restored
from workbench.bayes.formats.parsed_nodes import Draft, Malformed
from workbench.bayes.inference.causes import require_chance_alone
from workbench.bayes.model.network import Network, Node
from workbench.core import files
from workbench.core.arguments import checked
from workbench.core.errors import UnreadableFile, WorkbenchError, listing
from workbench.core.formats import expect
from workbench.core.reading import recording, with_notes

FORMATS = {".bif": "BIF", ".xmlbif": "XMLBIF", ".net": "Hugin", ".xdsl": "GeNIe", ".dne": "Netica"}
_WRITERS = {
    ".bif": bif,
    ".xmlbif": xmlbif,
    ".bifxml": xmlbif,
    ".net": hugin,
    ".xdsl": xdsl,
    ".dne": netica,
}
_TEXT_READERS = {"bif": bif.read, "hugin": hugin.read, "dne": netica.read}
_SHORT_COMMENT = re.compile(rb"<!-(?!-)[^>\n]*->")
_UNESCAPED = re.compile(rb"<(?![/?!A-Za-z])|&(?!#?\w+;)")
_BIF = re.compile(r"^\s*+(//|/\*|(network|variable|probability)\b)")
_HUGIN = re.compile(r"^\s*+(%|(net|class|node|discrete|continuous|decision|utility)\b)")
_NOT_CARRIED: dict[str, Callable[[Node], object]] = {
    "The fuzzy states of {} become crisp, without their membership functions.": (
        lambda n: n.fuzzy and not bins_of(n)
    ),
    "The links of {} to the ontology are left out.": lambda n: n.binding,
    "The units and ranges of {} are left out.": lambda n: n.unit or n.range,
    "The file cannot mark {} as latent.": lambda n: n.latent,
    "The file cannot say how firmly the tables of {} hold in learning.": (
        lambda n: n.frozen or n.prior_strength
    ),
}


@checked
def load_network(source: files.Source, *, normalise: bool = False) -> Network:
    """Read a network in BIF or XMLBIF, or from Hugin, GeNIe or Netica, as the content shows.

    ``source``: a path or an open binary file, which may be gzipped.
    ``normalise``: read the rows as weights. Otherwise, rows far from summing to 1 are refused.

    Returns a ``wb.Network``, with any decisions and utilities.
    ``wb.reading_report`` tells what was dropped, changed or guessed.

    >>> import workbench as wb
    >>> notes = wb.save_network(wb.Network([wb.Node("rain", ["yes", "no"])]), "rain.bif")
    >>> wb.load_network("rain.bif").nodes["rain"].states
    ('yes', 'no')
    """
    name, draft = files.file_name(source), Draft()
    with recording(name) as notes:
        try:
            _read(files.read_bytes(source), name, draft)
            details = restored(draft)
            net = network_of(assemble(draft, normalise), files.stem(name), details)
        except Malformed as fault:
            raise UnreadableFile(name, fault.reason, draft.line(fault.at)) from fault
    return with_notes(net, notes)


@checked
def save_network(net: Network, path: str | Path) -> list[str]:
    """Write the network ``net`` to a ``path`` that ends in .bif, .xmlbif, .net, .xdsl or .dne.

    Returns a sentence for each thing that the format could not carry. ``wb.embed_network`` keeps
    everything.

    >>> import workbench as wb
    >>> wb.save_network(wb.load_example("cancer").network, "cancer.xdsl")[0]
    "The fuzzy states of 'calcium' become crisp, without their membership functions."
    """
    files.write_bytes(path, network_bytes(net, files.suffix(path)))
    return losses(net, files.suffix(path))


def network_bytes(net: Network, suffix: str) -> bytes:
    """The content of a network file with this ending."""
    writer = _writer(suffix)
    if not net.diagram:
        raise WorkbenchError("The network has no nodes. Add one before saving it.")
    return writer.write(*respelled(_carried(net, writer), writer.SPELLING)).encode()


def losses(net: Network, suffix: str) -> list[str]:
    """A sentence for each thing in the network that a file with this ending cannot carry."""
    lost = [
        sentence.format(listing(names))
        for sentence, has in _NOT_CARRIED.items()
        if (names := [node.name for node in net.nodes.values() if has(node)])
    ]
    if net.decision_nodes and _writer(suffix) is bif:
        absent = listing(node.name for node in net.decision_nodes)
        lost.append(f"BIF has no decisions or utilities, so {absent} are left out.")
    if net.population:
        lost.append("The class whose individuals are the cases is left out.")
    if lost:
        lost.append("To keep everything, save the network inside its ontology.")
    written = respelled(net, _writer(suffix).SPELLING)[0].diagram.values()
    pairs = zip(net.diagram.values(), written, strict=True)
    if changed := [a.name for a, b in pairs if (a.name, a.states) != (b.name, b.states)]:
        lost.append(
            f"Other programs will show simplified names for {listing(changed)} or their states. "
            "The workbench reads the original names back."
        )
    return lost


def _carried(net: Network, writer: ModuleType) -> Network:
    if writer is not bif or not net.decision_nodes:
        return net
    require_chance_alone(net, "BIF has no decisions", "Save it as .xdsl, .net, .xmlbif or .dne")
    return net.without_decisions()


def _writer(suffix: str) -> ModuleType:
    if suffix not in _WRITERS:
        endings = listing(_WRITERS, "or")
        raise WorkbenchError(f"A network cannot be saved as {suffix!r}. End the name in {endings}.")
    return _WRITERS[suffix]


def _read(content: bytes, name: str, draft: Draft) -> None:
    key = expect("network", content, name) or _loosely(files.opening(content))
    if key in _TEXT_READERS:
        text = files.decode(content, name)
        return _TEXT_READERS[key](text if "\n" in text else text.replace("\r", "\n"), draft)
    if key:
        content = _SHORT_COMMENT.sub(b"", content)  # As older versions of aGrUM wrote them.
        root = files.parse_xml(_mended(content) if b"aGrUM" in content else content, name)
        if root.tag == "smile":
            return xdsl.read(root, draft)
        if root.tag.rpartition("}")[2].upper() == "BIF":
            return xmlbif.read(root, draft)
    if not content.strip():
        raise Malformed("it is empty. Check that it is the right file.")
    raise Malformed("it is not a network in BIF or XMLBIF, or from Hugin, GeNIe or Netica.")


def _loosely(opening: str) -> str | None:
    """The format that a damaged file was probably meant to have, so that its fault is named."""
    return "bif" if _BIF.match(opening) else "hugin" if _HUGIN.match(opening) else None


def _mended(content: bytes) -> bytes:
    """aGrUM's XML, in which states such as ``<5`` are not escaped, as well-formed XML."""
    return _UNESCAPED.sub(lambda found: b"&#%d;" % found[0][0], content)
